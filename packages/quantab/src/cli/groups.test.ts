/** `evaluate --by`, in the library and the command. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mean } from "@quantab/core";
import { afterAll, expect, test } from "vitest";
import { quantab } from "../fixtures/command.js";
import { knownClasses } from "../fixtures/known-classes.js";
import { fit } from "../index.js";

const folder = mkdtempSync(join(tmpdir(), "quantab-groups-"));
afterAll(() => rmSync(folder, { recursive: true }));
const { rows } = knownClasses(240, 0);
const models = {
  a: await fit(rows, { target: "a", backbone: "linear", threads: 1 }),
  y: await fit(rows, { target: "y", backbone: "linear", threads: 1 }),
};
// The column is no feature, and the first row has no target.
const SHOPS = ["10", "9", "__proto__", null];
const sold = rows.map((row, i) => ({ ...row, shop: SHOPS[i % 4], ...(i === 0 && { a: null, y: null }) }));

test.each(["a", "y"])("a group of a model of %s scores as its rows do alone", async (target) => {
  const { groups = [] } = await models[target].evaluate(sold, { by: "shop" });
  expect(groups.map(({ group }) => group)).toEqual(["9", "10", "__proto__", null]);
  for (const { group, ...scores } of groups) {
    const alone = await models[target].evaluate(sold.filter(({ shop }) => shop === group));
    const { bias, biasOf } = await models[target].drift(sold.filter(({ shop }) => shop === group));
    expect(scores).toEqual({ bias, biasOf, ...alone.scores });
  }
});

test("of two classes, every group's bias is of the second, even beside a label that is new", async () => {
  const two = rows.map((row) => ({ ...row, y: row.y === rows[0].y ? "no" : "yes" }));
  const model = await fit(two, { target: "y", backbone: "linear", threads: 1 });
  // Each group has one label, so the share of "yes" is 0 or 1. In "maybe", "no" is the further off.
  const shops = two.map((row, i) => (i % 2 && row.y === "no" ? "maybe" : row.y));
  const marked = two.map((row, i) => ({ ...row, y: shops[i], shop: shops[i] }));
  const { groups } = await model.evaluate(marked, { by: "shop" });
  expect(groups).toMatchObject(
    ["maybe", "no", "yes"].map((group) => {
      const given = model.probabilities(marked.filter(({ shop }) => shop === group)).map(([, yes]) => yes);
      return { group, biasOf: "yes", bias: expect.closeTo(mean(given) - Number(group === "yes"), 6) };
    }),
  );

  const [path, data] = ["two", "two.json"].map((name) => join(folder, name));
  await model.save(path);
  writeFileSync(data, JSON.stringify(marked));
  const lines = (await quantab("evaluate", path, data, "--by", "shop")).stdout.trimEnd().split("\n");
  expect(lines.at(-4)).toMatch(/Calibration error +bias +of class +in 90% set$/);
  expect(lines.at(-1)).toContain(`${groups[2].bias.toPrecision(4)}  yes`);
});

test("the bias is the mean prediction less the mean target", async () => {
  const higher = rows.map((row) => ({ ...row, a: Number(row.a) + 5 }));
  const expected = mean(models.a.predict(higher)) - mean(higher.map(({ a }) => a));
  expect(expected).toBeLessThan(-4);
  expect((await models.a.evaluate(higher)).scores).toMatchObject({ bias: expect.closeTo(expected, 10) });
});

test("the command prints the largest of many groups, with their labels as plain text", async () => {
  const [model, data] = ["model", "data.json"].map((name) => join(folder, name));
  await models.a.save(model);
  const long = `\u001b[2J${"x".repeat(80)}`;
  writeFileSync(data, JSON.stringify(rows.map((row, i) => ({ ...row, shop: i < 40 ? long : `s${i % 50}` }))));
  const { stdout } = await quantab("evaluate", model, data, "--by", "shop");
  const [title, header, first, ...rest] = stdout.slice(stdout.indexOf("By ")).trimEnd().split("\n");
  expect(title).toBe('By "shop", the 20 largest of 51 groups (--json has all):');
  expect(header.trim().split(/ {2,}/)).toEqual(["group", "rows", "RMSE", "bias", "in 90% interval"]);
  expect(first).toMatch(/^ +\[2Jx+… +40 /);
  expect(rest).toHaveLength(19);
  const json = await quantab("evaluate", model, data, "--by", "shop", "--json");
  expect(JSON.parse(json.stdout).groups).toHaveLength(51);
  expect((await quantab("evaluate", model, data, "--by", "store")).stderr).toMatch(/no group column "store"/);
});
