/** From inputs to a forest: bins, rounds, and when to stop. */
import { type FitContext, type Inputs, UsageError } from "@quantab/core";
import { concatenate, weightedMean } from "@quantab/core/internal";
import type { BoostingProblem, BoostingSettings, GrownTrees } from "@quantab/tensor/internal";
import { binInputs } from "./bins.js";
import { ABOVE_ALL, type Forest, MOST_COLUMNS, placeOf } from "./forest.js";
import type { TreeOptions } from "./options.js";
import { createPlainBooster } from "./plain/booster.js";

/** Rows as trees learn from them. */
export interface Examples {
  readonly inputs: Inputs;
  /** Of about unit size, or class positions. */
  readonly targets: Float64Array;
  readonly weights?: Float64Array;
}

export interface BoostContext extends Pick<FitContext, "classes" | "engine" | "threads" | "signal"> {
  /** From 0 to 2³¹ − 1. */
  readonly seed: number;
  /** Told the trees so far, and their lowest validation loss. */
  onRounds?(rounds: number, loss: number): void;
}

/** Why no more trees were grown. */
export type Ending = "rounds" | "patience" | "size" | "signal";

/** With more classes than this, the search for splits sees a sketch of them. */
const MOST_CHANNELS = 8;
/** A tree draws fewer columns where the histograms of all its leaves would take more than this. */
const HISTOGRAM_BYTES = 2 ** 28;
/** Rounds are asked for in batches of about this long, between which the signal is heeded. */
const BATCH_MS = 150;

/** Without validation rows, `patience` must be 0. */
export async function boost(
  train: Examples,
  validation: Examples | undefined,
  options: TreeOptions,
  context: BoostContext,
): Promise<{ forest: Forest; ending: Ending }> {
  const { threads, signal } = context;
  const { booster, start, edges } = await begin(train, validation, options, context);
  const patience = options.patience || Infinity;
  const batches: GrownTrees[] = [];
  let [rounds, kept, lowest, numbers, batch] = [0, 0, Infinity, 0, 1];
  let ending: Ending | undefined;
  try {
    while (!ending) {
      const began = performance.now();
      const wanted = Math.min(batch, options.rounds - rounds, kept + patience - rounds);
      const grown = await booster.grow(wanted, threads);
      batches.push(grown);
      // Tree by tree, so that the batches' sizes decide nothing.
      for (let i = 0; i < wanted && !ending; i++) {
        rounds++;
        if (grown.losses[i] < lowest || patience === Infinity) [kept, lowest] = [rounds, grown.losses[i]];
        numbers += 2 * grown.sizes[i] + 1 + (grown.sizes[i] + 1) * start.length;
        if (rounds - kept >= patience) ending = "patience";
        else if (rounds === options.rounds) ending = "rounds";
        else if (numbers >= options.maxNumbers) ending = "size";
      }
      context.onRounds?.(rounds, lowest);
      if (signal?.aborted) ending ??= "signal";
      batch = Math.ceil(wanted * Math.min(BATCH_MS / (performance.now() - began), 8));
    }
  } finally {
    booster.dispose();
  }
  return { forest: plant(batches, kept, start, edges), ending };
}

/** A function of its own, so that the binned rows can be collected once the kernel has its copy. */
async function begin(
  train: Examples,
  validation: Examples | undefined,
  options: TreeOptions,
  context: BoostContext,
) {
  const parts = validation ? [train, validation] : [train];
  const { cells, bins, edges } = await binInputs(
    parts.map(({ inputs }) => inputs),
    options.bins,
  );
  if (bins.length > MOST_COLUMNS)
    throw new UsageError(`Trees take up to ${MOST_COLUMNS} inputs, not ${bins.length}.`, {
      code: "too_wide",
    });
  const settings = settingsOf(options, bins, context);
  const start = startOf(train, settings, context.classes);
  const problem: BoostingProblem = {
    ...{ ...settings, cells, bins, start },
    rows: train.targets.length,
    categories: bins.length - edges.length,
    directions: train.inputs.directions,
    targets: concatenate(parts.map(({ targets }) => targets)),
    weights: concatenate(parts.map(relativeWeights)),
  };
  return { booster: context.engine.createBooster?.(problem) ?? createPlainBooster(problem), start, edges };
}

