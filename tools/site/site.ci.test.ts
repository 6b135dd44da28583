/** The site, built by its one command and served under a base path, as on GitHub Pages. */
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser, Page } from "puppeteer-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { run } from "../checks/fixtures/shell.js";
import { listPackages, ROOT } from "../release/workspace.js";
import { BROWSERS, launchBrowser, serveFolder } from "./browsers.js";

const root = mkdtempSync(join(tmpdir(), "quantab-site-"));
const out = join(root, "quantab");
const read = (page) => readFileSync(join(out, page), "utf8");
let server: Awaited<ReturnType<typeof serveFolder>>;

beforeAll(async () => {
  await run("pnpm", ["site", out, "--base", "/quantab"]);
  server = await serveFolder(root);
}, 600_000);

afterAll(async () => {
  await server?.close();
  rmSync(root, { recursive: true });
});

test("the code that builds it passes the type check, which needs its own dependencies", () =>
  run("pnpm", ["--dir", "tools/site/manual", "exec", "tsc"]));

test("the navigation has every page of the manual, and every package", () => {
  for (const name of readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md")))
    expect(read("docs/install.html").split("</aside>")[0]).toContain(
      `/quantab/docs/${name.slice(0, -3)}.html`,
    );
  for (const { name } of listPackages()) expect(read("reference/index.html")).toContain(`>${name}<`);
});

test.each([
  ["quantab", "fitoptions", /training\?.*training\.html#trainingoptions/s],
  ["training", "trainingoptions", /<code>patience<\/code><\/td><td data-head="Default"><code>\d+/],
  ["core", "searchspace", /complement\?.*1 minus the draw.*when\.otherwise/s],
  ["test-time", "testtimeoptions", /adaptRate.*Its learning rate/s],
])("the reference for %s gives %s field by field", (page, id, fields) => {
  const section = read(`reference/${page}.html`).split(`<h3 id="${id}"`)[1].split("<h3")[0];
  expect(section).toMatch(fields);
  expect(section).not.toContain("<code>description</code>");
});

describe.each(BROWSERS)("on a phone, in %s", (name) => {
  let browser: Browser;
  let page: Page;
  const [faults, requests] = [[], []];
  const open = (path) => page.goto(`${server.origin}/quantab/${path}`);

  beforeAll(async () => {
    browser = await launchBrowser(name);
    page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => requests.push(request.url()));
    await page.setViewport({ width: 320, height: 640 });
  });
  afterAll(() => browser?.close());

  test('a search for "quantab report" leads to the manual, and asks no other server', async () => {
    await open("reference/");
    await page.waitForFunction(() => document.querySelector("#app").__vue_app__);
    await page.click("#local-search button");
    await page.locator("#localsearch-input").fill("quantab report");
    await page.waitForSelector('.results li:first-child a[href^="/quantab/docs/comparing.html"]');
    await page.keyboard.press("Enter");
    await page.waitForFunction(() => document.title.startsWith("Comparing methods"));
    expect(requests.some((url) => url.includes("localSearchIndex"))).toBe(true);
    expect(
      requests.filter((url) => !url.startsWith(`${server.origin}/quantab/`) && !url.startsWith("data:")),
    ).toEqual([]);
    expect(faults).toEqual([]);
  });

  test("a code block shows the name of its file", async () => {
    await open("docs/comparing.html");
    const name = await page.waitForSelector("figure.file figcaption", { visible: true });
    expect(await name.evaluate((node) => node.parentNode.textContent)).toMatch(
      /^results\.csv.*dataset,backbone/s,
    );
  });

  test("no page scrolls sideways, and no table of prose does", async () => {
    await open("");
    const pages = readdirSync(out, { recursive: true }).filter((path) =>
      /^(?!playground|404).*\.html$/.test(path),
    );
    // Each page's text in one frame, which is much quicker than opening each. The last is to be found.
    const texts = [
      ...pages.map(read),
      `<main><div class="vp-doc"><pre>${"wide ".repeat(50)}</pre></div></main>`,
    ];
    const wide = await page.evaluate(
      (texts) =>
        texts.map((text) => {
          const content = new DOMParser().parseFromString(text, "text/html").querySelector("main .vp-doc");
          document.querySelector("main").replaceChildren(content);
          const boxes = [document.documentElement, ...content.querySelectorAll("table.prose")];
          return boxes.some((box) => box.scrollWidth > box.clientWidth);
        }),
      texts,
    );
    expect([...pages, "too wide"].filter((_, i) => wide[i])).toEqual(["too wide"]);
  });

  test("the menu leads to the playground", async () => {
    await open("");
    await page.waitForFunction(() => document.querySelector("#app").__vue_app__);
    await page.click(".VPNavBarHamburger");
    await Promise.all([
      page.waitForNavigation(),
      page.locator('.VPNavScreen a[href$="/playground/"]').click(),
    ]);
    expect(await page.$("input[type=file]")).not.toBeNull();
  });
});
