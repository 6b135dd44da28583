/** Boosted trees, each forest as one `TreeEnsembleRegressor`. */
import type { Stored } from "@quantab/core";
import { type Forest, LAST_CODE, LEAST_ROOT, readTrees } from "@quantab/trees/internal";
import type { Cells } from "./cells.js";
import { type Estimated, fromScore, probabilitiesOf } from "./estimates.js";
import { type Encoded, encode } from "./features.js";
import { checkKeys } from "./refusals.js";
import { concat, constant, integers, type Value } from "./value.js";

/** Rows go left if the operator's input is at most `threshold` in `column`. */
interface Fork {
  readonly leaf: number;
  readonly column: number;
  readonly threshold: number;
  readonly gapsLeft: number;
}

export function estimateTrees(stored: Stored, cells: Cells): Estimated {
  const trees = readTrees(stored);
  checkKeys("forest", trees, ["encoder", "forest", "classes", "target", "factor", "spread"]);
  const { forest, classes, target, factor, spread } = trees;
  const encoded = encode(cells, trees.encoder);
  const scores = scoresOf(forest, encoded);
  if (classes > 0) return { values: probabilitiesOf(scores, classes) };
  const values = fromScore(scores, target, factor);
  if (!spread) return { values };

  checkKeys("forest", spread, ["forest", "quantiles"]);
  const numeric = concat([scores.to("float"), encoded.numeric]);
  const root = scoresOf(spread.forest, { ...encoded, numeric, numericCount: encoded.numericCount + 1 }).max(
    LEAST_ROOT,
  );
  return { values, offsets: fromScore(root.mul(root).mul(spread.quantiles).add(scores), target).sub(values) };
}

/**
 * [N, outputs]. Numbers are rounded to float32 before they meet the thresholds, as they are in `predict`. Then they are
 * widened again, since the operator adds its leaves in the type of its input.
 */
function scoresOf(forest: Forest, encoded: Encoded): Value {
  checkKeys("forest", forest, ["start", "sizes", "forks", "values"]);
  const { start, sizes, values } = forest;
  const outputs = start.length;
  if (forest.forks.length === 0) {
    return encoded.zeros.add(
      Array.from(start, (first, k) =>
        values.reduce((total, value, i) => (i % outputs === k ? total + value : total), first),
      ),
    );
  }
  const { forks, columns } = numericForks(forest, encoded);
  const nodes: { tree: number; node: number; fork?: Fork; left: number }[] = [];
  const leaves: { tree: number; node: number }[] = [];
  let done = 0;
  sizes.forEach((size, tree) => {
    // Fork i turns a leaf into a branch, with the nodes 2i + 1 and 2i + 2 below it.
    const own = Array.from({ length: 2 * size + 1 }, (_, node): (typeof nodes)[number] => ({
      tree,
      node,
      left: 0,
    }));
    const ends = [0];
    for (const [i, fork] of forks.slice(done, done + size).entries()) {
      Object.assign(own[ends[fork.leaf]], { fork, left: 2 * i + 1 });
      [ends[fork.leaf], ends[i + 1]] = [2 * i + 1, 2 * i + 2];
    }
    done += size;
    nodes.push(...own);
    leaves.push(...ends.map((node) => own[node]));
  });
  const ofValues = (read: (leaf: (typeof leaves)[number], output: number) => number): number[] =>
    Array.from(values, (_, i) => read(leaves[Math.floor(i / outputs)], i % outputs));
  const attributes = {
    n_targets: outputs,
    base_values_as_tensor: { type: "double", shape: [outputs], data: start },
    nodes_treeids: nodes.map(({ tree }) => tree),
    nodes_nodeids: nodes.map(({ node }) => node),
    nodes_modes: nodes.map(({ fork }) => (fork ? "BRANCH_LEQ" : "LEAF")),
    nodes_featureids: nodes.map(({ fork }) => fork?.column ?? 0),
    nodes_values: Float32Array.from(nodes, ({ fork }) => fork?.threshold ?? 0),
    nodes_missing_value_tracks_true: nodes.map(({ fork }) => fork?.gapsLeft ?? 0),
    nodes_truenodeids: nodes.map(({ left }) => left),
    nodes_falsenodeids: nodes.map(({ left }) => left && left + 1),
    target_treeids: ofValues(({ tree }) => tree),
    target_nodeids: ofValues(({ node }) => node),
    target_ids: ofValues((_, output) => output),
    target_weights: Float32Array.from(values),
  };
  return columns.apply("ai.onnx.ml.TreeEnsembleRegressor", [], attributes, "float").to("double");
}

/** The operator cannot ask whether a code is in a set. So each set that a fork uses becomes a column, with 0 for its codes. */
function numericForks(
  { forks: packed }: Forest,
  { numeric, categorical, numericCount, cardinalities }: Encoded,
): { forks: Fork[]; columns: Value } {
  const thresholds = new Float32Array(packed.buffer, packed.byteOffset, packed.length);
  const columnOf = (fork: number): number => packed[2 * fork] >>> 13;
  const all = Array.from({ length: packed.length / 2 }, (_, fork) => fork);
  // For each category, the column of each set.
  const sets = cardinalities.map(() => new Map<number, number>());
  for (const fork of all) sets[columnOf(fork) - numericCount]?.set(packed[2 * fork + 1], 0);
  let width = numericCount;
  const added = sets.flatMap((own, category) => {
    const masks = [...own.keys()];
    for (const mask of masks) own.set(mask, width++);
    const codes = Array.from({ length: Math.min(cardinalities[category], LAST_CODE) + 1 }, (_, code) => code);
    const table = codes.flatMap((code) => masks.map((mask) => 1 - ((mask >> code) & 1)));
    const given = categorical.gather(integers(category), 1).min(LAST_CODE);
    return own.size > 0
      ? constant(table, "uint8", [codes.length, own.size]).gather(given, 0).to("double")
      : [];
  });
  const forks = all.map((fork): Fork => {
    const [place, set] = [packed[2 * fork], sets[columnOf(fork) - numericCount]?.get(packed[2 * fork + 1])];
    const threshold = set === undefined ? thresholds[2 * fork + 1] : 0.5;
    return { leaf: place & 4095, gapsLeft: (place >> 12) & 1, column: set ?? columnOf(fork), threshold };
  });
  return { forks, columns: concat([numeric.to("double"), ...added]) };
}
