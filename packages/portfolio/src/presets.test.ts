import { mean } from "@quantab/core";
import { createNativeEngine } from "@quantab/engine-native";
import { describe, expect, test } from "vitest";
import { choose } from "./choices.js";
import { fitModel } from "./fit-model.js";
import { drawRows, prepared } from "./fixtures/tables.js";
import { cutFolds } from "./folds.js";
import { portfolioOf } from "./presets.js";

const environment = { engine: createNativeEngine({ threads: 1 }), seed: 0, report() {} };
const ONE_STEP = { epochs: 1, epochSteps: 1 };

function plan(configuration, table) {
  const { candidates, folds } = portfolioOf(choose(configuration), table, 0);
  return { members: candidates.length, folds };
}

/** What the candidate at a position learns from four fifths of the rows. */
async function learn(position, configuration, rows) {
  const table = prepared(rows);
  const [fold] = cutFolds(table, 1, 0).folds;
  const context = { ...environment, task: table.task, schema: table.schema, key: 0, onEpoch() {} };
  const [learnt] = await portfolioOf(choose(configuration), table, 0).candidates[position].learn(
    fold,
    context,
  );
  return { ...learnt, label: learnt.parts[0].label };
}

test.each([
  ["fast", 2000, 3, 3],
  ["fast", 2001, 4, 1],
  ["default", 5000, 8, 5],
  ["default", 5001, 24, 1],
  ["best", 20_000, 16, 8],
  ["best", 20_001, 42, 1],
  ["paper", 50, 1, 1],
])("%s on %i rows trains %i members on %i folds", (preset, rows, members, folds) => {
  expect(plan({ preset }, prepared(drawRows(rows)))).toEqual({ members, folds });
});

test("copies of rows do not make a table large", () => {
  const rows = drawRows(1000);
  expect(plan({ preset: "fast" }, prepared([...rows, ...rows, ...rows]))).toEqual({ members: 3, folds: 3 });
});

test("validation rows or a time leave one split, and more members for it", () => {
  for (const options of [{ validation: drawRows(20) }, { time: "a" }])
    expect(plan({}, prepared(drawRows(100), options))).toEqual({ members: 24, folds: 1 });
});

test("a backbone trains alone, and members stand in the preset's place or beside it", () => {
  const table = prepared(drawRows(100));
  const names = (configuration) =>
    portfolioOf(choose({ preset: "fast", ...configuration }), table, 0).candidates.map(({ name }) => name);
  expect(plan({ backbone: "tabm" }, table)).toEqual({ members: 1, folds: 1 });
  const members = [{ backbone: "tabm" }, { objective: "mae" }];
  expect(names({ objective: "huber", members })).toEqual(["huber on tabm", "mae on mlp"]);
  expect(names({ members: ["preset", members[1]] })).toEqual([...names({}), "mae on mlp"]);
});

describe("the target's logarithm", () => {
  const POSITION = 6;
  const product = (a, b) => 1000 * Math.exp(0.5 * (a + b));

  test("is learnt where no target is negative, and predicted in the target's units", async () => {
    const { label, heldOut } = await learn(POSITION, {}, drawRows(200, product));
    expect(label).toContain("of the logarithm");
    const misses = heldOut.reduced.map((value, row) => Math.abs(value / heldOut.targets[row] - 1));
    // A constant would miss by over half.
    expect(mean(misses)).toBeLessThan(0.15);
  });

  test("is finite at a target of zero", async () => {
    const rows = drawRows(60, (a, b) => Math.max(0, a + b));
    const { label, heldOut } = await learn(POSITION, { training: ONE_STEP }, rows);
    expect([label.includes("logarithm"), heldOut.reduced.every(Number.isFinite)]).toEqual([true, true]);
  });

  test.each([
    ["one target is negative", {}, [...drawRows(60, product), { a: 0, b: 0, y: -1 }]],
    ["the user chose the objective", { objective: "mse" }, drawRows(60, product)],
  ])("is not taken where %s", async (_, configuration, rows) => {
    const { label } = await learn(POSITION, { ...configuration, training: ONE_STEP }, rows);
    expect(label).not.toContain("logarithm");
  });
});

describe("best", () => {
  test("starts the designs again at one and a half times the width, where default repeats them", async () => {
    const widthAt = async (preset, position) => {
      const table = prepared(drawRows(40), { validation: drawRows(10) });
      const { candidates } = portfolioOf(choose({ preset, training: ONE_STEP }), table, 0);
      const [{ parts }] = await candidates[position].learn(table, {
        ...environment,
        task: table.task,
        key: 0,
        onEpoch() {},
      });
      return Number(/width (\d+)/.exec(parts[0].label)[1]);
    };
    expect([await widthAt("best", 3), await widthAt("best", 19), await widthAt("default", 19)]).toEqual([
      64, 96, 64,
    ]);
  });

  test("judges its members on every row, and learns", async () => {
    const training = { epochs: 1, epochSteps: 30, averageSteps: 0 };
    const members = [8, 16].map((width) => ({ backbone: { name: "mlp", layers: 1, width }, training }));
    const chosen = choose({
      preset: "best",
      objective: "mse",
      optimizer: { name: "adamw", lr: 0.03 },
      members,
    });
    const { summary } = (await fitModel(prepared(drawRows(48)), chosen, environment)).model;
    expect(summary).toMatchObject({ preset: "best", heldOut: "8 folds", heldOutRows: 48 });
    expect(summary.members[0].share + summary.members[1].share).toBeCloseTo(1, 9);
    expect(summary.validationError).toBeLessThan(0.5 * summary.baselineError);
  });
});
