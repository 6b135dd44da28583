import { createGenerator, mean } from "@quantab/core";
import { readHeader } from "@quantab/model/safetensors";
import { expect, test } from "vitest";
import { fit, loadModel } from "./index.js";

/** Friedman's first function of ten columns, with noise that grows with the sixth. */
function friedman(count, seed) {
  const generator = createGenerator(seed);
  return Array.from({ length: count }, () => {
    const x = Array.from({ length: 10 }, () => generator.uniform());
    const signal = 10 * Math.sin(Math.PI * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4];
    return {
      ...Object.fromEntries(x.map((own, i) => [`x${i}`, own])),
      y: signal + 3 * x[5] * generator.normal(),
    };
  });
}

const [train, unseen] = [friedman(300, 1), friedman(2000, 2)];
const isPacked = (model) =>
  [...readHeader(model.toBytes()).tensors.values()].some(({ dtype }) => dtype === "U8");

test("a default model of 300 rows is under 500 kB, and stays near the whole blend", async () => {
  const small = await fit(train, { target: "y" });
  const whole = await fit(train, { target: "y", members: ["preset"] });
  expect([small, whole].map(isPacked)).toEqual([true, false]);
  expect(small.toBytes().length).toBeLessThan(500_000);
  expect(loadModel(small.toBytes()).quantiles(unseen, [0.05, 0.95])).toEqual(
    small.quantiles(unseen, [0.05, 0.95]),
  );

  const [ours, theirs] = await Promise.all(
    [small, whole].map(async (model) => (await model.evaluate(unseen)).scores),
  );
  const predictions = whole.predict(unseen);
  // A move d that is unrelated to the errors raises their root mean square by d² / 2, as a share of its square.
  const moved = mean(small.predict(unseen).map((value, row) => (value - predictions[row]) ** 2));
  expect(moved / 2 / theirs.rmse ** 2).toBeLessThan(0.003);
  expect(Math.abs(ours.coverage90 - theirs.coverage90)).toBeLessThan(0.02);
});

test.each([{ preset: "paper" }, { backbone: "mlp" }, { backbone: "trees" }])(
  "with %o nothing is rounded",
  async (options) => {
    const training = options.backbone === "trees" ? {} : { training: { epochs: 2 } };
    expect(isPacked(await fit(train, { target: "y", ...options, ...training }))).toBe(false);
  },
);
