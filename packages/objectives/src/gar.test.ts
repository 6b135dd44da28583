import { tensor } from "@quantab/tensor";
import { test } from "vitest";
import { contextOf, expectClose } from "./fixtures/context.js";
import { garMae, garMse } from "./gar.js";

test("a batch of one row is charged its weighted pointwise error", () => {
  const context = contextOf<null>({ output: tensor([[[5]]]), target: tensor([[2]]), weight: tensor([[2]]) });
  expectClose(garMae().loss(context), [2 * 3]);
  expectClose(garMse().loss(context), [2 * 9]);
});
