import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { classifierReport, HOSTILE, modelReport, studyReport } from "./fixtures/reports.js";
import { renderModel, renderStudy } from "./index.js";

const hostile = (plain: string) => HOSTILE + plain;
let browser: Browser;
let folder: string;

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "quantab-report-"));
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
});

afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Opens a page from a file, offline and at a phone's width, and lists what it logs, throws or asks for. */
async function open(content: string) {
  const file = join(folder, "report.html");
  writeFileSync(file, content);
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({ offline: true, viewport: { width: 360, height: 740 } });
  const events: string[] = [];
  page.on("console", (message) => events.push(message.text()));
  page.on("pageerror", (error) => events.push(error.message));
  page.on("request", (request) => request.url() !== url && events.push(request.url()));
  await page.goto(url);
  return { page, events };
}

describe.each([
  { kind: "study", title: "study", tick: "adaqr", render: () => renderStudy(studyReport(hostile)) },
  { kind: "model", title: "price", tick: "size", render: () => renderModel(modelReport(hostile)) },
  { kind: "classifier", title: "price", tick: "size", render: () => renderModel(classifierReport(hostile)) },
])("the page of a $kind", ({ title, tick, render }) => {
  let opened: Awaited<ReturnType<typeof open>>;
  beforeAll(async () => {
    opened = await open(render());
  });

  test("opens offline with nothing logged and nothing fetched", () => {
    expect(opened.events).toEqual([]);
  });

  test("shows hostile names as text, in headings and in charts", async () => {
    const { page } = opened;
    expect(await page.title()).toBe(hostile(title));
    expect(await page.textContent("h1")).toBe(hostile(title));
    expect(await page.locator("svg title").allTextContents()).toContain(hostile(tick));
    expect(await page.locator("script, img").count()).toBe(0);
  });

  test("fits a phone's width", async () => {
    expect(await opened.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  test("redraws its charts in the reader's theme", async () => {
    const fills = [];
    for (const colorScheme of ["light", "dark"] as const) {
      await opened.page.emulateMedia({ colorScheme });
      const dot = opened.page.locator("figure circle").first();
      fills.push(await dot.evaluate((node) => getComputedStyle(node).fill));
    }
    expect(fills[0]).not.toBe(fills[1]);
  });
});

test("the browser would report a tag that got into a page, and would not run it", async () => {
  const { page, events } = await open(renderStudy({ title: "safe" }).replace("<main>", `<main>${HOSTILE}`));
  expect(events.join()).toContain("Content Security Policy");
  expect(await page.title()).toBe("safe");
});
