/**
 * Conformal quantiles at any level, after Chernozhukov, Wüthrich and Zhu's distributional conformal prediction.
 *
 * Each row has a rising curve from a score z to the target's units. It passes through the model's own quantiles
 * at z = Φ⁻¹(level), and runs straight between and beyond them. Held-out targets are turned into scores by
 * their rows' curves, and the quantile at level p is the curve's value at the scores' own quantile. So
 * quantiles never cross, and widen with the model's spread, yet their coverage rests on the held-out rows alone.
 *
 * A model's spread can be wrong in more than size. Where it is partly noise, the curve is blended with one of
 * constant width. Where it varies too little, as after early stopping, it is raised to a power.
 *
 * @module
 */
import {
  type Estimate,
  KNOT_LEVELS,
  mean,
  normalQuantile,
  quantileOfSorted,
  type Warning,
} from "@quantab/core";
import { crps } from "./metrics.js";

/** What is learnt from the held-out rows. */
export interface Calibration {
  /** How many rows there were. */
  readonly rows: number;
  /** The weight of the model's own spread in a row's curve. */
  readonly adaptive: number;
  /** That spread is also multiplied by its ratio to `typical`, to this power. */
  readonly contrast: number;
  /** The mean distance between the model's outer knots. */
  readonly typical: number;
  /** The slope of the constant part, in the target's units. With 0, every held-out prediction was exact. */
  readonly constant: number;
  /** The rows' scores, rising. Past {@link MOST_SCORES} rows, that many of their quantiles, denser in the tails. */
  readonly scores: readonly number[];
  /** Whether results stop at zero, as the training targets did. */
  readonly nonNegative: boolean;
  /**
   * Whether the 90% interval is stretched to hold the prediction. With little noise it could lie beside it, by the
   * model's own small error. It is off where even the mean target lies outside the targets' own such interval.
   */
  readonly holdsPrediction?: boolean;
}

/** The most scores that a calibration keeps. */
export const MOST_SCORES = 401;

const KNOTS = KNOT_LEVELS.length;
/** The shares of constant width that are tried. None is 0, so that every curve rises. */
const BLENDS = [0.01, 0.1, 0.25, 0.5, 0.9];
const CONTRASTS = [0, 0.125, 0.25, 0.5, 1];
/** With fewer rows than these, choosing a blend or a contrast would be following noise. */
const ROWS_TO_CHOOSE = { blend: 100, contrast: 250 };
const CAUTIOUS_BLEND = 0.25;
/** A score with this many rows beyond it is trusted as much as its mirrored estimate. */
const MIRROR_ROWS = 6;
/** The contrast stops growing at this ratio to the typical spread, so that it cannot run away on a strange row. */
export const MOST_RATIO = 4;
/** Drift widens the scores by at most this factor. */
const MOST_STRETCH = 1.5;
/** The levels by which shapes are judged, and the most rows. */
const JUDGED = { levels: [0.05, 0.15, 0.85, 0.95], rows: 3000 };

type Shape = Pick<Calibration, "adaptive" | "contrast" | "typical" | "constant">;

const knotScores = (): Float64Array => Float64Array.from(KNOT_LEVELS, normalQuantile);
const widthOf = (knots: Float64Array, row: number): number =>
  Math.max(0, knots[(row + 1) * KNOTS - 1] - knots[row * KNOTS]);

/**
 * Whether the predictions lie far outside the model's own quantiles, as the mean does where nearly all targets are zero.
 * Stretching the quantiles about the prediction would then move them, and hardly widen them, so they keep their size.
 */
function isLopsided({ values, knots }: Estimate): boolean {
  if (!knots) return false;
  const lean = (value: number, row: number): number => Math.abs(knots[row * KNOTS + (KNOTS >> 1)] - value);
  return mean(values.map((value, row) => lean(value, row) - widthOf(knots, row))) > 0;
}

/**
 * Learns a calibration from estimates for rows that the model did not learn from.
 *
 * @param periods If the rows were predicted ahead in time: how many each period has, in their order.
 * @param offCentre Whether the estimate is meant to lie to one side of the targets, so that its tails are no mirror images.
 */
