import { evaluateFlat } from "@quantab/tensor";
import { expect, test } from "vitest";
import {
  expectNear,
  expectToMatch,
  forward,
  initialise,
  inputsOf,
  randomInputs,
  weightsOf,
} from "./fixtures/harness.js";
import fixture from "./fixtures/tabm.json" with { type: "json" };
import { tabm } from "./tabm.js";

test("matches the tabm package, forward and backward", () => expectToMatch(tabm(fixture.options), fixture));

test("draws one factor for each member and feature", async () => {
  const { adapter } = await initialise(tabm({ members: 2, embeddingSize: 3 }), randomInputs(9, 2, [2]));
  const draws = [...new Set(adapter.data)];
  expect([...adapter.data].map((value) => draws.indexOf(value)).join("")).toBe("0001112233344455");
});

test("draws signs when there is no number to embed", async () => {
  const { adapter } = await initialise(tabm(), randomInputs(9, 0, [2, 3]));
  expect(new Set(adapter.data)).toEqual(new Set([-1, 1]));
});

test("gives an unseen level no say", async () => {
  const backbone = tabm({ layers: 1, width: 2, members: 2 });
  const batch = inputsOf({ rows: 1, numeric: [], cardinalities: [2], categorical: [2] });
  const weights = weightsOf(await initialise(backbone, batch), { "layer0.bias": [5, 7] });
  expectNear(
    forward(backbone, weights, batch).features,
    evaluateFlat(weights["layer0.bias"].broadcast([2, 2])),
  );
});
