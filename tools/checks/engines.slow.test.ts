/** Every objective and backbone on every engine, and each one's model on all the others. */
import { join } from "node:path";
import { adaqrObjectives } from "@quantab/adaqr";
import { backbones } from "@quantab/backbones";
import { deviation } from "@quantab/core";
import { createNativeEngine } from "@quantab/engine-native";
import { createTfjsEngine } from "@quantab/engine-tfjs";
import { createWasmEngine } from "@quantab/engine-wasm";
import { loadModel } from "@quantab/model";
import { objectives } from "@quantab/objectives";
import { referenceEngine } from "@quantab/tensor/internal";
import { fit } from "quantab";
import { beforeAll, describe, expect, test } from "vitest";
import { usePeers } from "../../packages/engine-tfjs/src/fixtures/peers.js";
import { DATA } from "./fixtures/shell.js";

usePeers();
const engines = [
  referenceEngine(),
  createNativeEngine({ bfloat16: false }),
  await createWasmEngine({ integers: false }),
];
for (const name of ["tfjs-wasm", "tfjs-node-gpu", "tfjs-webgpu"]) engines.push(await createTfjsEngine(name));

// One whole batch of the predictor, which takes any rest row by row.
const rows = Array.from({ length: 64 }, (_, i) => {
  const [a, b, kind] = [Math.sin(i), Math.cos(3 * i), i % 3];
  return { a, b, kind: "xyz"[kind], y: 10 + 2 * a + a * b + kind };
});
const spread = deviation(rows.map(({ y }) => y));

/** The plugin with those of the options that it has, which keep it small enough for a software adapter. */
function small({ definition }) {
  const sizes = {
    layers: 1,
    width: 8,
    members: 2,
    embeddingSize: 4,
    bins: 8,
    quantiles: 8,
    digits: 3,
    mantissaDigits: 2,
  };
  return {
    name: definition.name,
    ...Object.fromEntries(Object.entries(sizes).filter(([name]) => name in definition.options)),
  };
}

const mlp = small(backbones.find(({ definition }) => definition.name === "mlp"));
const choices = [
  ...[...objectives, ...adaqrObjectives]
    .filter(({ definition }) => definition.create().task !== "classification")
    .map((objective) => ({
      backbone: mlp,
      objective: small(objective),
      optimizer: "adamw",
    })),
  ...backbones.map((backbone) => ({
    backbone: small(backbone),
    objective: { name: "adaqr", quantiles: 8 },
    optimizer: "muon",
  })),
];

const largestGap = (a, b) => Math.max(...a.map((value, i) => Math.abs(value - b[i]))) / spread;

describe.each(choices)("$backbone.name with $objective.name and $optimizer", (choice) => {
  // A pack's curve moves only when an epoch improves its ensemble, and with seed 0 the second does not.
  const seed = Number(choice.backbone.name === "tabpack");
  const train = (engine) =>
    fit(rows, { ...choice, target: "y", engine, seed, training: { epochs: 2, batchSize: 64 } });
  let reference: Awaited<ReturnType<typeof train>>;
  beforeAll(async () => {
    reference = await train(engines[0]);
  });

  // A decoder runs once for each of its many quantiles. Its draws are keyed alike on every engine, so equal
  // predictions show that each token's logits led to the same choice.
  const levels = choice.objective.name.startsWith("decoder") ? undefined : [0.25, 0.75];

  test.each(engines)(
    "trains on $name as on the reference, and predicts the same on every engine",
    async (engine) => {
      const model = await train(engine);
      const { curve } = model.summary;
      expect(curve).toHaveLength(2);
      expect(curve[1]).not.toBe(curve[0]);
      expect(largestGap(curve, reference.summary.curve)).toBeLessThan(1e-3);

      const expected = [...model.predict(rows), ...(levels ? model.quantiles(rows, levels).flat() : [])];
      for (const other of engines) {
        const served = loadModel(model.toBytes(), { engine: other });
        const { predictions, quantiles = [] } = await served.predictAsync(rows, { quantiles: levels });
        expect(largestGap([...predictions, ...quantiles.flat()], expected), other.name).toBeLessThan(1e-4);
      }
    },
    600_000,
  );
});

describe.each(["cross-entropy", "focal", "brier"])("%s", (objective) => {
  test.each(engines)(
    "gives the same probabilities on every engine after training on $name",
    async (engine) => {
      const options = { target: "kind", backbone: mlp, objective, training: { epochs: 2, batchSize: 64 } };
      const [reference, model] = [
        await fit(rows, { ...options, engine: engines[0] }),
        await fit(rows, { ...options, engine }),
      ];
      const expected = reference.probabilities(rows).flat();
      for (const other of engines) {
        const { probabilities } = await loadModel(model.toBytes(), { engine: other }).predictAsync(rows);
        expect(spread * largestGap(probabilities.flat(), expected), other.name).toBeLessThan(1e-4);
      }
    },
  );
});

test("the preset fast comes within 5% of the native RMSE on TensorFlow.js", async () => {
  const errors = [];
  for (const engine of ["native", "tfjs-wasm"]) {
    const model = await fit(join(DATA, "cars.json"), { target: "Miles_per_Gallon", preset: "fast", engine });
    errors.push(model.summary.validationError);
  }
  console.info(`Held-out RMSE on cars: native ${errors[0]}, tfjs-wasm ${errors[1]}`);
  expect(Math.abs(errors[1] / errors[0] - 1)).toBeLessThan(0.05);
}, 1_200_000);
