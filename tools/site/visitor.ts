/** Uses the playground as a visitor does, for its tests and its benchmark. */
import { existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, ElementHandle, Page } from "puppeteer-core";

/** The page is idle, or has given up, when these match. */
const READ = "main[aria-busy=false]";
const TRAINED = "#result:not([hidden]), #fit .error:not(:empty)";
const PREDICTED = "#predicted:not([hidden]), #predict .error:not(:empty)";

export class Visitor {
  readonly page: Page;
  /** Errors, dialogs, and requests for anything but the page's own files. */
  readonly surprises: string[] = [];
  /** Holds what is uploaded and downloaded. */
  readonly #folder: string;

  private constructor(page: Page, folder: string) {
    this.page = page;
    this.#folder = folder;
  }

  static async arrive(browser: Browser, origin: string, width = 1200): Promise<Visitor> {
    const downloadPath = mkdtempSync(join(tmpdir(), "quantab-visitor-"));
    const context = await browser.createBrowserContext({
      downloadBehavior: { policy: "allow", downloadPath },
    });
    const visitor = new Visitor(await context.newPage(), downloadPath);
    const { page, surprises } = visitor;
    page.setDefaultTimeout(200_000);
    page.on("pageerror", (error) => surprises.push(String(error)));
    page.on("dialog", (dialog) => surprises.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => {
      const own = /^(blob:)?\/[\w.-]*$/.test(request.url().replace(origin, ""));
      if (!own || request.method() !== "GET") surprises.push(request.url());
    });
    await page.setViewport({ width, height: 800 });
    await page.goto(origin);
    return visitor;
  }

  async leave(): Promise<void> {
    await this.page.browserContext().close();
    rmSync(this.#folder, { recursive: true });
  }

  /** Writes a file, and gives its path. */
  file(name: string, content: string | Uint8Array): string {
    writeFileSync(join(this.#folder, name), content);
    return join(this.#folder, name);
  }

  open(path: string): Promise<void> {
    return this.#upload("#table", path, READ);
  }

  predict(path: string): Promise<void> {
    return this.#upload("#predict", path, PREDICTED);
  }

  /** Sets a list, and waits for the table to be read again. */
  async choose(selector: string, value: string): Promise<void> {
    await this.page.select(selector, value);
    await this.page.waitForSelector(READ);
  }

  async train(clicks = 1): Promise<void> {
    await this.page.click("#train", { count: clicks });
    await this.page.waitForSelector(TRAINED);
  }

  /** Follows a link to a file, and gives its path. */
  async download(selector: string): Promise<string> {
    const path = join(
      this.#folder,
      await this.page.$eval(selector, (link) => (link as HTMLAnchorElement).download),
    );
    rmSync(path, { force: true });
    await this.page.click(selector);
    // Firefox first makes an empty file of that name.
    for (let waits = 0; waits < 1000 && !(existsSync(path) && statSync(path).size > 0); waits++)
      await sleep(30);
    return path;
  }

  /** Of the matches that can be seen. */
  texts(selector: string): Promise<string[]> {
    return this.page.$$eval(selector, (all) =>
      all.filter((one) => one.checkVisibility()).map((one) => one.textContent ?? ""),
    );
  }

  async #upload(card: string, path: string, done: string): Promise<void> {
    const input = (await this.page.$(`${card} [type=file]`)) as ElementHandle<HTMLInputElement>;
    await input.uploadFile(path);
    // The page empties the field once it has taken the file.
    await this.page.waitForFunction((field) => field.value === "", {}, input);
    await this.page.waitForSelector(done);
  }
}
