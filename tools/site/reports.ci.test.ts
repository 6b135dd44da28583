/** The reports' charts, measured as browsers lay them out. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "puppeteer-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { classifierReport, modelReport, studyReport } from "../../packages/report/src/fixtures/reports.js";
import { renderModel, renderStudy } from "../../packages/report/src/index.js";
import { emptyFolder } from "../checks/fixtures/shell.js";
import { BROWSERS, launchBrowser } from "./browsers.js";

/** The model's page, with every figure in other units. */
function rescaled(by, from = 0) {
  const { data, curve, ...rest } = modelReport(undefined, 50);
  const move = (values) => values.map((value) => from + by * value);
  const { actual, predicted } = data.predictions;
  const predictions = { ...data.predictions, actual: move(actual), predicted: move(predicted) };
  const importances = data.importances.map((entry) => ({ ...entry, importance: by * entry.importance }));
  const contributions = actual.map((value) => by * (value - 25));
  const columns = [
    { column: "size", kind: "number", cells: move(predicted), contributions },
    { column: "kind", kind: "category", cells: actual.map((_, row) => `kind ${row % 3}`), contributions },
  ];
  const effects = { subject: "price", base: from, columns };
  return renderModel({
    ...rest,
    heldOut: { Rows: 50, RMSE: 2.5 * by },
    curve: move(curve),
    data: { ...data, predictions, importances, effects },
  });
}

const long = (plain) => `WMW ${"A name that goes on and on, ".repeat(3)}${plain}`;
const PAGES = {
  "a study": renderStudy(studyReport()),
  "a study with long names": renderStudy(studyReport(long)),
  "a classifier with long names": renderModel(classifierReport(long)),
  "a model of billions": rescaled(7e7),
  "a model of billionths": rescaled(-1e-9),
  "a model of a narrow range": rescaled(1e-3, 1e6),
};

/** Runs in the page. */
function findFaults() {
  const { scrollWidth, clientWidth } = document.documentElement;
  const faults = scrollWidth > clientWidth ? ["The page scrolls sideways."] : [];
  for (const fact of document.querySelectorAll("dd"))
    if (fact.clientHeight > 40) faults.push(`${fact.textContent} is broken in two.`);
  for (const figure of document.querySelectorAll("figure")) {
    const note = (fault) => faults.push(`${figure.getAttribute("aria-label")}: ${fault}`);
    const frame = figure.getBoundingClientRect();
    // The numbers in the dots of a chart of costs lie where their dots do.
    const texts = [...figure.querySelectorAll("text")].filter(
      (text) => !text.closest("[font-size='10']:not(svg)"),
    );
    const boxes = texts.map((text) => text.getBoundingClientRect());
    for (const [i, a] of boxes.entries()) {
      const label = texts[i].firstChild.textContent;
      if (a.left < frame.left - 3 || a.right > frame.right + 3) note(`"${label}" is outside.`);
      if (parseFloat(getComputedStyle(texts[i]).fontSize) * texts[i].getScreenCTM().a < 10)
        note(`"${label}" is tiny.`);
      const touches = (b) =>
        a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
      if (boxes.slice(0, i).some(touches)) note(`"${label}" overprints.`);
    }
    for (const axis of figure.querySelectorAll("[aria-label$='tick label']")) {
      const labels = Array.from(axis.children, (label) => label.textContent);
      if (labels.length < 2 || new Set(labels).size < labels.length) note(`The labels are ${labels}.`);
    }
  }
  return faults;
}

describe.each(BROWSERS)("in %s", (name) => {
  let browser: Browser;
  let page: Page;
  beforeAll(async () => {
    browser = await launchBrowser(name);
    page = await browser.newPage();
  });
  afterAll(() => browser?.close());

  async function faultsOf(content, width) {
    const file = join(emptyFolder(), "report.html");
    writeFileSync(file, content);
    await page.setViewport({ width, height: 800 });
    await page.goto(pathToFileURL(file).href);
    return page.evaluate(findFaults);
  }

  test.each(Object.keys(PAGES))("%s can be read on a phone and on a desktop", async (kind) => {
    for (const width of [320, 1280]) expect(await faultsOf(PAGES[kind], width)).toEqual([]);
  });

  test("labels that are too large would be found", async () => {
    const faults = await faultsOf(PAGES["a model of billions"].replace("font: 12px", "font: 40px"), 320);
    expect(faults.join()).toMatch(/overprints.*outside|outside.*overprints/);
  });
});
