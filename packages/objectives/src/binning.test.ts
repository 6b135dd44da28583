import { evaluateFlat, tensor } from "@quantab/tensor";
import { describe, expect, test } from "vitest";
import { hardBinning, hlGaussian, softBinning } from "./binning.js";
import { centresOf, fitSupport } from "./bins.js";
import { contextOf, distributionOf, expectClose } from "./fixtures/context.js";
import { jointEndToEnd } from "./joint-end-to-end.js";

describe("the support, by hand", () => {
  test("leaves out half a percent at each end, and triples the rest", () => {
    const targets = Float64Array.from({ length: 201 }, (_, i) => (i === 200 ? 1e6 : i));
    expect(fitSupport(targets)).toEqual({ low: 1 - 198, high: 199 + 198 });
  });

  test("takes the whole range when almost all targets are equal", () => {
    const targets = new Float64Array(1000).fill(1).with(7, 3);
    expect(fitSupport(targets)).toEqual({ low: -1, high: 5 });
  });

  test("has a width around a constant target", () => {
    expect(fitSupport(new Float64Array(4))).toEqual({ low: -1, high: 1 });
  });
});

// N(1, 0.3²) smoothed by σ = 0.4 is N(1, 0.5²).
test.each([
  [softBinning({ sigma: 0.4 }), 0.3],
  [hlGaussian({ sigma: 0.4 }), 0.3],
  [hlGaussian({ sigma: 2 }), 0.05],
  [hardBinning(), 0.5],
])("the histogram loses the variance that the smoothing added, down to 1% (%#)", (objective, deviation) => {
  const state = { low: -5, high: 5 };
  const output = tensor([[centresOf(state, 128).map((centre) => -0.5 * ((centre - 1) / 0.5) ** 2)]]);
  const { centres, probabilities } = distributionOf("histogram", objective, contextOf({ output, state }));
  expectClose(centres.mul(probabilities).sum(), [1]);
  expectClose(centres.sub(1).square().mul(probabilities).sum().sqrt(), [deviation]);
});

test("learnt centres that have crossed are put in order, each with its probability", () => {
  const weights = { centres: tensor([[[2, 0, 1]], [[0, 5, 3]]]) };
  const output = tensor([[[0.5, 0.3, 0.2]], [[0.1, 0.2, 0.7]]]).log();
  const histogram = distributionOf("histogram", jointEndToEnd({ bins: 3 }), contextOf({ output, weights }));
  expect(evaluateFlat(histogram.centres)).toEqual([0, 1, 2, 0, 3, 5]);
  expectClose(histogram.probabilities, [0.3, 0.2, 0.5, 0.1, 0.7, 0.2]);
});
