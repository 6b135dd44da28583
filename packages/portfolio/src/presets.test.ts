import { mean } from "@quantab/core";
import { createNativeEngine } from "@quantab/engine-native";
import { describe, expect, test } from "vitest";
import { choose } from "./choices.js";
import { fitModel } from "./fit-model.js";
import { drawRows, prepared } from "./fixtures/tables.js";
import { cutFolds } from "./folds.js";
import { portfolioOf } from "./presets.js";
import { search } from "./search.js";
import { select } from "./select.js";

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
  ["fast", 2000, 5, 3],
  ["fast", 2001, 5, 1],
  ["default", 2000, 8, 5],
  ["default", 5000, 8, 4],
  ["default", 5001, 9, 1],
  ["best", 5000, 12, 8],
  ["best", 5001, 12, 5],
  ["paper", 50, 1, 1],
])("%s on %i rows trains %i members on %i folds", (preset, rows, members, folds) => {
  expect(plan({ preset }, prepared(drawRows(rows)))).toEqual({ members, folds });
});

test("copies of rows do not make a table large", () => {
  const rows = drawRows(1000);
  expect(plan({ preset: "fast" }, prepared([...rows, ...rows, ...rows]))).toEqual({ members: 5, folds: 3 });
});

test("validation rows leave one split and more networks for it, and a time makes two", () => {
  expect(plan({}, prepared(drawRows(100), { validation: drawRows(20) }))).toEqual({ members: 27, folds: 1 });
  expect(plan({}, prepared(drawRows(100), { time: "a" }))).toEqual({ members: 8, folds: 2 });
});

test("trees and linear models take turns with networks, unless the user chose an objective", () => {
  const kinds = (configuration, rows) =>
    portfolioOf(choose(configuration), prepared(rows), 0).candidates.map(({ name }) =>
      /trees|linear/.test(name) ? name[0] : "n",
    );
  const positive = drawRows(50, (a) => Math.exp(a));
  expect(kinds({}, positive).join("")).toBe("tnlntntnln");
  expect(kinds({}, drawRows(50)).join("")).toBe("tnlntnnn");
  expect(kinds({ objective: "huber" }, positive).join("")).toBe("nnnnnnnnnn");
});

test.each([
  ["folds", {}, 100, {}, false],
  ["a random fifth", { preset: "fast" }, 2001, {}, true],
  ["a time", {}, 100, { time: "a" }, true],
  ["a time, for one network", { backbone: "mlp" }, 100, { time: "a" }, true],
  ["a time, under paper", { preset: "paper" }, 100, { time: "a" }, false],
  ["a time, against the user's word", { refit: false }, 100, { time: "a" }, false],
  ["validation rows", {}, 100, { validation: drawRows(20) }, false],
  ["validation rows, at the user's word", { refit: true }, 100, { validation: drawRows(20) }, true],
])("whether a refit follows %s", (_, configuration, rows, roles, refits) => {
  expect(portfolioOf(choose(configuration), prepared(drawRows(rows), roles), 0).refits).toBe(refits);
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
  const POSITION = 5;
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
    ["one target is negative", {}, [...drawRows(60, product), { a: 0, b: 0, y: -1 }], POSITION],
    ["the user chose the objective", { objective: "mse" }, drawRows(60, product), 2],
  ])("is not taken where %s", async (_, configuration, rows, position) => {
    const { label } = await learn(position, { ...configuration, training: ONE_STEP }, rows);
    expect(label).not.toContain("logarithm");
  });
});

describe("best", () => {
  test("starts the designs again at one and a half times the width, where default repeats them", async () => {
    const widthAt = async (preset, position) => {
      const table = prepared(drawRows(40), { validation: drawRows(10) });
      const { candidates } = portfolioOf(
        choose({ preset, optimizer: "adamw", training: ONE_STEP }),
        table,
        0,
      );
      const [{ parts }] = await candidates[position].learn(table, {
        ...environment,
        task: table.task,
        key: 0,
        onEpoch() {},
      });
      return Number(/width (\d+)/.exec(parts[0].label)[1]);
    };
    expect([await widthAt("best", 7), await widthAt("best", 23), await widthAt("default", 23)]).toEqual([
      64, 96, 64,
    ]);
  });

  test("spends the rest of a time limit on drawn candidates, where default ends", async () => {
    const drawn = async (preset) => {
      const table = prepared(drawRows(40), { validation: drawRows(10) });
      const { more, ...portfolio } = portfolioOf(choose({ preset, training: ONE_STEP }), table, 0);
      const stop = new AbortController();
      let rounds = 0;
      const { candidates } = await search(
        { ...portfolio, more, candidates: portfolio.candidates.slice(0, 1) },
        [table],
        { ...environment, ...table, timeLimitMs: 1e6, signal: stop.signal },
        (offers) => {
          if (rounds++ === 2) stop.abort();
          return select(offers, table.task, { seed: 0, mostWeights: Infinity, nonNegative: false });
        },
      );
      return candidates.length - 1;
    };
    expect([await drawn("best"), await drawn("default")]).toEqual([8, 0]);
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
