import { readFileSync } from "node:fs";
import { findPlugin, normalQuantile, type ObjectiveMethods } from "@quantab/core";
import { evaluateFlat, gradients, type Tensor, tensor } from "@quantab/tensor";
import { input, lower } from "@quantab/tensor/internal";
import { describe, expect, test } from "vitest";
import { createGrid } from "./grid.js";
import { adaqr, adaqrGlobalSigma, adaqrObjectives, adaqrScaleReg } from "./index.js";

/** AdaQR reads nothing else of its context. */
const contextOf = (output: Tensor, offset: number[], target?: Tensor) =>
  ({ output, target, weights: { offset: tensor(offset, [offset.length, 1, 1]) } }) as never;

const closeTo = (values: number[], digits = 7) => values.map((value) => expect.closeTo(value, digits));

describe("against PyTorch", () => {
  // Written by tools/oracles/objectives.py.
  const fixture = JSON.parse(readFileSync(new URL("fixtures/pytorch.json", import.meta.url), "utf8"));

  test.each(adaqrObjectives.map(({ definition }) => definition.name))(
    "%s has its loss and gradient",
    (name) => {
      const expected = fixture.cases.find((entry: { name: string }) => entry.name === name);
      const objective = findPlugin<ObjectiveMethods>(adaqrObjectives, "objective", name).create(
        expected.options,
      );
      const shape = [fixture.members, fixture.rows];
      const output = tensor(expected.values.output, [...shape, objective.outputs]);
      const context = contextOf(output, expected.values.offset ?? [], tensor(expected.target, shape));
      const losses = objective.loss(context).mean(-1);
      expect(evaluateFlat(losses)).toEqual(closeTo(expected.losses, 6));
      expect(evaluateFlat(gradients(losses.mean(), [output])[0])).toEqual(closeTo(expected.gradients.output));
      expect(evaluateFlat(objective.predict(context))).toEqual(closeTo(expected.predictions));
    },
  );
});

// Worked from the closed forms, for q = (−1, 0.2, 0.9), a = 0.1, b₀ = 0.4, y = 0.3 and r = 0.2.
test.each([
  [adaqr({ quantiles: 3 }), 0.09967089, [0.00244126, -0.05283876, -0.07604955, 0.28637506]],
  [
    adaqrScaleReg({ quantiles: 3, scaleWeight: 0.5 }),
    0.28537364,
    [0.00330266, -0.0529777, -0.07677201, 0.56681829],
  ],
])("the worked example holds (%#)", (objective, value, slopes) => {
  const output = tensor([[[-1, 0.2, 0.9, 0.1]]]);
  const loss = objective.loss(contextOf(output, [0.4], tensor([[0.3]])));
  expect(evaluateFlat(loss)).toEqual(closeTo([value]));
  expect(evaluateFlat(gradients(loss, [output])[0])).toEqual(closeTo(slopes));
});

test("each member's offset brings its mean logit to 0.5", () => {
  const meanOutput = { shape: [2, 3], data: Float32Array.of(9, 9, 0.25, 9, 9, -2) };
  expect(adaqr({ quantiles: 2 }).initialise?.(meanOutput)).toEqual({ offset: Float32Array.of(0.25, 2.5) });
});

test("a gradient costs one erf and one exp for each quantile", () => {
  const output = input("output", [1, 8, 129]);
  const loss = adaqr().loss(contextOf(output, [0.5], input("target", [1, 8])));
  const { instructions } = lower({ outputs: gradients(loss.mean(), [output]) });
  const costly = instructions.filter(
    ({ op, shape }) => shape.at(-1) === 128 && /erf|exp|div|sqrt|log/.test(op),
  );
  expect(costly.map(({ op }) => op).sort()).toEqual(["erf", "exp"]);
});

// Proposition 1: noise N(2, 0.3²) and r = 0.8 give σ = 0.4, and the quantiles of N(2, 0.5²).
describe.each([
  adaqr({ quantiles: 9, regularizer: 0.8 }),
  adaqrScaleReg({ quantiles: 9, regularizer: 0.8, scaleWeight: 1 }),
  adaqrGlobalSigma({ quantiles: 9, sigma: 0.4 }),
])("$name at its optimum under Gaussian noise", (objective) => {
  const normal = (deviation: number) =>
    createGrid(9).levels.map((level) => 2 + deviation * normalQuantile(level));
  const output = tensor([[[...normal(0.5), 0.4 - 1e-5].slice(0, objective.outputs)]]);
  const context = contextOf(output, [0]);

  test("narrows its quantiles to the noise's", () => {
    const distribution = objective.distribution?.(context) as { values: Tensor };
    expect(evaluateFlat(distribution.values)).toEqual(closeTo(normal(0.3)));
  });

  test("gives the noise's variance", () => {
    expect(evaluateFlat(objective.noiseVariance?.(context) as Tensor)).toEqual(closeTo([0.09]));
  });
});

test("a global σ wider than the quantiles leaves them a tenth of their spread", () => {
  const objective = adaqrGlobalSigma({ quantiles: 2, sigma: 8 });
  const distribution = objective.distribution?.(contextOf(tensor([[[-1, 1]]]), [])) as { values: Tensor };
  expect(evaluateFlat(distribution.values)).toEqual(closeTo([-0.1, 0.1]));
});
