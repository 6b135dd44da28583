/** Ensembles of listed members, some of which fail. */
import { defineEstimator } from "@quantab/core";
import { createNativeEngine } from "@quantab/engine-native";
import { loadModel } from "@quantab/model";
import { describe, expect, test } from "vitest";
import { choose } from "./choices.js";
import { fitModel } from "./fit-model.js";
import { drawRows, prepared } from "./fixtures/tables.js";

const engine = createNativeEngine({ threads: 1 });
const rows = drawRows(90);
const NOTHING = { state: null, tensors: {} };

/** It estimates each row by `of(a, b)`, whatever it was shown. */
function formula(name, of, learn = () => NOTHING) {
  const restore = () => (table) => {
    const [a, b] = table.columns.map(({ values }) => values);
    return { values: a.map((value, row) => of(value, b[row])) };
  };
  return defineEstimator({
    name,
    description: "",
    create: () => ({ tasks: ["regression"], learn, restore }),
  });
}
const sum = (a, b) => a + b;
const exact = formula("exact", sum);
const fail = () => {
  throw new Error("No licence.");
};

function fitWith(plugins, more = {}, table = prepared(rows)) {
  const members = plugins.map((backbone) => ({ backbone }));
  return fitModel(table, choose({ preset: "fast", members }), { engine, seed: 0, report() {}, ...more });
}

test("the model is its members' blend, before and after saving, and lists one that got no share", async () => {
  // The target is a + b, which is the mean of the first two.
  const plugins = [formula("of-a", (a) => 2 * a), formula("of-b", (_, b) => 2 * b), formula("far", () => 99)];
  const { model, warnings } = await fitWith(plugins, {}, prepared(drawRows(700)));
  const [first, second] = model.summary.members.map(({ share }) => share);
  expect(model.summary.members).toMatchObject([
    { label: "of-a", share: expect.closeTo(0.5, 1) },
    { label: "of-b", share: expect.closeTo(0.5, 1) },
    { label: "far", share: 0 },
  ]);
  const blend = [expect.closeTo(2 * first - 4 * second, 9)];
  expect([model.predict([{ a: 1, b: -2 }]), warnings]).toEqual([blend, []]);
  expect(loadModel(model.toBytes(), { plugins: plugins.slice(0, 2) }).predict([{ a: 1, b: -2 }])).toEqual(
    blend,
  );
});

function failingAt(call) {
  let calls = 0;
  return () => (++calls === call ? fail() : NOTHING);
}

test.each([
  ["throws as it learns", () => formula("bad", sum, fail), "error", /No licence/],
  ["throws on the last fold", () => formula("bad", sum, failingAt(3)), "error", /No licence/],
  ["throws as it predicts", () => formula("bad", fail), "error", /No licence/],
  ["gives NaN", () => formula("bad", (a) => Math.sqrt(a)), "bad_plugin", /finite/],
])("a member that %s costs a warning, in either place", async (_, bad, cause, reason) => {
  for (const member of [0, 1]) {
    const { model, warnings } = await fitWith([exact].toSpliced(member, 0, bad()));
    expect(warnings).toMatchObject([{ code: "member_failed", details: { member, cause } }]);
    expect(warnings[0].message).toMatch(/"bad" is left out/);
    expect(warnings[0].message).toMatch(reason);
    expect(model.summary).toMatchObject({ heldOutRows: 90, members: [{ label: "exact", share: 1 }] });
    expect(model.predict([{ a: 1, b: 2 }])).toEqual([expect.closeTo(3, 9)]);
  }
});

test.concurrent.each([0, 1])(
  "a member that ignores the time limit, in place %i, costs a warning",
  async (member) => {
    const endless = formula("endless", sum, () => new Promise(() => {}));
    const limit = { timeLimitMs: 500, signal: AbortSignal.timeout(500) };
    const { model, warnings } = await fitWith([exact].toSpliced(member, 0, endless), limit);
    expect(warnings).toMatchObject([{ code: "member_failed", details: { member, cause: "out_of_time" } }]);
    expect(model.predict([{ a: 1, b: 2 }])).toEqual([expect.closeTo(3, 9)]);
  },
);