export function calibrate(
  estimate: Estimate,
  targets: Float64Array,
  nonNegative: boolean,
  periods?: readonly number[],
  offCentre = false,
): Calibration {
  const { values, knots } = estimate;
  const [z, curve] = [knotScores(), new Float64Array(KNOTS)];
  // Both parts are brought to the residuals' size, so that a blend means the same for every model.
  const size = mean(targets.map((target, row) => Math.abs(target - values[row]))) * Math.sqrt(Math.PI / 2);
  const typical = knots ? mean(values.map((_, row) => widthOf(knots, row))) : 0;
  const [sorted, centre] = [targets.toSorted(), mean(targets)];
  const holdsPrediction =
    quantileOfSorted(sorted, 0.05) <= centre && centre <= quantileOfSorted(sorted, 0.95);
  const lopsided = isLopsided(estimate);
  const shapeOf = (blend: number, contrast = 0): Shape => ({
    adaptive: blend === 1 ? 0 : lopsided ? 1 : ((1 - blend) * size * (z[KNOTS - 1] - z[0])) / typical,
    contrast,
    typical,
    constant: blend * size,
  });
  const scored = (shape: Shape, rows: Float64Array, within?: readonly number[]): Calibration => {
    const scores = rows.map((target, row) =>
      size > 0 ? interpolate(drawCurve(curve, shape, estimate, row, z), z, target) : 0,
    );
    const middle = offCentre ? quantileOfSorted(scores.toSorted(), 0.5) : 0;
    const centred = scores.map((score) => score - middle);
    const kept = thin(steady(within ? ahead(centred, within) : centred.sort())).map(
      (score) => score + middle,
    );
    return { rows: rows.length, ...shape, scores: kept, nonNegative, holdsPrediction };
  };
  if (!knots || !(size > 0 && typical > 1e-6 * size)) return scored(shapeOf(1), targets, periods);
  if (targets.length < ROWS_TO_CHOOSE.blend) return scored(shapeOf(CAUTIOUS_BLEND), targets, periods);

  // The pinball loss, in units of each row's own spread, so that quiet rows count as much as noisy ones.
  const judged = targets.subarray(0, JUDGED.rows);
  const lossOf = (shape: Shape): number => {
    const rows = { values: values.subarray(0, judged.length), knots };
    const quantiles = calibratedQuantiles(scored(shape, judged), rows, JUDGED.levels);
    const unit = (row: number): number => widthOf(knots, row) + 0.1 * typical;
    return mean(judged.map((target, row) => crps([quantiles[row]], JUDGED.levels, [target]) / unit(row)));
  };
  const contrasts = lopsided || targets.length < ROWS_TO_CHOOSE.contrast ? [0] : CONTRASTS;
  const shapes = contrasts.flatMap((contrast) => BLENDS.map((blend) => shapeOf(blend, contrast)));
  const losses = shapes.map(lossOf);
  return scored(shapes[Math.max(0, losses.indexOf(Math.min(...losses)))], targets, periods);
}

/**
 * The calibration for a model whose spread has another size, from both models' estimates for the same rows. One that
 * learnt from all rows has had none to tell it how large the errors on new ones are.
 */
export function resized(calibration: Calibration, from: Estimate, to: Estimate): Calibration {
  const [before, after] = [from, to].map(({ values, knots }) =>
    knots ? mean(values.map((_, row) => widthOf(knots, row))) : 0,
  );
  if (!(before > 0 && after > 0) || isLopsided(from)) return calibration;
  const { adaptive, typical } = calibration;
  return { ...calibration, adaptive: adaptive * (before / after), typical: typical * (after / before) };
}

/** For each row, its quantiles at `levels`, in their order. */
export function calibratedQuantiles(
  calibration: Calibration,
  estimate: Estimate,
  levels: readonly number[],
): number[][] {
  const z = knotScores();
  const scores = levels.map((level) => scoreAt(calibration, level));
  const normal = levels.map(normalQuantile);
  const floor = calibration.nonNegative ? 0 : -Infinity;
  const middle = scoreAt(calibration, 0.5);
  // For each level: −1 if it may not pass above the prediction, 1 if not below, and otherwise 0.
  const sides = levels.map((level) =>
    calibration.holdsPrediction ? Number(level >= 0.95) - Number(level <= 0.05) : 0,
  );
  const { values, gapDoubt } = estimate;
  const curve = new Float64Array(KNOTS);
  const all: number[][] = [];
  for (let row = 0; row < values.length; row++) {
    drawCurve(curve, calibration, estimate, row, z);
    const extra = gapDoubt?.[row];
    const quantiles = scores.slice();
    for (let i = 0; i < scores.length; i++) {
      let quantile = interpolate(z, curve, scores[i]);
      if (extra) {
        // What a gap hides is independent of the noise, so their distances from the median add in squares.
        const median = interpolate(z, curve, middle);
        quantile = median + Math.sign(normal[i]) * Math.hypot(quantile - median, extra * normal[i]);
      }
      quantiles[i] = Math.max(floor, sides[i] * (values[row] - quantile) > 0 ? values[row] : quantile);
    }
    all.push(quantiles);
  }
  return all;
}

