import { readFileSync } from "node:fs";
import { adaqrObjectives } from "@quantab/adaqr";
import { createGenerator, deviation, findPlugin, type Row } from "@quantab/core";
import { objectives } from "@quantab/objectives";
import { describe, expect, test } from "vitest";
import { MASS, penguins } from "./fixtures/penguins.js";
import { type FitOptions, fit, loadModel, type Model } from "./index.js";

const all = [...objectives, ...adaqrObjectives].filter(
  ({ definition }) => definition.create().task !== "classification",
);
const { train, test: unseen } = penguins();
const LEVELS = [0.05, 0.5, 0.95];
const COMMON = { preset: "paper", engine: "native", threads: 1 } as const;

const SMALL = { width: 8, quantiles: 8, bins: 16, digits: 3, mantissaDigits: 2, topK: 3, temperature: 0.5 };
const BACKBONES = [
  { name: "mlp", layers: 1, width: 8 },
  { name: "tabm", layers: 1, width: 8, members: 2, bins: 4, embeddingSize: 4 },
  { name: "realmlp", layers: 1, width: 8, members: 2 },
  { name: "tabpack", width: 8, members: 2 },
];

function expectFinite(model: Model, rows: Row[]) {
  const values = [...model.predict(rows), ...model.quantiles(rows, LEVELS).flat()];
  expect(values.filter((value) => !Number.isFinite(value))).toEqual([]);
}

test("every objective of the paper's tuned configurations is accepted as it stands", () => {
  const tuned = JSON.parse(readFileSync(new URL("../../../tools/paper/tuned.json", import.meta.url), "utf8"));
  const names = new Set<string>();
  for (const entry of tuned) {
    const { name, ...options } = entry.config.objective;
    expect(findPlugin(all, "objective", name).create(options).options).toMatchObject(options);
    names.add(name);
  }
  expect(names.size).toBe(21);
});

describe.each(all.map(({ definition }) => definition))("$name", ({ name, options }) => {
  const objective = { name, ...Object.fromEntries(Object.entries(SMALL).filter(([key]) => key in options)) };

  test.each(BACKBONES)("fits, saves, loads and predicts with $name", async (backbone) => {
    const model = await fit(train, { ...COMMON, target: MASS, backbone, objective, training: { epochs: 2 } });
    const loaded = loadModel(model.toBytes());
    // Enough rows for a whole batch of the predictor's.
    const rows = unseen.slice(0, 65);
    const predictions = loaded.predict(rows);
    expect(predictions).toEqual(model.predict(rows));
    expect(loaded.predict([rows[7]])).toEqual([predictions[7]]);
    const [quantiles] = loaded.quantiles([rows[7]], LEVELS);
    expect(quantiles).toEqual(model.quantiles(rows, LEVELS)[7]);
    expect(quantiles[0]).toBeLessThan(quantiles[2]);
  });

  test("learns a penguin's mass in grams, with its defaults", async () => {
    const backbone = { name: "mlp", layers: 2, width: 32 };
    // Higher rates than the optimizer's own keep the test short.
    const quickly = { optimizer: { name: "muon", lr: 0.003, muonLr: 0.01 }, training: { epochs: 20 } };
    const model = await fit(train, { ...COMMON, ...quickly, target: MASS, backbone, objective: name });
    const masses = unseen.map((row) => Number(row[MASS]));
    const errors = model.predict(unseen).map((prediction, i) => prediction - masses[i]);
    const ratio = Math.hypot(...errors) / Math.sqrt(errors.length) / deviation(masses);
    expect(ratio).toBeLessThan(0.6);
  });

  describe("gives no NaN", () => {
    const generator = createGenerator(0);
    const inputs = Array.from({ length: 257 }, () => ({ a: generator.normal(), b: generator.normal() }));
    const run = (y: (a: number, row: number) => number, changes: Partial<FitOptions> = {}) => {
      const rows = inputs.map((input, row) => ({ ...input, y: y(input.a, row) }));
      // 257 rows leave one for the last batch.
      const training = { epochs: 3, batchSize: 32 };
      const validation = rows.slice(0, 40);
      return fit(rows, {
        ...COMMON,
        target: "y",
        validation,
        backbone: BACKBONES[0],
        objective,
        training,
        ...changes,
      });
    };
    const probes = inputs.slice(0, 3);

    test("with a last batch of one row", async () => {
      const model = await run((a) => 100 + a);
      expect(model.warnings.map(({ code }) => code)).not.toContain("diverged");
      expect(model.summary.curve).toHaveLength(3);
      expectFinite(model, probes);
    });

    test("with a constant target", async () => {
      expectFinite(await run(() => 1234.5), probes);
    });

    test("with all targets equal but one", async () => {
      const model = await run((_, row) => (row === 5 ? 1000 : 7));
      expect(model.summary.curve).toHaveLength(3);
      expectFinite(model, probes);
    });

    test.each([30, 1e30])(
      "with a learning rate of %d, but a finite model or an error that says so",
      async (lr) => {
        const optimizer = { name: "adamw", lr, weightDecay: 1 };
        await run((a) => a, { optimizer }).then(
          (model) => expectFinite(model, probes),
          (error) =>
            expect(error).toMatchObject({ code: "diverged", message: expect.stringMatching(/"lr"/) }),
        );
      },
    );
  });
});

test.each(["adaqr", "adaqr-scale-reg", "adaqr-global-sigma", "nll"])(
  "%s recovers a known noise",
  async (objective) => {
    const generator = createGenerator(0);
    const rows = Array.from({ length: 3000 }, () => generator.uniform()).map((x) => ({
      x,
      y: 100 * x + (5 + 25 * x) * generator.normal(),
    }));
    const backbone = { name: "mlp", layers: 2, width: 16, dropout: 0 };
    const quickly = { optimizer: { name: "muon", lr: 0.003 }, training: { epochs: 30, batchSize: 64 } };
    const model = await fit(rows, { ...COMMON, ...quickly, target: "y", backbone, objective });
    const [quiet, noisy] = model.noiseVariance([{ x: 0.2 }, { x: 0.8 }]) ?? [];
    expect(Math.abs(Math.sqrt(quiet) / 10 - 1)).toBeLessThan(0.2);
    expect(Math.abs(Math.sqrt(noisy) / 25 - 1)).toBeLessThan(0.2);
  },
);
