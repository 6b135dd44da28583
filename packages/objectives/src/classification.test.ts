import { readFileSync } from "node:fs";
import { findPlugin, type ObjectiveMethods } from "@quantab/core";
import { gradients, oneHot, type Tensor, tensor } from "@quantab/tensor";
import { referenceEngine } from "@quantab/tensor/internal";
import { describe, expect, test } from "vitest";
import { contextOf, expectClose } from "./fixtures/context.js";
import { objectives } from "./index.js";

type Case = { name: string; options: object } & Record<"losses" | "gradients", number[]>;

// Written by tools/oracles/classes.py. Some rows have logits of ±30 and ±10,000.
const { logits, targets, probabilities, cases } = JSON.parse(
  readFileSync(new URL("fixtures/pytorch-classes.json", import.meta.url), "utf8"),
) as { logits: number[][][]; targets: number[][]; probabilities: number[]; cases: Case[] };

function inFloat32(values: Tensor): Tensor {
  const [data] = referenceEngine({ float64: false })
    .compile({ outputs: [values] })
    .runSync();
  return tensor(Array.from(data));
}

test("the PyTorch fixture covers every objective that classifies", () => {
  const classifiers = objectives.map(({ definition }) => definition.create()).filter(({ task }) => task);
  expect(new Set(cases.map(({ name }) => name))).toEqual(new Set(classifiers.map(({ name }) => name)));
});

describe.each(cases)("$name with $options", ({ name, options, ...expected }) => {
  const objective = findPlugin<ObjectiveMethods<unknown>>(objectives, "objective", name).create(options);
  const [output, target] = [tensor(logits), tensor(targets)];
  const context = contextOf({ output, target, encoded: oneHot(target.toInt(), output.length(-1)) });
  const losses = objective.loss(context);
  const [slopes] = gradients(losses.sum(), [output]);

  test("has PyTorch's losses, gradients and probabilities", () => {
    expectClose(losses, expected.losses);
    expectClose(slopes, expected.gradients);
    expectClose(objective.predict(context), probabilities);
  });

  test("keeps them in float32, where probabilities round to 0 and 1", () => {
    expectClose(inFloat32(losses), expected.losses, 1e-5);
    expectClose(inFloat32(slopes), expected.gradients, 1e-5);
  });
});
