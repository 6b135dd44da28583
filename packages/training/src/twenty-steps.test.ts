import { adaqr } from "@quantab/adaqr";
import { mlp } from "@quantab/backbones";
import type { Backbone } from "@quantab/core";
import { createNativeEngine } from "@quantab/engine-native";
import { muon } from "@quantab/optimizers";
import { referenceEngine } from "@quantab/tensor/internal";
import { expect, test } from "vitest";
import pytorch from "./fixtures/twenty-steps.json" with { type: "json" };
import { createTrainer, resolveRecipe } from "./index.js";

const targets = Float64Array.from(pytorch.targets);
const inputs = {
  rows: targets.length,
  numericCount: pytorch.numeric.length / targets.length,
  numeric: Float32Array.from(pytorch.numeric),
  cardinalities: pytorch.cardinalities,
  categorical: Int32Array.from(pytorch.categorical),
};

/** The MLP, with PyTorch's first weights in place of its own draws. */
const backbone: Backbone = {
  ...mlp(pytorch.backbone),
  async parameters(context) {
    const parameters = await mlp(pytorch.backbone).parameters(context);
    for (const [name, values] of Object.entries(pytorch.start)) parameters[name].data.set(values);
    return parameters;
  },
};

const largestGap = (actual: ArrayLike<number>, expected: number[]) =>
  Math.max(...expected.map((value, i) => Math.abs(value - actual[i])));

test.each([
  ["reference", () => referenceEngine()],
  ["native", () => createNativeEngine({ threads: 2, bfloat16: false })],
])(
  "twenty steps of an MLP with AdaQR, clipping and Muon match PyTorch on the %s engine",
  async (_, createEngine) => {
    const recipe = resolveRecipe({
      backbone,
      objective: adaqr(pytorch.objective),
      optimizer: muon(pytorch.optimizer),
      training: pytorch.training,
    });
    const trainer = await createTrainer(recipe, { inputs, targets }, { engine: createEngine(), seed: 0 });
    // Each step sees every row, so the order of the shuffle changes nothing but rounding.
    for (let step = 0; step < 20; step++) await trainer.epoch();
    const [weights, predictions] = [await trainer.snapshot(), await trainer.predict(inputs)];
    trainer.dispose();

    // Matrices move by about 0.1 in these steps, and predictions by about 10.
    for (const [name, values] of Object.entries(pytorch.end)) {
      expect(largestGap(weights[`backbone/${name}`].data, values), name).toBeLessThan(2e-5);
    }
    expect(largestGap(predictions, pytorch.predictions)).toBeLessThan(1e-3);
  },
);
