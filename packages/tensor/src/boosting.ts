/** The contract of a kernel that grows gradient-boosted trees. Every kernel grows the same, bit for bit. */

/** How trees are grown. Those without a comment are the options of `@quantab/trees` by the same name. */
export interface BoostingSettings {
  readonly loss: "squared" | "quantile" | "logistic" | "softmax";
  /** The search for splits sees the outputs summed into this many channels: at most 8, and at most the outputs. */
  readonly channels: number;
  /** From 0 to 2³¹ − 1. */
  readonly seed: number;
  /** How many columns each tree draws. */
  readonly treeColumns: number;
  /** How many of those each search for a split draws. */
  readonly nodeColumns: number;
  /** Whether all leaves of a level take one split, in place of the best leaf taking its own. */
  readonly symmetric: boolean;
  /** Whether each column offers a random threshold, in place of its best. */
  readonly randomThresholds: boolean;
  readonly level: number;
  readonly lr: number;
  readonly leaves: number;
  readonly depth: number;
  readonly leafRows: number;
  readonly leafHessian: number;
  readonly l2: number;
  readonly jitter: number;
  readonly pathSmoothing: number;
  readonly categoryRows: number;
  readonly categorySmoothing: number;
  readonly rowShare: number;
}

/** Binned rows: those to learn from, and then those to be judged on. */
export interface BoostingProblem extends BoostingSettings {
  /** How many are learnt from. */
  readonly rows: number;
  /** [all rows, columns]. A number's bins rise from 1, and 0 is a gap. A category's are its codes. */
  readonly cells: Uint8Array;
  /** How many each column has: at most 256, or 32 for a category. */
  readonly bins: readonly number[];
  /** How many of the columns, at the end, are categories. */
  readonly categories: number;
  /** For each number: 1 if a score may only rise with it, −1 if it may only fall, or 0. Not with softmax. */
  readonly directions?: readonly number[];
  /** Numbers, or class positions. */
  readonly targets: Float64Array;
  /** For all rows. */
  readonly weights: Float64Array;
  /** [outputs], every row's scores before the first tree. Only softmax has more than one. */
  readonly start: Float64Array;
}

/** Trees, end to end. Each begins as leaf 0; its fork i keeps the left side of a leaf, and makes the right leaf i + 1. */
export interface GrownTrees {
  /** How many forks each has. */
  readonly sizes: Int32Array;
  /**
   * [forks, 4]: the leaf; the column; the last bin that goes left, or a bit for each code that does; and 1 if
   * gaps go left.
   */
  readonly forks: Int32Array;
  /** [leaves, outputs] */
  readonly values: Float32Array;
  /** After each tree, the weighted mean loss of the rows to be judged on, or 0. Its last bits may differ by kernel. */
  readonly losses: Float64Array;
}

/** A fit in progress. */
export interface Booster {
  /** Adds trees. Await one call before the next. Neither the rounds in a call nor the threads change a result. */
  grow(rounds: number, threads?: number): Promise<GrownTrees>;
  /** Frees its memory. */
  dispose(): void;
}
