/** Rounds what a preset's members have learnt, so that a model file packs it into a few bits a number. */
import { deviation, type HostTensors } from "@quantab/core";
import { roundToStep } from "@quantab/core/internal";
import { compactTrees } from "@quantab/trees/internal";
import { type Ensemble, partsOf } from "./file.js";
import { inFolder } from "./tensor-names.js";

/** The matrices of networks, the linear model's weights, and what reads text. Bin edges and biases are few, and stay. */
const ROUNDED = /^member\d+\/backbone\/.*\.weight$|^weights$|(^|\/)text(Basis\d+|Scores)$/;
/** A smaller tensor would save next to nothing. */
const LEAST_SIZE = 256;
/** At a relative error of 1: the step over its tensor's deviation, and the noise in a forest's scores. */
const COARSEST = { step: 0.3, noise: 0.03 };

/** An array that members or folds share stays one array, which is stored once, and by which work on text is cached. */
const known = new WeakMap<Float32Array, { scale: number; data: Float32Array }>();

/**
 * `relativeError` is the model's error over that of the baseline: the more exact a model is, the more digits it keeps.
 * No leaf or weight passes another or changes its sign, so a monotone member stays monotone.
 */
export function compactEnsemble(ensemble: Ensemble, relativeError: number): Ensemble {
  const scale = Math.min(relativeError, 1);
  const rounded = (tensors: HostTensors): HostTensors =>
    Object.fromEntries(
      Object.entries(tensors).map(([name, { shape, data }]) => {
        if (!ROUNDED.test(name) || data.length < LEAST_SIZE || !(data instanceof Float32Array))
          return [name, { shape, data }];
        if (known.get(data)?.scale !== scale)
          known.set(data, { scale, data: roundToStep(data, COARSEST.step * scale * deviation(data)) });
        return [name, { shape, data: known.get(data)?.data }];
      }),
    );
  const tensors = partsOf(ensemble).flatMap((part, i) => {
    const own = part.estimator?.name === "trees" ? compactTrees(part, COARSEST.noise * scale) : part;
    return inFolder(`part${i}`, rounded(part.estimator ? own.tensors : withoutInputScales(own.tensors)));
  });
  return { ...ensemble, packed: true, tensors: Object.fromEntries(tensors) };
}

/** A preset's networks are MLPs, whose input scale only multiplies the first matrix's rows. That is done here, once. */
function withoutInputScales(tensors: HostTensors): HostTensors {
  const kept = Object.entries(tensors).filter(([name]) => !name.endsWith("/backbone/scale"));
  return Object.fromEntries(
    kept.map(([name, { shape, data }]) => {
      const scale = name.endsWith("/layer0.weight") && tensors[name.replace("layer0.weight", "scale")]?.data;
      return [
        name,
        { shape, data: scale ? data.map((weight, i) => weight * scale[Math.floor(i / shape[1])]) : data },
      ];
    }),
  );
}
