import { readFileSync } from "node:fs";
import { findPlugin, type ObjectiveMethods } from "@quantab/core";
import { evaluateFlat, gradients, tensor } from "@quantab/tensor";
import { describe, expect, test } from "vitest";
import { contextOf, expectClose, firstWeights, rowRandom } from "./fixtures/context.js";
import { objectives } from "./index.js";

type Lists = Record<string, number[]>;
type Case = { name: string; options: object; values: Lists; gradients: Lists } & Record<
  "target" | "losses" | "predictions",
  number[]
>;

// Written by tools/oracles/objectives.py.
const { members, rows, training, cases } = JSON.parse(
  readFileSync(new URL("fixtures/pytorch.json", import.meta.url), "utf8"),
) as { members: number; rows: number; training: number[]; cases: Case[] };

test("the PyTorch fixture covers every objective of regression", () => {
  const regression = objectives.filter(({ definition }) => definition.create().task !== "classification");
  expect(cases.map(({ name }) => name)).toEqual(regression.map(({ definition }) => definition.name));
});

describe.each(cases)("$name", ({ name, options, values, ...expected }) => {
  const objective = findPlugin<ObjectiveMethods<unknown>>(objectives, "objective", name).create(options);
  const state = objective.prepare?.(Float64Array.from(training)) ?? null;
  const output = tensor(values.output, [members, rows, objective.outputs]);
  const features = tensor(values.features).reshape([members, rows, -1]);
  const first = firstWeights(objective, state, members, features.length(-1));
  const weights = Object.fromEntries(
    Object.keys(first).map((key) => [key, tensor(values[key], first[key].shape)]),
  );
  const target = tensor(expected.target, [members, rows]);
  const labels = objective.encode?.(Float64Array.from(expected.target), state);
  const encoded = labels ? tensor(labels.data).reshape([members, rows, -1]) : target;
  const context = contextOf({ output, features, weights, state, target, encoded });
  const losses = objective.loss(context).reshape([members, -1]).mean(-1);
  // The transport plan is iterated to 1e-4.
  const tolerance = name === "rot-reg" ? 2e-4 : 1e-6;

  test("has PyTorch's loss for each member", () => expectClose(losses, expected.losses, tolerance));

  test("has PyTorch's gradients", () => {
    for (const [key, leaf] of Object.entries({ output, features, ...weights })) {
      const zeros = values[key].map(() => 0);
      expectClose(gradients(losses.mean(), [leaf])[0], expected.gradients[key] ?? zeros, tolerance);
    }
  });

  test("has PyTorch's predictions", () => {
    expectClose(objective.predict({ ...context, random: rowRandom(rows) }), expected.predictions);
  });

  if (name === "joint-end-to-end") {
    test("starts its own parameters at soft binning", () => {
      for (const key of Object.keys(first)) expectClose(first[key], values[key]);
    });
  }

  if (objective.loss(context).shape.length === 1 && name !== "rot-reg") {
    test("ignores the target of a row with no weight", () => {
      const weight = tensor([0, 1, 2, 1, 1]).broadcast(target.shape);
      const moved = objective.loss({ ...context, weight, target: target.add([5, 0, 0, 0, 0]) });
      expectClose(moved, evaluateFlat(objective.loss({ ...context, weight })), 1e-12);
    });
  }
});
