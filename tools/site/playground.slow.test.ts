/** The playground against the command, on files that readers get wrong. */
import { readFileSync } from "node:fs";
import { readTable } from "@quantab/datasets";
import { loadModel } from "@quantab/model";
import { describe, expect, test } from "vitest";
import { quantab } from "../../packages/quantab/src/fixtures/command.js";
import { BROWSERS } from "./browsers.js";
import { awkward, servePlayground, visitsIn } from "./fixtures/playground.js";
import { phrasesOf } from "./playground/advice.js";

const origin = await servePlayground();

/** What to fit on, what to predict for, and a column's type by its flag. */
const CASES = [
  ["plain.csv", "plain.csv"],
  ["long-ids.json", "long-ids.json", "categorical", "label"],
  ["long-ids.parquet", "long-ids.parquet", "categorical", "label"],
  ["versions.csv", "versions.csv", "categorical", "label"],
  ["na-code.csv", "na-code.csv"],
  ["windows-1252.csv", "windows-1252.csv"],
  ["pandas-index.csv", "plain.csv"],
  ["sheet-errors.csv", "plain.csv"],
  ["nested.parquet", "nested.parquet"],
  ["hidden-sheet.xlsx", "plain.csv"],
  ["chart-sheet.xlsx", "plain.csv"],
  ["dates.csv", "dates-1904.xlsx"],
  ["dates-1904.xlsx", "dates.csv"],
  ["durations.csv", "durations.xlsx"],
  ["durations.xlsx", "durations.csv"],
];

/** The command's warnings or its error, as the page words them. */
const messagesOf = ({ stderr }) =>
  [...stderr.matchAll(/^(?:warning|error): (.*)/gm)].map(([, message]) =>
    phrasesOf(message)
      .map(({ text }) => text)
      .join(""),
  );

describe.each(BROWSERS)("in %s, the playground gives the command's", (browser) => {
  const visit = visitsIn(browser, origin);

  async function bothOpen(name, type, column) {
    const visitor = await visit();
    const out = visitor.file("command.quantab", "");
    const flags = [
      "--target",
      "y",
      "--preset",
      "fast",
      "--engine",
      "wasm",
      ...(type ? [`--${type}`, column] : []),
    ];
    const fitted = await quantab("fit", awkward(name), ...flags, "--out", out);
    await visitor.open(awkward(name));
    await visitor.choose("#target", "y");
    if (type) await visitor.choose(`[aria-label="Type of ${column}"]`, type);
    return { visitor, fitted, out };
  }

  test.each(CASES)("model of %s, and its predictions for %s", async (name, second, type, column) => {
    const { visitor, fitted, out } = await bothOpen(name, type, column);
    await visitor.train();
    const dropped = fitted.stdout.match(/^Dropped .*/gm) ?? [];
    expect(await visitor.texts("#result .notes li")).toEqual([...messagesOf(fitted), ...dropped]);
    const downloaded = await visitor.download("#download");
    // The files are often the same bytes, but two runtimes need not agree in the last bit.
    const [ours, theirs] = [downloaded, out].map((path) => loadModel(readFileSync(path)));
    const { table } = await readTable(awkward(second));
    expect(ours.schema).toEqual(theirs.schema);
    expect(ours.predict(table)).toEqual(theirs.predict(table).map((value) => expect.closeTo(value, 6)));

    await visitor.predict(awkward(second));
    const csv = readFileSync(await visitor.download("#predictions"), "utf8");
    const keep = csv.slice(0, csv.indexOf(",prediction,"));
    const asked = ["--quantiles", "0.05,0.95", "--keep", keep, "--engine", "wasm"];
    const predicted = await quantab("predict", downloaded, awkward(second), ...asked);
    expect(csv).toBe(predicted.stdout);
    expect(await visitor.texts("#predicted .notes li")).toEqual(messagesOf(predicted));
    // The noise in each of these tables is far below that, and a misread one is far above.
    expect(Number((await visitor.texts("#tested dd"))[0])).toBeLessThan(1.5);
  });

  test.each([
    ["windows-1252.csv", "numeric", "label"],
    ["plain.csv", "dates", "x"],
    ["plain.csv", "ignore", "x"],
  ])("error for %s with --%s %s", async (name, type, column) => {
    const { visitor, fitted } = await bothOpen(name, type, column);
    if (await visitor.page.$("#train:enabled")) await visitor.train();
    expect([fitted.status, await visitor.texts(".error")]).toEqual([2, messagesOf(fitted)]);
  });
});

describe("with WebGPU", () => {
  const visit = visitsIn("chromium", origin);

  test("the playground trains on that engine when it is chosen", async () => {
    const visitor = await visit();
    await visitor.open(awkward("plain.csv"));
    await visitor.page.select("#engine", "tfjs-webgpu");
    await visitor.page.click("#train");
    // The software adapter would take minutes for a whole fit.
    await visitor.page.waitForSelector("#curve:not([hidden]), #fit .error:not(:empty)");
    await visitor.page.click("#stop");
    await visitor.page.waitForSelector("#result:not([hidden]), #fit .error:not(:empty)");
    expect(await visitor.texts("#status, .error")).toEqual([
      expect.stringContaining("on the tfjs-webgpu engine"),
    ]);
    expect(await visitor.texts("#result .notes li")).not.toContainEqual(
      expect.stringContaining("is left out"),
    );
  });
});
