/** From the blend to calibrated quantiles and probabilities, with the doubt that gaps add. */
import { countBelow, KNOT_LEVELS, normalQuantile } from "@quantab/core";
import type { Aim, ClassCalibration } from "@quantab/evaluation";
import { type Calibration, calibratedQuantiles, MOST_RATIO } from "@quantab/evaluation/calibration";
import { DOUBT, LEAST } from "@quantab/evaluation/internal";
import type { Contents } from "@quantab/model/internal";
import type { Cells } from "./cells.js";
import type { Estimated } from "./estimates.js";
import { checkKeys } from "./refusals.js";
import { constant, type Value, where } from "./value.js";

const KNOTS = KNOT_LEVELS.length;

/** [N, 1], as `withGaps` finds it. */
export function gapDoubtOf({ gaps, zeros }: Cells, effects: Contents["gaps"]): Value {
  if (!effects) return zeros;
  checkKeys("effect of gaps", effects, ["columns", "all"]);
  return gaps
    .to("double")
    .mul(effects.columns.map(([, move]) => move))
    .reduce("Sum", [1])
    .min(effects.all);
}

/** The step by which a number, or the choice among classes, aims at the model's metric. */
export function aimed(values: Value, aim?: Aim): Value {
  if (!aim) return values;
  checkKeys("aim", aim, ["factors", "offsets", "floor", "positive"]);
  return values
    .mul(aim.factors)
    .add(aim.offsets)
    .clamp(aim.floor ?? -Infinity, Infinity);
}

/** [N, levels], as `calibratedQuantiles`. */
export function quantilesOf(
  calibration: Calibration,
  { values, offsets }: Estimated,
  doubt: Value,
  levels: readonly number[],
): Value {
  const known = [
    "rows",
    "adaptive",
    "contrast",
    "typical",
    "constant",
    "scores",
    "nonNegative",
    "holdsPrediction",
  ];
  checkKeys("calibration", calibration, known);
  const { adaptive, contrast, typical } = calibration;
  const z = KNOT_LEVELS.map(normalQuantile);
  let curve = values.add(z.map((score) => calibration.constant * score)); // [N, 7]
  if (offsets && adaptive !== 0) {
    const width = offsets.gather([KNOTS - 1], 1).sub(offsets.gather([0], 1));
    curve = curve.add(
      width.div(typical).clamp(0, MOST_RATIO).apply("Pow", [contrast]).mul(adaptive).mul(offsets),
    );
  }
  const at = (own: readonly number[]): Value => {
    const scores = scoresAt(calibration, own);
    const above = scores.map((score) => Math.min(Math.max(countBelow(z, score), 1), KNOTS - 1));
    const [low, high] = [
      curve.gather(
        above.map((k) => k - 1),
        1,
      ),
      curve.gather(above, 1),
    ];
    return low.add(high.sub(low).mul(above.map((k, i) => (scores[i] - z[k - 1]) / (z[k] - z[k - 1]))));
  };

  const [plain, median, normal] = [at(levels), at([0.5]), levels.map(normalQuantile)];
  const [own, extra] = [plain.sub(median), doubt.mul(normal)];
  const widened = own.mul(own).add(extra.mul(extra)).apply("Sqrt").mul(normal.map(Math.sign)).add(median);
  const quantiles = where(doubt.greater(0), widened, plain);
  const sides = levels.map((level) =>
    calibration.holdsPrediction ? Number(level >= 0.95) - Number(level <= 0.05) : 0,
  );
  const held = where(values.sub(quantiles).mul(sides).greater(0), values, quantiles);
  return calibration.nonNegative ? held.clamp(0, Infinity) : held;
}

/** A row whose curve is the identity has the scores for its quantiles. */
function scoresAt({ rows, scores }: Calibration, levels: readonly number[]): number[] {
  const identity = { rows, scores, adaptive: 0, contrast: 0, typical: 0, constant: 1, nonNegative: false };
  return calibratedQuantiles(identity, { values: Float64Array.of(0) }, levels)[0];
}

/** [N, C], as `scaledProbabilities` and then the move towards the frequencies. */
export function calibratedProbabilities(calibration: ClassCalibration, p: Value, doubt: Value): Value {
  checkKeys("calibration", calibration, ["rows", "factors", "biases", "counts", "thresholds"]);
  const {
    rows,
    factors: [a, b, c],
    biases,
    counts,
  } = calibration;
  const classes = counts.length;
  const logs = p.clamp(LEAST.probability, Infinity).apply("Log");
  const tops = constant(1).sub(p).max(LEAST.complement).apply("Log");
  const tails = logs.add(Math.log(classes)).min(0);
  const logits = logs.mul(a).sub(tops.mul(b)).add(tails.mul(c)).add(biases);
  const scaled = logits
    .apply("Softmax")
    .mul(1 - DOUBT)
    .add(DOUBT / classes);
  const frequencies = constant(counts.map((count) => (count + 0.5) / (rows + classes / 2)));
  return scaled.add(doubt.mul(frequencies.sub(scaled)));
}
