import { KNOT_LEVELS, quantileOfSorted } from "@quantab/core";
import { concat, evaluateFlat, full, randomTensors, tensor } from "@quantab/tensor";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { contextOf, distributionOf, expectClose, firstWeights, rowRandom } from "../fixtures/context.js";
import { decoderNormalized, decoderUnnormalized } from "./decoder.js";
import { startPass } from "./transformer.js";
import { fixedPoint, floatingPoint, type TokenRange } from "./vocabulary.js";

describe("spellings", () => {
  test.each([
    [1234.567, [0, 0, 5, 3, 4, 5, 6, 7]],
    [-0.029, [1, 1, 4, 4, 11, 2, 2, 2]],
    [0, [0, 0, 2, 2, 2, 2, 2, 2]],
    [-1e-12, [1, 1, 2, 2, 2, 2, 2, 2]],
  ])("%d in scientific notation, by hand", (value, tokens) => {
    expect(floatingPoint(10, 1, 5).spell(value)).toEqual(tokens);
  });

  test("16 decimal digits, though 10¹⁶ is past what a double counts", () => {
    expect(fixedPoint(10, 16).spell(1)).toEqual(Array(16).fill(9));
    expect(fixedPoint(10, 16).spell(0.29).slice(0, 12)).toEqual([2, 9, ...Array(10).fill(0)]);
  });

  test.each([
    [10, 1, 5],
    [2, 5, 14],
    [7, 2, 6],
  ])("read back within their last digit, in base %d", (base, exponentDigits, mantissaDigits) => {
    const { spell, read } = floatingPoint(base, exponentDigits, mantissaDigits);
    const readsBack = (exponent: number, sign: number) => {
      const value = sign * 10 ** exponent;
      const [back] = evaluateFlat(read(spell(value).map((token) => tensor(token))));
      return Math.abs(back / value - 1) <= base ** (1 - mantissaDigits);
    };
    const exponents = fc.double({ min: -9, max: 9, noNaN: true });
    fc.assert(fc.property(exponents, fc.constantFrom(-1, 1), readsBack), { seed: 1 });
  });

  test.each([1e10, -3e12, 1e-11])("a target that reaches %d is refused, with a way out", (largest) => {
    expect(() => decoderUnnormalized().scaling?.(Float64Array.of(0, largest))).toThrow(/exponentDigits/);
  });
});

test("a width that the heads do not divide is refused", () => {
  expect(() => decoderNormalized({ width: 30, heads: 4 })).toThrow(/multiple.*30 and 4/);
});

describe("drawing", () => {
  const draws = 2000;
  const tiny = { width: 4, heads: 2, temperature: 1, topK: 12 };

  /** With no weights on the last layer, its bias is the logits. */
  function digitsDrawn(logits: number[], options: object): number[] {
    const objective = decoderNormalized({ ...tiny, base: 4, digits: 1, ...options });
    const first = firstWeights(objective, null, 1, 1);
    const weights = { ...first, "logits.weight": full([1, 4, 4], 0), "logits.bias": tensor([[logits]]) };
    const features = full([1, draws, 1], 1);
    return evaluateFlat(objective.predict(contextOf({ features, weights, random: rowRandom(draws) })).mul(4));
  }

  test.each([
    ["in proportion", [1, 2, 3, 4], {}, [0.1, 0.2, 0.3, 0.4]],
    ["squared at temperature ½", [1, 2, 3, 4], { temperature: 0.5 }, [1 / 30, 4 / 30, 9 / 30, 16 / 30]],
    ["from the top 2, with a tie kept", [4, 3, 1, 3], { topK: 2 }, [0.4, 0.3, 0, 0.3]],
  ])("takes tokens %s", (_, odds, options, shares) => {
    const digits = digitsDrawn(odds.map(Math.log), options);
    const found = shares.map((_, digit) => digits.filter((drawn) => drawn === digit).length / draws);
    expectClose(tensor(found), shares, 0.03);
  });

  test("passes a diverged network's NaN on", () => {
    expect(digitsDrawn([0, Number.NaN, 0, 0], {})[0]).toBeNaN();
  });

  test.each([decoderNormalized({ ...tiny, digits: 4 }), decoderUnnormalized({ ...tiny, mantissaDigits: 2 })])(
    "$name has the quantiles of its own draws",
    (objective) => {
      const first = firstWeights(objective, null, 1, 1);
      // No digit 0, since a mantissa that starts with it is out of order. Training never shows one.
      const bias = first["logits.bias"];
      const noZero = Array.from({ length: bias.length(-1) }, (_, token) => (token === 2 ? -50 : 0));
      const weights = { ...first, "logits.bias": bias.add(noZero) };
      const { allowed, length } =
        objective.name === "decoder-normalized" ? fixedPoint(2, 4) : floatingPoint(10, 1, 2);
      const state = Array.from({ length }, (_, position) => allowed(position));
      const at = (rows: number) =>
        contextOf({ features: full([1, rows, 1], 1), weights, state, random: rowRandom(rows) });
      const drawn = evaluateFlat(objective.predict(at(draws))).sort((a, b) => a - b);
      const { values } = distributionOf("quantiles", objective, at(1));
      evaluateFlat(values).forEach((value, i) => {
        expect(value).toBeGreaterThanOrEqual(quantileOfSorted(drawn, KNOT_LEVELS[i] - 0.03));
        expect(value).toBeLessThanOrEqual(quantileOfSorted(drawn, KNOT_LEVELS[i] + 0.03));
      });
    },
  );
});

test.each([0, 0.5])("the loss varies from step to step only with dropout (%d)", (dropout) => {
  const objective = decoderNormalized({ width: 4, digits: 3, dropout });
  const weights = firstWeights(objective, null, 1, 1);
  const losses = [1, 2].flatMap((step) => {
    const random = randomTensors(tensor(Int32Array.of(step), []));
    const context = contextOf<TokenRange[]>({
      features: tensor([[[1]]]),
      encoded: tensor([[[1, 0, 1]]]),
      weights,
      random,
    });
    return evaluateFlat(objective.loss(context));
  });
  expect(losses[0] !== losses[1]).toBe(dropout > 0);
});

test("by default even an untrained decoder predicts within the tokens that it saw", () => {
  const objective = decoderUnnormalized({ width: 4 });
  const state = objective.prepare?.(Float64Array.of(2000, 3999.9));
  const weights = firstWeights(objective, state, 1, 1);
  const [prediction] = evaluateFlat(
    objective.predict(contextOf({ features: tensor([[[1]]]), weights, state })),
  );
  expect(prediction).toBeGreaterThan(2000);
  expect(prediction).toBeLessThan(4000);
});

test.each(["first", "all"] as const)(
  "positions one by one have the logits of all at once (%s)",
  (conditioning) => {
    const weights = firstWeights(decoderNormalized({ width: 4, layers: 2, digits: 3 }), null, 2, 1);
    const start = () =>
      startPass({ layers: 2, width: 4, heads: 2, conditionsAll: conditioning === "all" }, weights);
    const pass = start();
    const tokens = pass.embedTokens(tensor([[[1, 0]], [[0, 1]]]));
    const inputs = concat([pass.embedFeatures(tensor([[[1]], [[-2]]])), tokens], 2);
    const stepwise = [0, 1, 2].map((position) => pass.extend(inputs.slice(2, position, position + 1)));
    expectClose(concat(stepwise, 2), evaluateFlat(start().extend(inputs)), 1e-12);
  },
);
