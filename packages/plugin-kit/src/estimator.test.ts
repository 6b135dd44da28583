import { fileURLToPath } from "node:url";
import { defineEstimator, type Estimator } from "@quantab/core";
import { describe, expect, test } from "vitest";
import { plainTabicl } from "../../foundation/src/index.js";
import { estimatorChecks } from "./index.js";

/** Kernel smoothing over the first column, for both tasks. Each part can be replaced by a flawed one. */
const SOUND = {
  tasks: ["regression", "classification"],
  weighted: true,
  signalOf: (table) => table.columns[0].values.map((value) => value || 0),
  weightsOf: ({ targets, weights }) => weights ?? targets.map(() => 1),
  store: (state) => state,
  recall: (state) => state,
  finish: (values, _table, _classes) => ({ values }),
};

function smoother(change): Estimator {
  const { tasks, weighted, signalOf, weightsOf, store, recall, finish } = { ...SOUND, ...change };
  const learn = ({ train, classes }) => {
    const [x, y, w] = [signalOf(train.table), train.targets, weightsOf(train)].map((all) => [...all]);
    return { state: store({ classes, x, y, w }), tensors: {} };
  };
  const restore =
    ({ state }) =>
    (table) => {
      const { classes, x, y, w } = recall(state);
      const values = [...signalOf(table)].flatMap((at) => {
        const near = x.map((value, i) => w[i] * Math.exp(-4 * (value - at) ** 2));
        const sum = (of) => near.reduce((total, weight, i) => total + weight * of(y[i]), 0);
        const moments = classes
          ? [0, 1, 2].map((c) => (target) => Number(target === c))
          : [(target) => target];
        return moments.map((of) => sum(of) / sum(() => 1));
      });
      return finish(Float64Array.from(values), table, classes);
    };
  const create = () => ({ tasks, weighted, learn, restore });
  return defineEstimator({ name: "smoother", description: "Sound but for one flaw.", create })();
}

/** A flaw in the values that it gives. */
const giving = (change) => ({
  finish: (values, table, classes) => ({ values: change(values, table, classes) }),
});
const kept: unknown[] = [];

describe("an estimator", () => {
  test("passes without a flaw, with or without weights", async () => {
    for (const change of [{}, { weighted: false, weightsOf: ({ targets }) => targets.map(() => 1) }])
      for (const check of estimatorChecks(smoother(change))) await check.run();
  });

  test.each([
    ["declares no task", { tasks: [] }, "gives a finite", /`tasks`/],
    ["misspells a task", { tasks: ["regresion"] }, "gives a finite", /`tasks`/],
    ["gives a plain array", giving((values) => [...values]), "gives a finite", /Float64Array of 1/],
    [
      "gives a class and no probabilities",
      giving((values, { rows }) => values.slice(0, rows)),
      "gives a finite",
      /Float64Array of 3/,
    ],
    [
      "gives one knot a row",
      { finish: (values) => ({ values, knots: values }) },
      "gives a finite",
      /7 knots/,
    ],
    ["gives votes", giving((values) => values.map((value) => 2 * value)), "gives a finite", /sum to 1/],
    [
      "gives a negative probability",
      giving((values) => values.map((value, i) => value + [2, -2, 0][i % 3])),
      "gives a finite",
      /from 0 up/,
    ],
    [
      "scales by the rows that it is asked",
      giving((values) => values.map((value) => value / Math.max(...values))),
      "estimates a row",
      /beside it/,
    ],
    ["sorts its answers", giving((values) => values.sort()), "estimates a row", /beside it/],
    ["passes a gap on", { signalOf: (table) => table.columns[0].values }, "takes gaps", /holds NaN/],
    [
      "cannot learn from a gap",
      { weightsOf: ({ table }) => table.columns[1].values.map((value) => 1 + 0 * value) },
      "takes gaps",
      /holds NaN/,
    ],
    [
      "looks up an unseen label",
      giving((values, table) =>
        values.map((value, row) => value + [0, 0, 0][Math.max(0, table.columns[2].codes[row])]),
      ),
      "takes gaps",
      /holds NaN/,
    ],
    [
      "sorts the targets in place",
      { weightsOf: ({ targets }) => targets.sort().map(() => 1) },
      "leaves its rows",
      /share them/,
    ],
    [
      "draws without the seed",
      { weightsOf: ({ targets }) => targets.map(Math.random) },
      "gives the same",
      /Math.random/,
    ],
    [
      "keeps a typed array in its state",
      { store: (state) => ({ ...state, x: Float64Array.from(state.x) }) },
      "estimates the same",
      /JSON/,
    ],
    [
      "keeps what it learnt to itself",
      { store: (state) => kept.unshift(state), recall: () => kept[0] },
      "estimates the same",
      /loaded model/,
    ],
    [
      "ignores weights",
      { weightsOf: ({ targets }) => targets.map(() => 1) },
      "heeds weights",
      /train.weights/,
    ],
    [
      "learns from the wrong column",
      { signalOf: (table) => table.columns[1].values },
      "learns",
      /constant's/,
    ],
  ])("is caught when it %s", async (_, change, name, message) => {
    const [check] = estimatorChecks(smoother(change)).filter((entry) => entry.name.startsWith(name));
    await expect(check.run()).rejects.toThrow(message);
  });
});

describe("tabicl", () => {
  const folder = fileURLToPath(new URL("../../foundation/src/fixtures/", import.meta.url));
  const checkpoint = `${folder}tiny-{regressor,classifier}.ckpt`;
  for (const check of estimatorChecks(plainTabicl({ checkpoint, views: 1 }))) test(check.name, check.run);
});
