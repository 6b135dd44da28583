/** One view of the context, absorbed by the network: all that is needed to answer queries. */
import { takeRows } from "@quantab/core";
import type { Resident } from "@quantab/tensor/internal";
import { TEMPERATURE } from "../models/family.js";
import type { Network } from "../network/stages.js";
import { digitsOf, groupSizes } from "./class-tree.js";
import type { Activations, Memories, Runner, Work } from "./runner.js";
import { softmax } from "./softmax.js";

export interface Cache {
  /** For cells [m, F, channels]: [m, classes] of logits, or a regressor's [m, outputs]. */
  answer(cells: Activations): Work<Float32Array>;
  release(): void;
}

/** The learner's memories for some of the classes. If those are too many for the head, it tells groups apart. */
interface Branch {
  readonly memories: Memories;
  readonly classes: number;
  /** One for each group; none if each class has an output of its own. */
  readonly children: readonly Branch[];
}

/** `labels` are standardised targets if `classes` is 0, and otherwise hold every class at least once. */
export function* buildCache(
  runner: Runner,
  network: Network,
  cells: Activations,
  labels: Float32Array,
  classes: number,
): Work<Cache> {
  const held = new Set<Resident>();
  const release = (): void => runner.release(held);

  function* grow(rows: Activations, local: Float32Array, count: number): Work<Branch> {
    const sizes = count > network.classes ? groupSizes(count, network.classes) : [];
    const groupOf = sizes.flatMap((size, group) => new Array<number>(size).fill(group));
    const taught = sizes.length > 0 ? local.map((label) => groupOf[label]) : local;
    const { memories } = yield* runner.absorb(network.learner, rows, taught, { held, carry: false });
    const children: Branch[] = [];
    for (const [group, size] of sizes.entries()) {
      const members = [...taught.keys()].filter((row) => taught[row] === group);
      const subset = {
        shape: rows.shape.with(0, members.length),
        data: takeRows(rows.data, members, rows.shape[2]),
      };
      const first = groupOf.indexOf(group);
      children.push(
        yield* grow(
          subset,
          takeRows(local, members).map((label) => label - first),
          size,
        ),
      );
    }
    return { memories, classes: count, children };
  }

  /** Each row's probabilities over the branch's classes, multiplied down the tree. */
  function* descend(branch: Branch, rows: Activations): Work<number[][]> {
    const outputs = yield* runner.advance(network.learner, branch.memories, rows);
    const logits = firstOutputs(outputs, branch.children.length || branch.classes);
    const shares = logits.map((row) => [...softmax(row, TEMPERATURE)]);
    if (branch.children.length === 0) return shares;
    const below: number[][][] = [];
    for (const child of branch.children) below.push(yield* descend(child, rows));
    return shares.map((row, i) =>
      row.flatMap((share, group) => below[group][i].map((inner) => share * inner)),
    );
  }

  let cache: Cache | undefined;
  try {
    // With too many classes, the columns are read once for each digit of the labels, and averaged.
    const digits = digitsOf(labels, classes, network.classes);
    const columnMemories: Memories[] = [];
    const embedded = yield* meanOf(digits, function* (digit) {
      const { memories, rows } = yield* runner.absorb(network.columns, cells, digit, { held, carry: true });
      columnMemories.push(memories);
      return rows;
    });
    const pooled = yield* runner.absorb(network.rows, embedded, labels, { held, carry: true });
    const rowMemories = pooled.memories;
    const root = yield* grow(pooled.rows, labels, classes);

    cache = {
      release,
      *answer(queries) {
        const tokens = yield* meanOf(columnMemories, (memories) =>
          runner.advance(network.columns, memories, queries),
        );
        const rows = yield* runner.advance(network.rows, rowMemories, tokens);
        if (root.children.length > 0) {
          const probabilities = (yield* descend(root, rows)).flat();
          return Float32Array.from(
            probabilities,
            (probability) => TEMPERATURE * Math.log(probability + 1e-6),
          );
        }
        const outputs = yield* runner.advance(network.learner, root.memories, rows);
        return classes > 0
          ? Float32Array.from(firstOutputs(outputs, classes).flatMap((row) => [...row]))
          : outputs.data;
      },
    };
    return cache;
  } finally {
    if (!cache) release();
  }
}

function* meanOf<Item>(items: readonly Item[], rowsOf: (item: Item) => Work<Activations>): Work<Activations> {
  const average = yield* rowsOf(items[0]);
  for (let count = 2; count <= items.length; count++) {
    const { data } = yield* rowsOf(items[count - 1]);
    for (let i = 0; i < data.length; i++) average.data[i] += (data[i] - average.data[i]) / count;
  }
  return average;
}

function firstOutputs({ shape, data }: Activations, count: number): Float32Array[] {
  return Array.from({ length: shape[0] }, (_, row) => data.subarray(row * shape[2], row * shape[2] + count));
}
