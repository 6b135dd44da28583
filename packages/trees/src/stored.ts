/** A fitted model, to and from what a file holds. */
import { type HostTensors, type Json, KNOT_LEVELS, type Stored } from "@quantab/core";
import type { TargetScale } from "@quantab/preprocessing/internal";
import * as z from "zod/mini";
import { damagedTrees, type Forest } from "./forest.js";
import { loosenForks, type TightForks } from "./tight-forks.js";

export interface Trees {
  readonly encoder: Stored;
  readonly forest: Forest;
  /** 0 for a number. */
  readonly classes: number;
  readonly target: TargetScale;
  /** What turns the exponential of a mean logarithm into a mean. */
  readonly factor: number;
  /** A row's knots lie at its score plus its spread times each of `quantiles`. */
  readonly spread?: { readonly forest: Forest; readonly quantiles: readonly number[] };
}

/** A stored forest has its forks as they are, or tightened. */
type StoredForest = Forest | (Omit<Forest, "forks"> & TightForks);

export function storeTrees(
  { encoder, forest, classes, target, factor, spread }: Trees,
  formOf = (own: Forest): StoredForest => own,
): Stored {
  const ofForest = (folder: string, own: Forest) =>
    Object.entries(formOf(own)).map(([name, data]) => [`${folder}/${name}`, { shape: [data.length], data }]);
  const state = {
    rounds: forest.sizes.length,
    classes,
    target: { ...target },
    factor,
    encoder: encoder.state,
  };
  return {
    state: spread ? { ...state, quantiles: spread.quantiles } : state,
    tensors: Object.fromEntries([
      ...Object.entries(encoder.tensors).map(([name, tensor]) => [`encoder/${name}`, tensor]),
      ...ofForest("forest", forest),
      ...(spread ? ofForest("spread", spread.forest) : []),
    ]),
  };
}

/** Checks all but the encoder and the forests' contents. */
export function readTrees({ state, tensors }: Stored): Trees {
  const positive = z.number().check(z.positive());
  const parsed = z
    .strictObject({
      rounds: z.int(),
      classes: z.int().check(z.nonnegative()),
      target: z.strictObject({ offset: z.number(), scale: positive, shift: z.optional(positive) }),
      factor: positive,
      encoder: z.unknown(),
      quantiles: z.optional(z.array(z.number()).check(z.length(KNOT_LEVELS.length))),
    })
    .safeParse(state);
  if (!parsed.success) throw damagedTrees(parsed.error);
  const { rounds, classes, target, factor, encoder, quantiles } = parsed.data;
  const forest = readForest(inside("forest", tensors), classes > 2 ? classes : 1);
  if (forest.sizes.length !== rounds || quantiles?.some((value, k) => value < quantiles[k - 1]))
    throw damagedTrees();
  return {
    ...{ forest, classes, target, factor },
    encoder: { state: encoder as Json, tensors: inside("encoder", tensors) },
    spread: quantiles && { forest: readForest(inside("spread", tensors), 1), quantiles },
  };
}

function readForest(tensors: HostTensors, outputs: number): Forest {
  const take = <Values>(name: string, Type: new (length: number) => Values): Values => {
    // By name, since the arrays may come from another realm.
    if (tensors[name]?.data.constructor.name !== Type.name) throw damagedTrees();
    return tensors[name].data as Values;
  };
  const whole = (name: string): Int32Array => take(name, Int32Array);
  const start = take("start", Float64Array);
  if (start.length !== outputs) throw damagedTrees();
  const forks = tensors.forks
    ? whole("forks")
    : loosenForks({
        skips: whole("skips"),
        moves: whole("moves"),
        columns: whole("columns"),
        rules: whole("rules"),
      });
  return { start, sizes: whole("sizes"), forks, values: take("values", Float32Array) };
}

function inside(folder: string, tensors: HostTensors): HostTensors {
  const own = Object.entries(tensors).filter(([name]) => name.startsWith(`${folder}/`));
  return Object.fromEntries(own.map(([name, tensor]) => [name.slice(folder.length + 1), tensor]));
}
