/** The browsers in which pages are tested. Playwright cannot drive a stock Firefox, and Puppeteer can. */
import { execFileSync } from "node:child_process";
import { context } from "esbuild";
import { type Browser, launch } from "puppeteer-core";

export const BROWSERS = ["chromium", "firefox-esr"] as const;

/** Starts the browser of this name that is on the PATH, with no window. */
export function launchBrowser(name: (typeof BROWSERS)[number]): Promise<Browser> {
  const executablePath = execFileSync("which", [name], { encoding: "utf8" }).trim();
  return name === "chromium"
    ? launch({
        executablePath,
        timeout: 120_000,
        args: [...asRoot(), "--disable-quic", "--enable-unsafe-webgpu"],
      })
    : launch({ executablePath, timeout: 120_000, browser: "firefox" });
}

/** Chromium's sandbox refuses to start as root, which is who runs the tests in a container. */
export const asRoot = (): string[] => (process.getuid?.() === 0 ? ["--no-sandbox"] : []);

/** Serves a folder to this machine alone. */
export async function serveFolder(folder: string): Promise<{ origin: string; close(): Promise<void> }> {
  const server = await context({});
  const { port } = await server.serve({ servedir: folder, host: "127.0.0.1", port: 0 });
  return { origin: `http://127.0.0.1:${port}`, close: () => server.dispose() };
}
