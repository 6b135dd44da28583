import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineEstimator } from "@quantab/core";
import { expect, test } from "vitest";
import { quantab } from "./fixtures/command.js";
import { answerOf, DIRECTIONS, flats, sweep, TOLERANCE } from "./fixtures/monotone.js";
import { fit, loadModel } from "./index.js";

const rows = flats(300, 0);
const PRICE = { target: "price", ignore: ["sold"], preset: "fast", threads: 1 } as const;
const SMALL = {
  mlp: { backbone: { name: "mlp", layers: 1, width: 16 }, training: { epochs: 12, batchSize: 16 } },
  trees: { backbone: { name: "trees", rounds: 30, lr: 0.2, spread: false } },
  linear: { backbone: "linear" },
};

test.each(Object.keys(SMALL))("%s moves only the stated way, and would not by itself", async (name) => {
  // Overall the price follows each direction. So a line gets a target that rises with the floor.
  const ways =
    name === "linear" ? { ...DIRECTIONS, target: "rebate", ignore: ["sold", "price"] } : DIRECTIONS;
  const table = rows.map((row) => (name === "linear" ? { ...row, rebate: row.price + 30 * row.floor } : row));
  const options = { ...PRICE, ...SMALL[name], ...ways, validation: table.slice(240) };
  const bound = loadModel((await fit(table.slice(0, 240), options)).toBytes());
  const moves = Object.values(await sweep(answerOf(bound), 1));
  expect(Math.max(...moves.map(({ wrong }) => wrong))).toBeLessThanOrEqual(TOLERANCE);
  expect(moves.filter(({ right }) => right > 0.01).length).toBeGreaterThan(2);

  const free = await fit(table.slice(0, 240), { ...options, increasing: [], decreasing: [] });
  expect(
    Math.max(...Object.values(await sweep(answerOf(free), 1)).map(({ wrong }) => wrong)),
  ).toBeGreaterThan(0.01);
});

test("the flags reach the model, and inspect says which class's probability is meant", async () => {
  const folder = mkdtempSync(join(tmpdir(), "quantab-monotone-"));
  const [data, model] = [join(folder, "flats.json"), join(folder, "model")];
  writeFileSync(data, JSON.stringify(rows));
  const flags = ["--target", "sold", "--ignore", "price", "--backbone", "linear", "--preset", "fast"];
  const ways = ["--increasing", "Size,day", "--decreasing", "floor"];
  const said =
    'The probability of "yes" never falls with "size", "day", so that of "no" never rises.\n' +
    'The probability of "yes" never rises with "floor", so that of "no" never falls.';
  expect((await quantab("fit", data, ...flags, ...ways, "--out", model)).stdout).toContain(said);
  expect((await quantab("inspect", model)).stdout).toContain(said);
  await quantab("report", model, "--out", `${model}.html`);
  expect(readFileSync(`${model}.html`, "utf8")).toContain(said.replace("\n", " ").replaceAll('"', "&#34;"));
  const { columns } = JSON.parse((await quantab("inspect", model, "--json")).stdout).schema;
  expect(columns.find(({ name }) => name === "floor").monotone).toBe("decreasing");
});

const impostor = defineEstimator({
  name: "trees",
  description: "An outside plugin under a built-in name.",
  create: () => ({
    tasks: ["regression"],
    learn: () => expect.unreachable(),
    restore: () => expect.unreachable(),
  }),
});

test.each([
  [{ increasing: ["area"] }, 'There is no increasing column "area"'],
  [{ decreasing: ["city"] }, 'Column "city" cannot be decreasing, since it is a category'],
  [{ increasing: ["floor"], categorical: ["floor"] }, "it is a category"],
  [{ increasing: ["note"] }, 'Column "note" cannot be increasing, since it is text'],
  [{ increasing: ["size"], decreasing: ["Size"] }, "it is also named as increasing"],
  [{ increasing: ["price"] }, "it is no feature"],
  [{ increasing: ["size"], ignore: ["size"] }, "it is no feature"],
  [{ increasing: ["size"], target: "city" }, '"city" has 3 classes'],
  [{ ...DIRECTIONS, backbone: "tabm" }, 'The backbone "tabm" cannot promise'],
  [{ ...DIRECTIONS, members: ["preset", { objective: "mdn" }] }, 'The objective "mdn" cannot promise'],
  [{ ...DIRECTIONS, backbone: "trees", plugins: [impostor] }, 'The backbone "trees" cannot promise'],
  [{ ...DIRECTIONS, preset: "paper" }, 'The preset "paper"'],
])("refuses %j", async (options, message) => {
  const noted = rows
    .slice(0, 40)
    .map((row, i) => ({ ...row, note: `A bright flat with ${i} windows and a view of the park` }));
  await expect(fit(noted, { ...PRICE, ...options })).rejects.toThrow(message);
});

test("a column that is dropped has no effect, and a warning says so", async () => {
  const table = rows.slice(0, 40).map((row) => ({ ...row, lift: 1 }));
  const { warnings } = await fit(table, { ...PRICE, ...SMALL.linear, increasing: ["lift"] });
  expect(warnings).toContainEqual(expect.objectContaining({ code: "monotone_dropped", column: "lift" }));
});
