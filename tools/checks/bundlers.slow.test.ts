/** Training from the built packages, after a bundler that is given no configuration. */
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { addonPath } from "../../packages/engine-native/src/addon.js";
import { ROOT } from "../release/workspace.js";
import { browse } from "../site/fixtures/browser.js";
import { POINTS } from "./fixtures/plane.js";
import { projectWith } from "./fixtures/project.js";
import { emptyFolder, run } from "./fixtures/shell.js";

const tool = (name) => join(ROOT, "tools/node_modules/.bin", name);
const fixture = (name) => join(import.meta.dirname, "fixtures", name);

describe.each([
  ["cjs", "fit.cjs"],
  ["esm", "fit.mjs"],
])("quantab, bundled for Node by esbuild as %s", (format, file) => {
  /** Gives a function that runs the bundle, in a folder with no packages. */
  async function bundle(...flags) {
    const cwd = flags.includes("--packages=external") ? projectWith({}) : emptyFolder();
    const output = [`--format=${format}`, `--outfile=${join(cwd, file)}`];
    await run(tool("esbuild"), [fixture("run-fit.ts"), "--bundle", "--platform=node", ...output, ...flags]);
    const fit = async (args = [], env = {}) =>
      JSON.parse((await run(process.execPath, [file, ...args], { cwd, env })).stdout);
    return { cwd, fit };
  }

  test("fits on WebAssembly, and says that the bundle hides the add-on and how to name it", async () => {
    const { cwd, fit } = await bundle();
    const message = expect.stringMatching(/is in a bundle.*--packages=external.*QUANTAB_NATIVE_ADDON/);
    expect(await fit()).toEqual({ engine: "wasm", warnings: [{ code: "slow_engine", message }] });
    cpSync(addonPath(), join(cwd, "copy.node"));
    expect(await fit([], { QUANTAB_NATIVE_ADDON: "copy.node" })).toEqual({ engine: "native", warnings: [] });
  });

  test("says what tfjs-wasm needs, and fits on it once that is done", async () => {
    const { cwd, fit } = await bundle();
    const module = "tfjs-backend-wasm-simd.wasm";
    await expect(fit(["tfjs-wasm"])).rejects.toThrow(
      format === "cjs" ? `Put ${module}` : "--packages=external",
    );
    const packages = join(ROOT, "packages/engine-tfjs/node_modules");
    cpSync(join(packages, "@tensorflow/tfjs-backend-wasm/dist", module), join(cwd, module));
    const mended = format === "cjs" ? fit : (await bundle("--packages=external")).fit;
    expect(await mended(["tfjs-wasm"])).toEqual({ engine: "tfjs-wasm", warnings: [] });
  });
});

const PAGE = {
  "index.html": '<!doctype html><title>Fit</title><script type="module" src="./main.js"></script>',
  "plane.ts": readFileSync(fixture("plane.ts"), "utf8"),
  "train.js": `
    import { fit } from "quantab/browser";
    import { OPTIONS, POINTS, ROWS } from "./plane.ts";
    export const train = () => fit(ROWS, OPTIONS).then(
      (model) => ({ engine: model.engine, warnings: model.warnings, predictions: model.predict(POINTS) }), String);`,
  "worker.js": 'import { train } from "./train.js"; train().then((result) => postMessage(result));',
  "main.js": `
    import { train } from "./train.js";
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    const inWorker = new Promise((resolve) => {
      worker.onmessage = worker.onerror = (event) => resolve(event.data ?? event.message);
    });
    globalThis.results = Promise.all([train(), inWorker]);`,
};

test.each([
  [
    "esbuild",
    [
      "main.js",
      "worker.js",
      "index.html",
      "--bundle",
      "--format=esm",
      "--loader:.html=copy",
      "--outdir=dist",
    ],
  ],
  ["vite", ["build"]],
])("quantab/browser, bundled by %s, fits on WebAssembly in a page and in a worker", async (name, args) => {
  const cwd = projectWith(PAGE);
  await run(tool(name), args, { cwd });
  const { browser, origin, close } = await browse(join(cwd, "dist"));
  onTestFinished(close);
  const page = await browser.newPage();
  await page.goto(origin);
  // closeTo(y, 0) is within 0.5, and y runs from −2 to 1.5.
  const fitted = { engine: "wasm", warnings: [], predictions: POINTS.map(({ y }) => expect.closeTo(y, 0)) };
  expect(await page.evaluate("results")).toEqual([fitted, fitted]);
});
