import { createGenerator, KNOT_LEVELS, normalQuantile } from "@quantab/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { calibrate, calibratedQuantiles, resized, unsupportedLevels } from "./calibration.js";

/** Targets N(0, σ²) for σ from 0.2 to 3, and a model that claims a deviation of `claim(σ)`. */
function sample(rows, claim) {
  const generator = createGenerator(rows);
  const sigmas = Float64Array.from({ length: rows }, () => generator.uniform(0.2, 3));
  return { ...claimed(sigmas, claim), targets: sigmas.map((sigma) => sigma * generator.normal()) };
}
function claimed(sigmas, claim) {
  const knots = [...sigmas].flatMap((sigma) =>
    KNOT_LEVELS.map((level) => claim(sigma) * normalQuantile(level)),
  );
  return { values: new Float64Array(sigmas.length), knots: Float64Array.from(knots) };
}

test("without a distribution, a quantile is the prediction plus an order statistic of the residuals", () => {
  // With 19 rows, 0.05 is the first and 0.95 the last; 0.525 lies midway between the 10th and the 11th.
  const residuals = Float64Array.from({ length: 19 }, (_, i) => (i - 9) ** 3);
  const calibration = calibrate({ values: new Float64Array(19) }, residuals, false);
  const [row] = calibratedQuantiles(calibration, { values: Float64Array.of(1000) }, [0.05, 0.525, 0.95]);
  expect(row).toEqual([271, 1000.5, 1729].map((value) => expect.closeTo(value, 6)));
});

test("where nearly all targets are zero, so is the interval, however far off the mean lies", () => {
  // One row in 50 claims 10,000 to 30,000, so the true quantiles at 0.05 and 0.95 are both 0.
  const generator = createGenerator(0);
  const values = Float64Array.from({ length: 2000 }, () => generator.uniform(200, 600));
  const targets = values.map((value, row) => (row % 50 === 0 ? 50 * value : 0));
  const [estimate, refitted] = [0.02, 0.05].map((sigma) => ({ ...claimed(values, () => sigma), values }));
  const calibration = resized(calibrate(estimate, targets, true), estimate, refitted);
  const ends = calibratedQuantiles(calibration, refitted, [0.05, 0.95]);
  expect(Math.max(...ends.flat())).toBeLessThan(1);
});

test("one wild row among few does not set its tail, and a skew of many rows does", () => {
  const ends = (residuals) => {
    const calibration = calibrate({ values: new Float64Array(residuals.length) }, residuals, false);
    return calibratedQuantiles(calibration, { values: Float64Array.of(0) }, [0.05, 0.95])[0];
  };
  // −9, …, 8 and 79. The 18th of the 19 sizes is 9, and the outermost rows count a seventh: (79 + 6 · 9) / 7 = 19.
  const few = Float64Array.from({ length: 19 }, (_, i) => (i < 18 ? i - 9 : 79));
  expect(ends(few)).toEqual([-9, 19].map((value) => expect.closeTo(value, 6)));
  // An exponential less its mean has the quantiles −ln(1 − p) − 1.
  const many = Float64Array.from({ length: 9999 }, (_, i) => -Math.log((i + 1) / 10_000) - 1);
  expect(ends(many)).toEqual([-0.9487, 1.9957].map((value) => expect.closeTo(value, 1)));
});

test.each([
  ["stay where the periods agree", (r) => r, 1],
  [
    "take the harder period, stretched by the logarithm of the ratio",
    (r) => 1.2 * r,
    1.2 * (1 + Math.log(1.2)),
  ],
  ["are stretched by a half at most", (r) => 3 * r, 3 * 1.5],
  // Uniform on (−0.9, 1.1): the median is 0.1, the mean size 0.505, and 90% of the sizes are under 0.9.
  ["widen on both sides where a period leant to one", (r) => r + 0.1, 1 + 0.1 / 0.505 + Math.log(1.01)],
])("ahead in time, intervals %s", (_, change, factor) => {
  const even = Array.from({ length: 2001 }, (_, i) => i / 1000 - 1);
  const residuals = Float64Array.from([...even.map(change), ...even]);
  const calibration = calibrate({ values: new Float64Array(4002) }, residuals, false, [2001, 2001]);
  const [row] = calibratedQuantiles(calibration, { values: Float64Array.of(0) }, [0.05, 0.95]);
  expect(row.map((end) => end / factor)).toEqual([-0.9, 0.9].map((value) => expect.closeTo(value, 2)));
});

test("a model that is ten times too sure gets each row's true quantile back", () => {
  const claim = (sigma) => sigma / 10;
  const held = sample(8000, claim);
  const found = calibratedQuantiles(calibrate(held, held.targets, false), claimed([0.5, 2.5], claim), [0.95]);
  expect(found[0][0] / (0.5 * 1.6449)).toBeCloseTo(1, 0.7);
  expect(found[1][0] / (2.5 * 1.6449)).toBeCloseTo(1, 0.7);
});

test("a spread that varies too little is stretched back", () => {
  const held = sample(6000, Math.sqrt);
  const [[quiet], [noisy]] = calibratedQuantiles(
    calibrate(held, held.targets, false),
    claimed([0.5, 2.5], Math.sqrt),
    [0.95],
  );
  expect(noisy / quiet).toBeGreaterThan(4);
});

test("a spread that points the wrong way is all but ignored", () => {
  const claim = (sigma) => 3.2 - sigma;
  const held = sample(4000, claim);
  const [[quiet], [noisy]] = calibratedQuantiles(
    calibrate(held, held.targets, false),
    claimed([0.2, 3], claim),
    [0.95],
  );
  expect(quiet / noisy).toBeLessThan(1.3);
});

test("quantiles are finite, never cross, and stop at zero when asked", () => {
  const level = fc.double({ min: 1e-9, max: 1 - 1e-9, noNaN: true });
  const property = fc.property(
    fc.integer({ min: 1, max: 600 }),
    fc.array(level, { minLength: 2 }),
    (rows, levels) => {
      const held = sample(rows, (sigma) => (sigma < 1 ? 0 : sigma));
      const rising = levels.toSorted((a, b) => a - b);
      for (const row of calibratedQuantiles(
        calibrate(held, held.targets, true),
        claimed([0, 1], Number),
        rising,
      )) {
        expect(row.every((value, i) => Number.isFinite(value) && value >= (row[i - 1] ?? 0))).toBe(true);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a level past the most extreme row gets a warning with the rows needed", () => {
  const held = sample(19, Number);
  const warnings = unsupportedLevels(calibrate(held, held.targets, false), [0.05, 0.95, 0.999]);
  expect(warnings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/0\.999 needs 999 .* on 19/),
  ]);
});
