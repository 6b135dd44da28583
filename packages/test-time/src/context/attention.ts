/** Finds the rows that each query attends to most, in the network's last in-context layer. */
import { type Generator, type Labelled, selectRows, type Table } from "@quantab/core";
import {
  buildCache,
  Learner,
  type Network,
  type Stage,
  swapHeads,
  type Work,
} from "@quantab/foundation/internal";
import { softmax, type Tensor } from "@quantab/tensor";
import type { Host } from "../host.js";
import { take } from "../rows.js";

/** One query's rows, and their attention weights. */
export interface Neighbours {
  readonly rows: Int32Array;
  readonly weights: Float32Array;
}

/** Queries are scored in batches of at most this many weights. */
const BATCH_WEIGHTS = 2 ** 22;

/** The network cut short, so that it gives [B, 1, n]: each head's softmax over the n context rows, averaged. */
function attentionProbe(network: Network, rows: number): Network {
  const position = network.learner.findLastIndex(({ kind }) => kind === "learner");
  const last = network.learner[position];
  const probe: Stage = {
    ...last,
    kind: "probe",
    width: 4 * rows,
    apply(scope, x, given) {
      const seen = new Map<string, Tensor>();
      const tap = (site: string, value: Tensor): Tensor =>
        seen.set(site, scope.tap(site, value)).get(site) as Tensor;
      last.apply({ ...scope, tap }, x, given);
      const { keys } = given.memory; // [1, heads, n, d]
      const queries = swapHeads(seen.get("queries") as Tensor).reshape([
        1,
        keys.length(1),
        -1,
        keys.length(-1),
      ]);
      const weights = softmax(queries.matmul(keys.transpose()).mul(keys.length(-1) ** -0.5));
      return weights.reshape([-1, x.length(0), 1, rows]).mean(0);
    },
  };
  return { ...network, learner: [...network.learner.slice(0, position), probe] };
}

/** Shares `total` out in proportion to the sizes, by largest remainder. */
export function quotasOf(sizes: readonly number[], total: number): number[] {
  const all = sizes.reduce((a, b) => a + b);
  const exact = sizes.map((size) => (total * size) / all);
  const quotas = exact.map(Math.floor);
  const spare = total - quotas.reduce((a, b) => a + b);
  const order = [...sizes.keys()].sort((a, b) => (exact[b] % 1) - (exact[a] % 1));
  for (const block of order.slice(0, spare)) quotas[block]++;
  return quotas;
}

/** Positions of the `count` largest weights. */
function largest(weights: Float32Array, count: number): number[] {
  const bar = weights.toSorted()[weights.length - count];
  const [above, level] = [[] as number[], [] as number[]];
  for (let i = 0; i < weights.length; i++) if (weights[i] >= bar) (weights[i] > bar ? above : level).push(i);
  return above.concat(level).slice(0, count);
}

/**
 * The shuffled source is cut into blocks, and each is scored as a context of its own and gives its share of the
 * `count` rows. Weights are not ranked across blocks. They are divided by the number of blocks.
 */
export function* findNeighbours(
  host: Host,
  source: Labelled,
  queries: Table,
  { count, blockRows, generator }: { count: number; blockRows: number; generator: Generator },
): Work<Neighbours[]> {
  const { family, network, runner, classes } = host;
  const order = generator.permutation(source.table.rows);
  const blocks = Array.from({ length: Math.ceil(order.length / blockRows) }, (_, block) =>
    order.slice(block * blockRows, (block + 1) * blockRows).sort(),
  );
  const found = Array.from({ length: queries.rows }, () => ({
    rows: new Int32Array(count),
    weights: new Float32Array(count),
  }));
  let filled = 0;
  for (const [position, quota] of quotasOf(
    blocks.map(({ length }) => length),
    count,
  ).entries()) {
    if (quota === 0) continue;
    const [block, context] = [blocks[position], take(source, blocks[position])];
    const learner = new Learner(family, network, context, classes);
    const [view] = learner.views(1, host.seed);
    // Classes beyond the head's share labels here. That blurs the scores, and not the predictions.
    const labels = learner.labels(view).map((label) => (classes > 0 ? label % network.classes : label));
    const cache = yield* buildCache(
      runner,
      attentionProbe(network, block.length),
      learner.cells(context.table, view),
      labels,
      0,
    );
    try {
      const batch = Math.min(2048, Math.ceil(BATCH_WEIGHTS / block.length));
      for (let first = 0; first < queries.rows; first += batch) {
        const rows = Array.from({ length: Math.min(batch, queries.rows - first) }, (_, i) => first + i);
        const all = yield* cache.answer(learner.cells(selectRows(queries, rows), view));
        for (const [i, query] of rows.entries()) {
          const weights = all.subarray(i * block.length, (i + 1) * block.length);
          for (const [rank, row] of largest(weights, quota).entries()) {
            found[query].rows[filled + rank] = block[row];
            found[query].weights[filled + rank] = weights[row] / blocks.length;
          }
        }
      }
    } finally {
      cache.release();
    }
    host.meter?.countPass();
    filled += quota;
  }
  return found;
}
