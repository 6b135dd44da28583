/** A category of any size as a few inputs: codes for its frequent levels, a target mean, and a count. */
import { createGenerator, deviation, standardScaling } from "@quantab/core";
import { type Feature, smoothClip } from "./features.js";
import { countSlots, type TextColumn } from "./levels.js";

/** With more levels than this, a network learns faster from their target means than from their codes alone. */
const FEW_LEVELS = 8;
const FOLDS = 5;
/** Each level's share of so many classes, the most frequent, is an input. */
const MOST_CLASSES = 12;

type Lookup = Pick<Feature, "table" | "inTraining">;

/** The features of one category. A gap is a level like any other. */
export function categoryFeatures(
  source: TextColumn,
  column: number,
  targets: Float64Array,
  maxLevels: number,
  classes: number,
): Feature[] {
  const counts = countSlots(source);
  const present = [...counts.keys()].filter((slot) => counts[slot] > 0);
  if (present.length < 2) return [];
  const kept = present.toSorted((a, b) => counts[b] - counts[a]).slice(0, maxLevels);
  const crowded = present.length > maxLevels;
  // The rest share the code after the last. It is a level if training has any, and otherwise means "unseen".
  const codes = new Int32Array(counts.length).fill(kept.length);
  for (const [code, slot] of kept.sort((a, b) => a - b).entries()) codes[slot] = code;

  const numbers: Lookup[] = [];
  if (present.length > FEW_LEVELS)
    for (const own of quantitiesOf(targets, classes)) numbers.push(targetMeans(source.codes, counts, own));
  if (crowded) numbers.push(logCounts(source.codes, counts));
  return [
    { rule: "lookup", column, table: codes, cardinality: kept.length + Number(crowded) },
    ...numbers.map((lookup): Feature => ({ rule: "lookup", column, cardinality: 0, ...lookup })),
  ];
}

/** The target itself, or for each frequent class whether a row is of it. Of two classes, one tells all. */
function* quantitiesOf(targets: Float64Array, classes: number): Generator<Float64Array> {
  if (classes === 0) return yield targets;
  const counts = new Int32Array(classes);
  for (const label of targets) counts[label]++;
  const frequent = [...counts.keys()]
    .filter((label) => counts[label] > 0)
    .sort((a, b) => counts[b] - counts[a]);
  for (const label of frequent.slice(0, frequent.length > 2 ? MOST_CLASSES : frequent.length - 1))
    yield targets.map((target) => Number(target === label));
}

/**
 * Each level's mean of the standardised target, shrunk towards 0 (Micci-Barreca, 2001): Σy / (n + m).
 * A training row gets the mean of the other folds, since one that included its own target would be trusted too much.
 */
function targetMeans(codes: Int32Array, counts: Int32Array, targets: Float64Array): Lookup {
  const { offset, scale } = standardScaling(targets);
  const generator = createGenerator("target means");
  // Each row's cell in a table of [slots, folds].
  const cells = codes.map((code) => (code + 1) * FOLDS + generator.integer(FOLDS));
  const sums = new Float64Array(counts.length);
  const [foldSums, foldCounts] = [0, 0].map(() => new Float64Array(counts.length * FOLDS));
  cells.forEach((cell, row) => {
    const target = (targets[row] - offset) / scale;
    sums[codes[row] + 1] += target;
    foldSums[cell] += target;
    foldCounts[cell]++;
  });
  const prior = priorRows(sums, counts, codes.length);
  const outOfFold = new Float64Array(codes.length).map((_, row) => {
    const [slot, cell] = [codes[row] + 1, cells[row]];
    return (sums[slot] - foldSums[cell]) / (counts[slot] - foldCounts[cell] + prior);
  });
  // The floor keeps means that are all noise, or all rounding error, from being blown up.
  const spread = Math.max(deviation(outOfFold), 0.1);
  return {
    table: sums.map((sum, slot) => smoothClip(sum / (counts[slot] + prior) / spread)),
    inTraining: outOfFold.map((value) => smoothClip(value / spread)),
  };
}

/** m, the variance within levels over the variance between them, by one-way analysis of variance; from 1 to 50. */
function priorRows(sums: Float64Array, counts: Int32Array, rows: number): number {
  let [levels, explained, squares] = [0, 0, 0];
  counts.forEach((count, slot) => {
    if (count === 0) return;
    levels++;
    explained += sums[slot] ** 2 / count;
    squares += count ** 2;
  });
  // The targets are standardised, so their sum of squares is the number of rows.
  const within = (rows - explained) / (rows - levels);
  const between = (explained - (levels - 1) * within) / (rows - squares / rows);
  return between > 0 && rows > levels ? Math.min(Math.max(within / between, 1), 50) : 50;
}

/** log(1 + the number of other rows with the level), standardised. To a training row, a level of one is unseen. */
function logCounts(codes: Int32Array, counts: Int32Array): Lookup {
  const others = new Float64Array(codes.length).map((_, row) => Math.log(counts[codes[row] + 1]));
  const { offset, scale } = standardScaling(others);
  const standardise = (value: number): number => smoothClip((value - offset) / Math.max(scale, 0.5));
  return {
    table: Float64Array.from(counts, (count) => standardise(Math.log1p(count))),
    inTraining: others.map(standardise),
  };
}
