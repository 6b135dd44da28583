import { adaqrObjectives } from "@quantab/adaqr";
import { backbones } from "@quantab/backbones";
import { type EstimatorMethods, type HasDefinition, type Predictor, UsageError } from "@quantab/core";
import { traceForward } from "@quantab/core/internal";
import { objectives } from "@quantab/objectives";
import { checkEncoder } from "@quantab/preprocessing";
import { type Engine, referenceEngine } from "@quantab/tensor/internal";
import { rebuild, restoreEnsemble } from "./ensemble.js";
import { type Contents, checked, readModel } from "./file.js";
import { createModel, type Model } from "./model.js";
import { ensemblePredictor } from "./predictor.js";

/** How a model is opened. */
export interface LoadOptions {
  /** Plugins that the model was fitted with, beyond the built-in objectives and trained backbones. */
  readonly plugins?: readonly HasDefinition[];
  /**
   * Where the asynchronous methods run; by default, in plain TypeScript. A trained model's synchronous methods
   * always run in plain TypeScript, so they give the same bits wherever it was fitted or loaded.
   */
  readonly engine?: Engine;
  /** For a foundation model: its checkpoint, if that has moved. */
  readonly checkpoint?: string;
}

/**
 * Opens a model file. It needs no native code, and runs nothing from the file.
 *
 * @example const model = loadModel(await readFile("price.quantab"));
 */
export function loadModel(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): Model {
  if (ArrayBuffer.isView(bytes)) return openModel(readModel(bytes), options);
  if (bytes instanceof ArrayBuffer) return openModel(readModel(new Uint8Array(bytes)), options);
  const message =
    "loadModel takes a model file's bytes. Read the file first, as in loadModel(await readFile(path)).";
  throw new UsageError(message, { code: "not_bytes" });
}

export function openModel(contents: Contents, options: LoadOptions): Model {
  return createModel(contents, ...openPredictors(contents, options));
}

/** The predictors of the synchronous and the asynchronous methods. */
export function openPredictors(
  contents: Contents,
  { plugins = [], engine, checkpoint }: LoadOptions,
): [Predictor, Predictor] {
  const known = [...objectives, ...adaqrObjectives, ...backbones, ...plugins];
  if (contents.estimator) {
    const spec = { ...contents.estimator, ...(checkpoint && { checkpoint }) };
    const estimator = rebuild<EstimatorMethods>(known, "estimator", spec);
    const predictor = checked(() => estimator.restore(contents, { engine: engine ?? referenceEngine() }));
    return [predictor, predictor];
  }
  if (checkpoint) {
    throw new UsageError("This model is no foundation model, so it takes no checkpoint.", {
      code: "bad_option",
    });
  }
  const ensemble = checked(() => restoreEnsemble(contents, known));
  const layouts = ensemble.encoders.map((encoder) => checkEncoder(encoder, contents.schema));
  // Tracing computes nothing, and finds weights that do not fit their network now rather than at a request.
  for (const { network, weights, encoder } of ensemble.members) {
    checked(() => traceForward(network, weights, layouts[encoder], 1));
  }
  const plain: Predictor = ensemblePredictor(ensemble, referenceEngine());
  return [plain, engine ? ensemblePredictor(ensemble, engine) : plain];
}
