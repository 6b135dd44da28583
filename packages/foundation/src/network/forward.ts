/** A whole network as one expression, which can be differentiated, and measured without being run. */
import { concat, full, recompute, type Shape, type Tensor } from "@quantab/tensor";
import { sizeOf } from "@quantab/tensor/internal";
import type { Memory } from "./block.js";
import { scopeOf, type Tracer } from "./layers.js";
import type { Network, Stage } from "./stages.js";

function stagesOf(network: Network): Stage[] {
  return [...network.columns, ...network.rows, ...network.learner];
}

/**
 * The outputs [m, outputs] for cells [n + m, F, channels], whose first n rows are the context and have
 * `labels` [n]. With `saveMemory`, each stage is computed again in the backward pass, so the tracer must
 * give the same tensor whenever it is asked for the same weight.
 */
export function forward(
  network: Network,
  tracer: Tracer,
  cells: Tensor,
  labels: Tensor,
  { saveMemory = false } = {},
): Tensor {
  const stages = stagesOf(network);
  const lastToRemember = stages.findLastIndex((stage) => stage.remember);
  const queryCount = cells.length(0) - labels.length(0);
  const outputs = stages.reduce((rows, stage, position) => {
    const scope = scopeOf(tracer, stage.module);
    const step = (x: Tensor): Tensor => {
      const context = x.slice(0, 0, -queryCount);
      const memory = stage.remember?.(scope, context, labels) as Memory;
      const queries = stage.apply(scope, x.slice(0, -queryCount), {
        memory: stage.forQueries?.(memory) ?? memory,
      });
      if (position >= lastToRemember) return queries;
      return concat([stage.apply(scope, context, { memory, labels }), queries], 0);
    };
    return saveMemory ? recompute([rows], step) : step(rows);
  }, cells);
  return outputs.at(1, 0);
}

/** Calls `visit` with the name and shape of each weight that the network reads, in the order of their use. */
export function visitWeights(network: Network, visit: (name: string, shape: Shape) => void): void {
  const seen = new Set<string>();
  const weight = (name: string, shape: Shape): Tensor => {
    if (!seen.has(name)) visit(name, shape);
    seen.add(name);
    return full(shape, 0);
  };
  forward(network, { weight }, full([2, 1, network.channels], 0), full([1], 0));
}

/** Counts of floats for one view of a context. */
export interface Footprint {
  /** In all the memories that queries read. */
  readonly cache: number;
  /** In the context's rows, at the stage where they are widest. */
  readonly widest: number;
  /** In the largest single token of all the context's rows, which `remember` takes whole. */
  readonly token: number;
}

export function footprint(network: Network, rows: number, columns: number): Footprint {
  const scope = scopeOf({ weight: (_, shape) => full(shape, 0) });
  const labels = full([rows], 0);
  let context = full([rows, columns, network.channels], 0);
  let [cache, widest, token] = [0, 0, 0];
  for (const stage of stagesOf(network)) {
    widest = Math.max(widest, sizeOf(context.shape));
    const memory = stage.remember?.(scope, context, labels) as Memory;
    if (memory) {
      const { keys, values } = stage.forQueries?.(memory) ?? memory;
      cache += sizeOf(keys.shape) + sizeOf(values.shape);
      token = Math.max(token, rows * context.length(-1));
    }
    context = stage.apply(scope, context, { memory, labels });
  }
  return { cache, widest, token };
}
