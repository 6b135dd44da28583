/** Column importance from a small boosted forest, which also sees effects that are not monotone. */
import { countBelow, mean } from "@quantab/core";

const TREES = 50;
const DEPTH = 3;
const BINS = 16;
const SHRINKAGE = 0.3;
const FEWEST_LEAF_ROWS = 5;

interface Cut {
  readonly gain: number;
  readonly column: number;
  /** The last bin on the left. */
  readonly bin: number;
}

/** The fall in squared error that each column's splits bring. With classes, the trees take their indicators in turn. */
export function treeGains(
  columns: readonly Float64Array[],
  targets: Float64Array,
  classes: number,
): Float64Array {
  const binned = columns.map((values) => {
    const sorted = values.toSorted();
    return Uint8Array.from(values, (value) => (BINS * countBelow(sorted, value)) / values.length);
  });
  const outputs = classes > 0 ? [...new Set(targets)].slice(0, TREES) : [undefined];
  const residuals = outputs.map((label) => {
    const wanted = label === undefined ? targets : targets.map((target) => Number(target === label));
    const centre = mean(wanted);
    return wanted.map((value) => value - centre);
  });
  const gains = new Float64Array(columns.length);

  function grow(residual: Float64Array, rows: Int32Array, depth: number): void {
    const own = Float64Array.from(rows, (row) => residual[row]);
    const cut = depth < DEPTH ? bestCut(binned, rows, own) : undefined;
    if (!cut) {
      const step = SHRINKAGE * mean(own);
      for (const row of rows) residual[row] -= step;
      return;
    }
    gains[cut.column] += cut.gain;
    for (const left of [true, false]) {
      grow(
        residual,
        rows.filter((row) => binned[cut.column][row] <= cut.bin === left),
        depth + 1,
      );
    }
  }

  const all = Int32Array.from(targets.keys());
  for (let tree = 0; tree < TREES; tree++) grow(residuals[tree % residuals.length], all, 0);
  return gains;
}

/** `residuals` are those of `rows`, in their order. */
function bestCut(binned: readonly Uint8Array[], rows: Int32Array, residuals: Float64Array): Cut | undefined {
  const [sums, counts] = [new Float64Array(BINS), new Int32Array(BINS)];
  const [size, total] = [rows.length, mean(residuals) * rows.length];
  let best: Cut | undefined;
  for (let column = 0; column < binned.length; column++) {
    const bins = binned[column];
    sums.fill(0);
    counts.fill(0);
    for (let i = 0; i < size; i++) {
      sums[bins[rows[i]]] += residuals[i];
      counts[bins[rows[i]]]++;
    }
    for (let bin = 0, sum = 0, count = 0; bin < BINS - 1; bin++) {
      sum += sums[bin];
      count += counts[bin];
      if (Math.min(count, size - count) < FEWEST_LEAF_ROWS) continue;
      const gain = (sum * sum) / count + (total - sum) ** 2 / (size - count) - (total * total) / size;
      if (gain > (best?.gain ?? 0)) best = { gain, column, bin };
    }
  }
  return best;
}
