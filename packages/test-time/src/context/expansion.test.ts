import { createGenerator } from "@quantab/core";
import { expect, test } from "vitest";
import { fitTiny, sample } from "../fixtures/fits.js";
import { interpolateRows } from "./expansion.js";

const product = ([a, b]: number[]) => a * b;
const [train, validation] = [sample("train", 100, 2, product), sample("validation", 100, 2, product)];
const plain = await fitTiny({}, train, { validation });

test("a constructed row lies between two rows of one class", () => {
  const [cells, labels] = [Float64Array.of(0, 1, 10, 11), Float64Array.of(0, 0, 1, 1)];
  const extra = interpolateRows([cells], labels, 2, 40, createGenerator(0));
  expect(new Set(extra.targets)).toEqual(new Set([0, 1]));
  for (const [row, cell] of extra.cells.entries()) {
    expect(cell - 10 * extra.targets[row]).toSatisfy((share: number) => share > 0 && share < 1);
  }
});

test.each(["rows", "features", "learned"])("a restored model predicts with its added %s", async (expand) => {
  const expanded = await fitTiny(
    { expand, guard: false, ...(expand !== "features" && { expandRows: 16 }) },
    train,
    { validation },
  );
  expect(expanded.predict(validation.table)).toEqual(expanded.heldOut.estimate.values);
  expect(expanded.heldOut.estimate.values).not.toEqual(plain.heldOut.estimate.values);
});

test("training moves learned rows so that the held-out error falls", async () => {
  const [train, validation] = ["train", "validation"].map((seed) =>
    sample(seed, 150, 2, ([a]) => Math.sin(3 * a)),
  );
  const { said } = await fitTiny({ expand: "learned", expandRows: 32, adaptRate: 0.1 }, train, {
    validation,
  });
  const [, before, after] = /gave (\S+) before training and (\S+) after/.exec(said).map(Number);
  expect(after).toBeLessThan(0.98 * before);
});

test("the guard takes products where the target is one, and leaves them where it is not", async () => {
  expect(
    (await fitTiny({ expand: "features" }, train, { validation })).recipe.members[0].settings.pairs,
  ).toBe(true);
  const [line, held] = ["train", "validation"].map((seed) => sample(seed, 100, 4, ([a]) => a));
  const { said, recipe } = await fitTiny({ expand: "features" }, line, { validation: held });
  expect(said).toMatch(/no clear gain/);
  expect(recipe.members[0].settings.pairs).toBe(false);
});
