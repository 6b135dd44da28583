import { createGenerator, mean } from "@quantab/core";
import { expect, test } from "vitest";
import { fit } from "./index.js";

/** y = sin 2a + b + σ(c)·ε, where σ runs from 0.1 to 2. */
function rowsOf(count, noise) {
  const generator = createGenerator(count);
  return Array.from({ length: count }, () => {
    const [a, b, c, d] = [generator.normal(), generator.normal(), generator.uniform(), generator.normal()];
    return { a, b, c, d, y: Math.sin(2 * a) + b + (0.1 + 1.9 * c) * noise(generator) };
  });
}

test.each([
  ["Gaussian", 2000, (generator) => generator.normal()],
  ["Gaussian", 6000, (generator) => generator.normal()],
  ["skewed", 4000, (generator) => -Math.log(1 - generator.uniform()) - 1],
])(
  "under %s noise and from %d rows, the 0.9 interval holds in the quietest and the noisiest fifth",
  async (_, count, noise) => {
    const model = await fit(rowsOf(count, noise), { target: "y" });
    const unseen = rowsOf(20_000, noise).sort((first, second) => first.c - second.c);
    const { quantiles } = await model.predictAsync(unseen, { quantiles: [0.05, 0.95] });
    const inside = unseen.map(({ y }, row) => Number(quantiles[row][0] <= y && y <= quantiles[row][1]));
    const coverages = [mean(inside.slice(0, 4000)), mean(inside.slice(-4000))];
    // Two digits would allow 0.005; one allows 0.05.
    expect(coverages).toEqual([expect.closeTo(0.9, 1), expect.closeTo(0.9, 1)]);
  },
);