function settingsOf(options: TreeOptions, bins: number[], { classes, seed }: BoostContext): BoostingSettings {
  const { leaves, depth, columnShare, nodeShare } = options;
  const channels = classes > 2 ? Math.min(classes, MOST_CHANNELS) : 1;
  const symmetric = options.growth === "symmetric";
  const shareOf = (count: number, share: number): number =>
    Math.min(count, Math.max(1, Math.round(share * count)));
  const bytes = 16 * channels * leaves * bins.reduce((total, count) => total + count, 0);
  const treeColumns = shareOf(bins.length, Math.min(columnShare, HISTOGRAM_BYTES / bytes));
  return {
    ...{ ...options, seed, channels, symmetric, treeColumns },
    loss: classes > 2 ? "softmax" : classes > 0 ? "logistic" : options.loss,
    depth: symmetric ? Math.min(depth, 31 - Math.clz32(leaves)) : depth,
    nodeColumns: shareOf(treeColumns, nodeShare),
    randomThresholds: options.thresholds === "random",
  };
}

/** With a mean of 1, so that the regularisers keep their meaning. */
function relativeWeights({ targets, weights }: Examples): Float64Array {
  if (!weights) return new Float64Array(targets.length).fill(1);
  const unit = weightedMean(weights);
  return weights.map((weight) => weight / unit);
}

/** The best constant. A class that has no row counts as half of one. */
function startOf(train: Examples, { loss, level }: BoostingSettings, classes: number): Float64Array {
  const { targets } = train;
  if (loss === "squared") return Float64Array.of(weightedMean(targets, train.weights));
  const weights = relativeWeights(train);
  if (loss === "quantile") {
    let below = 0;
    const order = Int32Array.from(targets.keys()).sort((a, b) => targets[a] - targets[b]);
    const row = order.find((row) => {
      below += weights[row];
      return below >= level * targets.length;
    });
    return Float64Array.of(targets[row ?? order[order.length - 1]]);
  }
  const counts = new Float64Array(Math.max(classes, 2));
  for (let row = 0; row < targets.length; row++) counts[targets[row]] += weights[row];
  const logs = counts.map((count) => Math.log((count || 0.5) / targets.length));
  return loss === "softmax" ? logs : Float64Array.of(logs[1] - logs[0]);
}

/** The first `rounds` trees, with thresholds in place of bins. */
function plant(
  batches: readonly GrownTrees[],
  rounds: number,
  start: Float64Array,
  edges: Float32Array[],
): Forest {
  const sizes = Int32Array.from(batches.flatMap((grown) => [...grown.sizes]).slice(0, rounds));
  const count = sizes.reduce((total, size) => total + size, 0);
  const forks = new Int32Array(2 * count);
  const thresholds = new Float32Array(forks.buffer);
  const values = new Float32Array((count + rounds) * start.length);
  let [at, filled] = [0, 0];
  for (const grown of batches) {
    for (let i = 0; i < grown.forks.length && at < forks.length; i += 4, at += 2) {
      const [column, rule] = [grown.forks[i + 1], grown.forks[i + 2]];
      forks[at] = placeOf(grown.forks[i], grown.forks[i + 3], column);
      if (column < edges.length) thresholds[at + 1] = edges[column][rule - 1] ?? ABOVE_ALL;
      else forks[at + 1] = rule;
    }
    const own = grown.values.subarray(0, values.length - filled);
    values.set(own, filled);
    filled += own.length;
  }
  return { start, sizes, forks, values };
}