test("a model keeps the word that a member used up its share of the time limit", async () => {
  let calls = 0;
  const untilStopped = ({ signal }) =>
    calls++ > 0 ? NOTHING : new Promise((end) => signal.addEventListener("abort", () => end(NOTHING)));
  const plugins = [formula("slow", sum, untilStopped), exact];
  const { model } = await fitWith(plugins, { timeLimitMs: 600 });
  expect(loadModel(model.toBytes(), { plugins }).summary.notes[0]).toContain("cut short by its time limit");
  expect((await fitWith(plugins, { timeLimitMs: 60_000 })).model.summary.notes).toEqual([]);
});

test.each([
  ["answers a gap with NaN", sum, /for row 1/],
  ["refuses a gap", (a, b) => (Number.isNaN(a + b) ? fail() : a + b), /No licence/],
])("a member that %s serves the rows that have none", async (_, of, message) => {
  const plugins = [formula("picky", of)];
  const model = loadModel((await fitWith(plugins)).model.toBytes(), { plugins });
  expect(model.predict([{ a: 1, b: 2 }])).toEqual([3]);
  expect(() => model.predict([{ a: 1, b: null }])).toThrow(message);
});

test("if every member fails, so does the fit, with the first one's error", async () => {
  await expect(fitWith([formula("bad", fail), formula("worse", () => NaN)])).rejects.toThrow("No licence.");
});

test("an error in the caller's own callback ends the fit", async () => {
  const talking = formula("talking", sum, ({ report }) => report({ phase: "talking" }) ?? NOTHING);
  const report = ({ phase }) => phase === "talking" && fail();
  await expect(fitWith([exact, talking], { report })).rejects.toThrow("No licence.");
});

describe("under a time", () => {
  const days = prepared(
    rows.map(({ b }, a) => ({ a, b, y: a })),
    { time: "a" },
  );
  /** It predicts the highest target that it has seen. */
  const latest = (mostRows) =>
    defineEstimator({
      name: "latest",
      description: "",
      create: () => ({
        tasks: ["regression"],
        learn: ({ train: { targets } }) =>
          targets.length > mostRows ? fail() : { state: Math.max(...targets), tensors: {} },
        restore:
          ({ state }) =>
          (table) => ({ values: new Float64Array(table.rows).fill(state) }),
      }),
    });

  test("the model learns from the latest rows too, and is judged without them", async () => {
    const { model, warnings } = await fitWith([latest(90)], {}, days);
    expect([model.predict([{ a: 90, b: 0 }]), warnings]).toEqual([[89], []]);
    // It had seen 71, and missed the latest 18 rows by 1 to 18.
    expect(model.summary.validationError).toBeCloseTo(Math.sqrt((19 * 37) / 6), 9);
  });

  test("a refit that covers fewer of the held-out rows is undone", async () => {
    const erratic = defineEstimator({
      name: "erratic",
      description: "",
      create: () => ({
        tasks: ["regression"],
        learn: ({ train }) => ({ state: train.targets.length > 72 ? 500 : 71, tensors: {} }),
        restore:
          ({ state }) =>
          (table) => ({ values: new Float64Array(table.rows).fill(state) }),
      }),
    });
    const { model } = await fitWith([erratic], {}, days);
    expect(model.predict([{ a: 90, b: 0 }])).toEqual([71]);
    expect(model.summary.notes).toEqual([expect.stringContaining("undone")]);
  });

  test("a member whose refit fails stays as it was judged, with a warning", async () => {
    const { model, warnings } = await fitWith([latest(72)], {}, days);
    expect([model.predict([{ a: 90, b: 0 }]), warnings]).toMatchObject([[71], [{ code: "not_refitted" }]]);
  });
});

test("weights are refused for a member that would ignore them", async () => {
  const table = prepared(
    rows.map((row, i) => ({ ...row, w: 1 + (i % 2) })),
    { weight: "w" },
  );
  await expect(fitWith([exact], {}, table)).rejects.toThrow('"weight" does not apply to "exact"');
});

test.each([
  [{ backbone: "mlp", members: ["preset"] }, /not both/],
  [{ members: [{ backbone: "mpl" }] }, /"mpl".*"mlp"/],
  [{ members: [{ backbone: exact, objective: "mse" }] }, /"objective" does not apply to "exact"/],
  [{ members: [{ training: { epoch: 1 } }] }, /"epoch"/],
])("a wrong list of members is refused before any data is read: %#", (configuration, message) => {
  expect(() => choose(configuration)).toThrow(message);
});
