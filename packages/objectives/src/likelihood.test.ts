import { evaluateFlat, type Tensor, tensor } from "@quantab/tensor";
import { expect, test } from "vitest";
import { contextOf, distributionOf, expectClose } from "./fixtures/context.js";
import { mdn, nll } from "./likelihood.js";

test("nll reads its second output as a log-variance", () => {
  const context = contextOf<null>({ output: tensor([[[3, Math.log(4)]]]) });
  const { shares, means, deviations } = distributionOf("mixture", nll(), context);
  expectClose(shares, [1]);
  expectClose(means, [3]);
  expectClose(deviations, [2]);
  expectClose(nll().noiseVariance?.(context) as Tensor, [4]);
});

test("mdn reads its last block as log-deviations", () => {
  const output = tensor([[[0, Math.log(3), -1, 1, Math.log(2), 0]]]);
  const { shares, means, deviations } = distributionOf(
    "mixture",
    mdn({ components: 2 }),
    contextOf({ output }),
  );
  expectClose(shares, [0.25, 0.75]);
  expectClose(means, [-1, 1]);
  expectClose(deviations, [2, 1]);
});

test("an exact fit gains nothing from a deviation under e⁻¹⁵", () => {
  expect(evaluateFlat(nll().loss(contextOf({ output: tensor([[[0, -2000]]]) })))).toEqual([-15]);
});
