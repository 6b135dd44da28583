/** Opens an ensemble's parts, and blends their estimates. */
import { adaqrObjectives } from "@quantab/adaqr";
import { backbones } from "@quantab/backbones";
import {
  type Estimate,
  type EstimatorMethods,
  type HasDefinition,
  type PluginSpec,
  type Predictor,
  type Stored,
  type Table,
  UsageError,
  type Warning,
} from "@quantab/core";
import { blendEstimates } from "@quantab/ensembles/internal";
import { servedLinear } from "@quantab/linear/internal";
import { objectives } from "@quantab/objectives";
import { checkEncoder, type Embedder, type Schema } from "@quantab/preprocessing";
import { withEmbeddings } from "@quantab/preprocessing/internal";
import { type Engine, referenceEngine } from "@quantab/tensor/internal";
import { servedTrees } from "@quantab/trees/internal";
import { checked, type Ensemble, partsOf } from "./file.js";
import { hasKernels, networkPredictor } from "./network-predictor.js";
import { restoreNetworks } from "./networks.js";
import { changedPlugins, rebuild } from "./plugins.js";

/** How a model is opened. */
export interface LoadOptions {
  /** Plugins that the model was fitted with, beyond the built-in objectives, trained backbones and trees. */
  readonly plugins?: readonly HasDefinition[];
  /**
   * Where the asynchronous methods run; by default, in plain TypeScript. A trained model's synchronous methods
   * always run in plain TypeScript, so they give the same bits wherever it was fitted or loaded.
   */
  readonly engine?: Engine;
  /** For a foundation model: its checkpoint, if that has moved. */
  readonly checkpoint?: string;
  /** For a model that was fitted with a text model: what runs that. The loadModel of `quantab` brings its own. */
  readonly embedder?: Embedder;
}

/** A {@link Predictor} whose hold on the engine can be given up before it is collected. */
export interface EnsemblePredictor extends Predictor {
  /** About its plugins. */
  readonly warnings: Warning[];
  /** With `quick`, networks run on the engine if that can block, and their last bits may depend on it. */
  estimate(table: Table, wanted: { readonly spread: boolean; readonly quick?: boolean }): Estimate;
  dispose(): void;
}

type PartPredictor = Omit<EnsemblePredictor, "warnings" | "dispose"> & { dispose?(): void };

export function openEnsemble(ensemble: Ensemble, schema: Schema, options: LoadOptions): EnsemblePredictor {
  const known = [
    ...objectives,
    ...adaqrObjectives,
    ...backbones,
    servedTrees,
    servedLinear,
    ...(options.plugins ?? []),
  ];
  const { engine, checkpoint } = options;
  const { textModel } = schema;
  const parts = partsOf(ensemble);
  const isPretrained = (spec?: PluginSpec): boolean => spec?.checkpoint !== undefined;
  if (checkpoint && !parts.some(({ estimator }) => isPretrained(estimator))) {
    throw new UsageError("This model is no foundation model, so it takes no checkpoint.", {
      code: "bad_option",
    });
  }
  const predictors = parts.map(({ estimator: spec, ...stored }): PartPredictor => {
    if (!spec) return openNetworks(stored, schema, known, engine);
    const estimator = rebuild<EstimatorMethods>(
      known,
      "estimator",
      checkpoint && isPretrained(spec) ? ({ ...spec, checkpoint } as PluginSpec) : spec,
    );
    return checked(() => estimator.restore(stored, { engine: engine ?? referenceEngine(), schema }));
  });
  const blended = (estimates: Estimate[]): Estimate =>
    blendEstimates(
      estimates,
      parts.map(({ share }) => share),
      !!ensemble.nonNegative,
    );
  return {
    warnings: changedPlugins(ensemble.plugins ?? [], known),
    estimate(table, wanted) {
      if (textModel) {
        const message = `This model embeds its text with ${textModel.name}, which cannot block. Use predictAsync.`;
        throw new UsageError(message, { code: "needs_async" });
      }
      return blended(predictors.map((predictor) => predictor.estimate(table, wanted)));
    },
    async estimateAsync(rows, wanted) {
      const table = textModel ? await withEmbeddings(rows, textModel, options.embedder) : rows;
      // The engine's threads run the networks while this one walks the trees. Estimators may be large, so take turns.
      let turn: Promise<unknown> = Promise.resolve();
      const estimates = predictors.map((predictor, i) => {
        if (!parts[i].estimator) return predictor.estimateAsync(table, wanted);
        const estimate = turn.then(() => predictor.estimateAsync(table, wanted));
        turn = estimate;
        return estimate;
      });
      // After a failure too, nothing is left running.
      await Promise.allSettled(estimates);
      return blended(await Promise.all(estimates));
    },
    dispose() {
      for (const predictor of predictors) predictor.dispose?.();
    },
  };
}

/** Blocking calls run in plain TypeScript, and the others on the engine. */
function openNetworks(
  stored: Stored,
  schema: Schema,
  plugins: readonly HasDefinition[],
  engine?: Engine,
): PartPredictor {
  const networks = checked(() => restoreNetworks(stored, plugins));
  const layouts = networks.encoders.map((encoder) => checkEncoder(encoder, schema));
  const plain = networkPredictor(networks, referenceEngine({ frozen: true }));
  checked(() => plain.prepare(layouts));
  if (!engine) return plain;
  const fast = networkPredictor(networks, engine);
  const blocks = hasKernels(engine);
  return {
    ...fast,
    estimate: (table, wanted) => (wanted.quick && blocks ? fast : plain).estimate(table, wanted),
  };
}