/** A warning for each level that lies beyond the most extreme held-out row. */
export function unsupportedLevels({ rows }: Calibration, levels: readonly number[]): Warning[] {
  return levels.flatMap((level) => {
    const needed = Math.ceil(1 / Math.min(level, 1 - level) - 1 - 1e-6);
    const message =
      `The quantile at ${level} needs ${needed} held-out rows, and this model was calibrated on ${rows}. ` +
      "It is extrapolated, and its coverage is not assured.";
    return needed > rows ? [{ code: "few_calibration_rows", message }] : [];
  });
}

/** Fills `curve` with the row's values at the scores `z`, and returns it. */
function drawCurve(
  curve: Float64Array,
  { adaptive, contrast, typical, constant }: Shape,
  { values, knots }: Estimate,
  row: number,
  z: Float64Array,
): Float64Array {
  const value = values[row];
  if (!knots || adaptive === 0) {
    for (let k = 0; k < KNOTS; k++) curve[k] = value + constant * z[k];
    return curve;
  }
  const factor = adaptive * Math.min(widthOf(knots, row) / typical, MOST_RATIO) ** contrast;
  for (let k = 0; k < KNOTS; k++)
    curve[k] = value + factor * (knots[row * KNOTS + k] - value) + constant * z[k];
  return curve;
}

/** The broken line through (xs, ys) at x, continued straight at both ends. */
function interpolate(xs: Float64Array, ys: Float64Array, x: number): number {
  let k = 1;
  while (k < xs.length - 1 && xs[k] < x) k++;
  const run = xs[k] - xs[k - 1];
  return run > 0 ? ys[k - 1] + ((ys[k] - ys[k - 1]) * (x - xs[k - 1])) / run : ys[k];
}

/**
 * A tail of a few rows is mostly chance. So each score moves towards the conformal quantile of the absolute scores,
 * which has both tails' rows to go by, and the further the fewer rows lie beyond it.
 */
function steady(sorted: Float64Array): Float64Array {
  const sizes = sorted.map(Math.abs).sort();
  const steadied = sorted.map((score, i) => {
    const rank = 2 * i + 1 - sorted.length;
    const mirrored = rank === 0 ? 0 : Math.sign(rank) * sizes[Math.abs(rank) - 1];
    const beyond = Math.min(i + 1, sorted.length - i);
    return (beyond * score + MIRROR_ROWS * mirrored) / (beyond + MIRROR_ROWS);
  });
  return steadied.sort();
}

/**
 * The sorted scores to expect of the next period. Earlier ones say how far the model drifts, but not which way. So
 * both tails take the sizes of the worst period, stretched by how much the periods' errors leant and differed.
 */
function ahead(scores: Float64Array, periods: readonly number[]): Float64Array {
  const ends = periods.map((_, i) => periods.slice(0, i + 1).reduce((a, b) => a + b));
  const each = periods.map((rows, i) => scores.slice(ends[i] - rows, ends[i]).sort());
  const sizes = each.map((own) => own.map(Math.abs).sort());
  const typical = sizes.map((own) => Math.max(mean(own), Number.EPSILON));
  const lean = Math.max(...each.map((own, i) => Math.abs(quantileOfSorted(own, 0.5)) / typical[i]));
  const stretch = Math.min(MOST_STRETCH, 1 + lean + Math.log(Math.max(...typical) / Math.min(...typical)));
  return scores.map((_, i) => {
    const level = (2 * i + 1 - scores.length) / Math.max(1, scores.length - 1);
    const size = Math.max(...sizes.map((own) => quantileOfSorted(own, Math.abs(level))));
    return Math.sign(level) * stretch * size;
  });
}

/** Kept scores lie at evenly spaced angles, which crowds them at both ends as Chebyshev's points are. */
function thin(sorted: Float64Array): number[] {
  if (sorted.length <= MOST_SCORES) return Array.from(sorted);
  return Array.from({ length: MOST_SCORES }, (_, i) =>
    quantileOfSorted(sorted, (1 - Math.cos((Math.PI * i) / (MOST_SCORES - 1))) / 2),
  );
}

/** A new score falls below the k-th of n with probability k / (n + 1). Past the ends, the tail is Gaussian. */
function scoreAt({ rows, scores }: Calibration, level: number): number {
  const supported = Math.min(Math.max(level, 1 / (rows + 1)), rows / (rows + 1));
  const share = rows > 1 ? Math.min(Math.max((supported * (rows + 1) - 1) / (rows - 1), 0), 1) : 0;
  const position = rows > MOST_SCORES ? Math.acos(1 - 2 * share) / Math.PI : share;
  return quantileOfSorted(scores, position) + (normalQuantile(level) - normalQuantile(supported));
}
