/** Checks that put a plugin through the real training loop and the real model file. */
import { mlp } from "@quantab/backbones";
import { createGenerator, deviation, selectRows } from "@quantab/core";
import { loadModel } from "@quantab/model";
import { type Assembly, createAssembly, openModel } from "@quantab/model/internal";
import { mse } from "@quantab/objectives";
import { adamw } from "@quantab/optimizers";
import type { Schema } from "@quantab/preprocessing";
import { referenceEngine } from "@quantab/tensor/internal";
import { type Choices, packRecipes, type TrainingResult, trainNetwork, trainPack } from "@quantab/training";
import { type Claims, demand, demandClose, demandSame } from "./check.js";
import { makeProblem, type Problem } from "./examples.js";

const MOST_EPOCHS = 200;
/** The RMSE that counts as learning, over the target's deviation. The noise alone gives 0.05. */
const GOAL = 0.5;

/** The plugin under test, with small built-ins in the other roles. */
export function withPartners(subject: Partial<Choices>): Choices {
  return {
    backbone: mlp({ layers: 1, width: 16, dropout: 0 }),
    objective: mse(),
    optimizer: adamw({ lr: 0.01 }),
    ...subject,
  };
}

export const fitClaims: Claims<Choices> = {
  async "learns a simple table"(choices) {
    const problem = makeProblem();
    const spread = deviation(problem.validation.targets);
    const { curve } = await train(choices, problem, MOST_EPOCHS, GOAL * spread);
    const reached = Math.min(...curve) / spread;
    demand(
      reached < GOAL,
      `After ${curve.length} epochs on a linear target, the error is ${reached.toPrecision(2)} of its deviation, ` +
        `and should be under ${GOAL}. Look for a wrong sign, a stopped gradient, or a default that is far off.`,
    );
  },

  async "gives the same model in a second fit"(choices) {
    const problem = makeProblem();
    const [first, second] = [await train(choices, problem, 1), await train(choices, problem, 1)];
    const message = "Two fits with one seed differ. Keep no state in the plugin, and do not use Math.random.";
    demandSame(predictionsOf(first), predictionsOf(second), message);
  },

  async "predicts the same after saving and loading"(choices) {
    const problem = makeProblem();
    const outcome = await train(choices, problem, 1);
    const plugins = [choices.backbone, choices.objective];
    const model = loadModel(await save(outcome, problem), { plugins });
    const { table } = problem.validation;
    const loaded = model.predict(table);
    demandClose(
      predictionsOf(outcome),
      loaded,
      "The loaded model predicts otherwise than the trained one. Whatever is fitted must be in the parameters " +
        "or in what `prepare` returns, not in the plugin's own variables.",
    );
    const some = model.predict(selectRows(table, [5, 2]));
    demandClose(
      some,
      [loaded[5], loaded[2]],
      "The loaded model's prediction for a row depends on the others.",
    );
  },
};

/** Stops early once the validation error is under `enough`. */
function train(choices: Choices, problem: Problem, epochs: number, enough = 0): Promise<TrainingResult> {
  const training = { batchSize: 16, epochs, earlyStopping: false };
  const recipes = packRecipes({ ...choices, training }, createGenerator("pack"));
  const stop = new AbortController();
  const onEpoch = (_: number, error: number): void => {
    if (error < enough) stop.abort();
  };
  const context = { engine: referenceEngine(), seed: 0, signal: stop.signal, onEpoch };
  const { pack } = choices.backbone;
  return pack ? trainPack(recipes, pack, problem, context) : trainNetwork(recipes[0], problem, context);
}

/** For the validation rows, as training saw them. */
function predictionsOf({ picks }: TrainingResult): number[] {
  return Array.from(picks[0].snapshot.predictions, (_, row) =>
    picks.reduce((total, { snapshot, share }) => total + share * snapshot.predictions[row], 0),
  );
}

async function save({ picks }: TrainingResult, { schema, encoder }: Problem): Promise<Uint8Array> {
  const members = await Promise.all(
    picks.map(async ({ snapshot, share }) => ({
      network: snapshot.network,
      weights: await snapshot.weights(),
      encoder: 0,
      share,
    })),
  );
  const assembly = createAssembly();
  assembly.addNetworks({ encoders: [encoder], members, offset: 0 }, 1);
  return fileOf(assembly, schema);
}

/** A model file of these members. No check reads its summary. */
export function fileOf(assembly: Assembly, schema: Schema): Uint8Array {
  const summary = {
    ...{
      preset: "paper",
      seed: 0,
      rows: 0,
      heldOut: "",
      heldOutRows: 0,
      validationError: 0,
      baselineError: 0,
    },
    ...{ curve: [], members: [], dropped: [], notes: [] },
  };
  const { ensemble, plugins } = assembly.finish(false);
  return openModel({ ...ensemble, target: "target", schema, summary }, { plugins }).toBytes();
}
