/** Tables whose later rows differ from the earlier ones, and the refit that learns them. */
import { createGenerator, mean } from "@quantab/core";
import { expect, test } from "vitest";
import { fit } from "./index.js";

/** A row a day, with noise of deviation 1 around `level(day)` + x. */
function days(count, level) {
  const generator = createGenerator(count);
  return Array.from({ length: count }, (_, day) => {
    const [date, x] = [new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10), generator.normal()];
    return { date, x, y: level(day) + x + generator.normal() };
  });
}
const rising = days(600, (day) => day / 20);

test("a trend carries forward, and the intervals cover the later rows", async () => {
  const model = await fit(rising.slice(0, 480), { target: "y", time: "date", preset: "fast" });
  const { scores } = await model.evaluate(rising.slice(480));
  // The last level that was seen would miss by 3.6.
  expect(scores.rmse).toBeLessThan(1.3);
  expect(scores.coverage90).toBeGreaterThan(0.85);
});

test("a step within the latest fifth is learnt, unless refit is off", async () => {
  const rows = days(560, (day) => (day < 420 ? 0 : 10));
  const levelOf = async (refit) => {
    const model = await fit(rows.slice(0, 500), { target: "y", time: "date", backbone: "trees", refit });
    return mean(model.predict(rows.slice(500)));
  };
  expect(await levelOf(undefined)).toBeGreaterThan(5);
  expect(await levelOf(false)).toBeLessThan(1);
});

test("trees do not carry the last three days forward", async () => {
  const rows = days(360, (day) => (day >= 297 && day < 300 ? 30 : 0));
  const backbone = { name: "trees", patience: 0, rounds: 200 };
  const model = await fit(rows.slice(0, 300), { target: "y", time: "date", backbone });
  // They are 3 of the latest 15 rows, whose mean is 6.
  expect(mean(model.predict(rows.slice(300)))).toBeLessThan(10);
});

test.each([
  ["warns of a date over which the target moves", rising, {}, ["date"]],
  ["is silent when told of the time", rising, { time: "date" }, []],
  ["is silent where nothing moves", days(600, () => 0), {}, []],
])("fit %s", async (_, rows, roles, columns) => {
  const { warnings } = await fit(rows, { target: "y", backbone: "linear", ...roles });
  expect(warnings.filter(({ code }) => code === "drift").map(({ column }) => column)).toEqual(columns);
});

test.each([
  [220, true],
  [370, false],
])("from %d days, members without the time join: %s", async (count, expected) => {
  const season = (day) => 10 * Math.cos((2 * Math.PI * day) / 365);
  const rows = days(count + 150, season).map((row, day) => ({ ...row, heat: season(day) }));
  const model = await fit(rows.slice(0, count), { target: "y", time: "date", preset: "fast" });
  expect(model.summary.members.some(({ label }) => label.endsWith("without the time"))).toBe(expected);
  // The last level that was seen would miss by 9 or more.
  expect((await model.evaluate(rows.slice(count))).scores.rmse).toBeLessThan(4);
});

test("a refit's intervals are as wide as those that were calibrated, though its own residuals are smaller", async () => {
  const generator = createGenerator("noisy");
  const rows = Array.from({ length: 900 }, () => {
    const [a, b, c] = [0, 0, 0].map(() => generator.normal());
    return { a, b, c, y: 3 * a + Math.exp(b / 2) * generator.normal() };
  });
  const backbone = { name: "trees", growth: "leafwise", leafRows: 3, patience: 0, rounds: 100 };
  const widthOf = async (refit) => {
    const model = await fit(rows.slice(0, 400), {
      target: "y",
      validation: rows.slice(400, 700),
      backbone,
      refit,
    });
    return mean(model.quantiles(rows.slice(700), [0.05, 0.95]).map(([low, high]) => high - low));
  };
  expect(Math.abs((await widthOf(true)) / (await widthOf(false)) - 1)).toBeLessThan(0.1);
});
