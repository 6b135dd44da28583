import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createGenerator } from "@quantab/core";
import { loadModel } from "@quantab/model";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { buildPlayground } from "./bundle.js";
import { browse } from "./fixtures/browser.js";

const folder = mkdtempSync(join(tmpdir(), "quantab-playground-"));
await buildPlayground(folder);
const { browser, origin, close } = await browse(folder);
afterAll(() => close().finally(() => rmSync(folder, { recursive: true })));

/** Whatever a test does, the page must raise no error or dialog, and fetch only its own files. */
async function visit(width = 1200) {
  const context = await browser.newContext({ viewport: { width, height: 800 } });
  const page = await context.newPage();
  const surprises = [];
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => surprises.push(error.message));
  page.on("dialog", (dialog) => surprises.push(dialog.message()) && dialog.dismiss());
  context.on("request", (request) => {
    const own = /^\/([\w-]+\.(js|css|svg|wasm|json))?$/.test(request.url().replace(origin, ""));
    if (!own || request.method() !== "GET") surprises.push(request.url());
  });
  onTestFinished(() => context.close().then(() => expect(surprises).toEqual([])));
  await page.goto(origin);
  return page;
}

const MARKUP = "<img src=x onerror=alert(1)>";

/** y = 3x + 2·[kind = b] + noise of deviation 0.1, where x is the column with a hostile name. */
function csvOf(rows) {
  const generator = createGenerator(1);
  const lines = Array.from({ length: rows }, (_, row) => {
    const x = generator.uniform(-1, 1);
    return [
      x,
      row % 2 ? "b" : MARKUP,
      generator.normal(),
      3 * x + 2 * (row % 2) + 0.1 * generator.normal(),
    ].join();
  });
  return [`${MARKUP},kind,noise,y`, ...lines].join("\n");
}

const upload = (page, text, name = "table.csv") =>
  page.setInputFiles("#file", { name, mimeType: "text/csv", buffer: Buffer.from(text) });

test("trains on an uploaded CSV, shows hostile names as text, and gives a model that Node loads", async () => {
  const page = await visit();
  await upload(page, csvOf(400), `${MARKUP}.csv`);
  await page.selectOption("#target", "y");
  await page.click("#train");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);

  const model = loadModel(readFileSync(await download.path()));
  const predictions = model.predict([
    { [MARKUP]: 0.5, kind: "b", noise: 0 },
    { [MARKUP]: -0.5, kind: MARKUP, noise: 0 },
  ]);
  expect(predictions).toEqual([expect.closeTo(3.5, 0), expect.closeTo(-1.5, 0)]);

  expect(await page.locator("#scatter circle").count()).toBe(80);
  expect(await page.locator("#curve path").count()).toBeGreaterThan(0);
  expect((await page.locator("#importances rect title").allTextContents())[0]).toBe(MARKUP);
  for (const place of ["th", "td", "option", "#source"]) {
    expect((await page.locator(place).allTextContents()).join()).toContain(MARKUP);
  }
  expect(await page.locator("main img").count()).toBe(0);
});

test("the sample trains by keyboard alone, and fits a phone's width", async () => {
  const page = await visit(360);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Tab", "Tab", "Enter");
  await page.waitForSelector("#target:focus");
  await press("Tab", "Enter");
  await page.waitForSelector("#result-heading:focus");
  const [download] = await Promise.all([page.waitForEvent("download"), press("Tab", "Enter")]);
  expect(download.suggestedFilename()).toBe("body-mass-g.quantab");
  const [error, baseline] = (await page.locator("dd").allTextContents()).map(Number);
  expect(error).toBeLessThan(0.6 * baseline);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("a dropped file trains, and cancelling ends the worker and allows another try", async () => {
  const page = await visit();
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "large.csv"));
    return transfer;
  }, csvOf(20_000));
  await page.dispatchEvent("#drop", "drop", { dataTransfer });
  await page.click("#train");
  await page.waitForSelector("#curve svg");
  await page.click("#cancel");
  await expect.poll(() => page.workers().length, { timeout: 20_000 }).toBe(0);
  expect(await page.textContent("#status")).toBe("Cancelled.");
  expect([await page.isEnabled("#train:focus"), await page.isVisible("#result")]).toEqual([true, false]);
});

test("reads a file in Windows-1252", async () => {
  const page = await visit();
  await upload(page, Buffer.from("town,y\nK\xf6ln,1\n", "latin1"));
  expect(await page.textContent("td")).toBe("Köln");
});

test("a table that cannot be used gets a message, and the next one works", async () => {
  const page = await visit();
  await upload(page, "name,town\nAda,Oslo\n");
  expect(await page.textContent("#error:visible")).toContain("no column of numbers");
  expect(await page.isDisabled("#train")).toBe(true);
  await upload(page, csvOf(5));
  await page.click("#train");
  expect(await page.textContent("#error:visible")).toContain('"y" has 5 values');
});
