/** What every backbone promises, whatever the table. */
import { readFileSync } from "node:fs";
import { createGenerator, type Parameters, selectInputs } from "@quantab/core";
import { evaluateFlat, type Tensor } from "@quantab/tensor";
import { gradientError } from "@quantab/tensor/internal";
import { describe, expect, test } from "vitest";
import { expectNear, forward, initialise, randomInputs, weightsOf } from "./fixtures/harness.js";
import { backbones, mlp, realmlp, tabm, tabpack } from "./index.js";

const small = { layers: 2, width: 4, dropout: 0.5, embeddingSize: 3 };
const { width, ...configuration } = small;
const CASES = Object.entries({
  mlp: mlp(small),
  "mlp with cosines and silu": mlp({ ...small, embedding: "cosine", activation: "silu" }),
  "mlp with bins and a scale": mlp({ ...small, embedding: "piecewise", bins: 3, inputScale: true }),
  "mlp with periods and mish": mlp({ ...small, embedding: "periodic", frequencies: 2, activation: "mish" }),
  tabm: tabm({ ...small, members: 2, bins: 3 }),
  realmlp: realmlp({ ...small, members: 2, frequencies: 2 }),
  tabpack: tabpack.definition.create({ width, configurations: [configuration] }),
});

const mixed = randomInputs(12, 2, [3, 2]);
const TABLES = Object.entries({
  "no categories": randomInputs(12, 2, []),
  "no numbers": randomInputs(12, 0, [3, 2]),
  "no columns": randomInputs(12, 0, []),
  "constant columns": { ...randomInputs(12, 2, [1]), numeric: new Float32Array(24).fill(0.3) },
  "one row": randomInputs(1, 2, [1]),
});

/** Moves the weights off their first values, many of which are 0 or 1. */
function shaken(parameters: Parameters): Parameters {
  const generator = createGenerator(1);
  for (const { role, data } of Object.values(parameters)) {
    if (role !== "frozen") data.set(data.map((value) => value + 0.3 * generator.normal()));
  }
  return parameters;
}

describe.each(CASES)("%s", (_, backbone) => {
  const members = backbone.members ?? 1;

  test.each(TABLES)("gives outputs of an ordinary size on a table with %s", async (_, inputs) => {
    const { features, output } = forward(backbone, weightsOf(await initialise(backbone, inputs)), inputs);
    expect(features.shape).toEqual([members, inputs.rows, width]);
    expect(output.shape).toEqual([members, inputs.rows, 2]);
    expect(Math.max(...evaluateFlat(output.abs()))).toBeLessThan(20);
  });

  test("has no head when the objective asks for none", async () => {
    const parameters = await initialise(backbone, mixed, 0);
    expect(Object.keys(parameters)).not.toContain("head.weight");
    expect(forward(backbone, weightsOf(parameters), mixed).output.shape).toEqual([members, 12, 0]);
  });

  test("treats a row alone as it does in a batch", async () => {
    const weights = weightsOf(shaken(await initialise(backbone, mixed)));
    const inBatch = evaluateFlat(forward(backbone, weights, mixed).output.at(1, 7));
    expectNear(forward(backbone, weights, selectInputs(mixed, [7])).output, inBatch, "", 1e-12);
  });

  test("drops units in training alone, at the scheduled rate", async () => {
    const weights = weightsOf(shaken(await initialise(backbone, mixed)));
    const features = (factor?: number) => evaluateFlat(forward(backbone, weights, mixed, factor).features);
    expect(features(0)).toEqual(features());
    expect(features(1)).not.toEqual(features());
  });

  test("has the gradients that finite differences give", async () => {
    const parameters = shaken(await initialise(backbone, mixed));
    const names = Object.keys(parameters).filter((name) => parameters[name].role !== "frozen");
    const loss = (...args: Tensor[]) => {
      const weights = {
        ...weightsOf(parameters),
        ...Object.fromEntries(names.map((name, i) => [name, args[i]])),
      };
      return forward(backbone, weights, selectInputs(mixed, [0, 1, 2]), 0.5)
        .output.square()
        .mean();
    };
    const point = names.map((name) => parameters[name]);
    expect(gradientError(loss, point)).toBeLessThan(1e-6);
  });
});

test("importing one backbone loads no other", () => {
  const loaded = (file: URL): string[] => {
    const imports = [...readFileSync(file, "utf8").matchAll(/from "(\.[^"]+)\.js"/g)];
    return [file.pathname, ...imports.flatMap(([, path]) => loaded(new URL(`${path}.ts`, file)))];
  };
  const files = backbones.map(({ definition }) => new URL(`${definition.name}.ts`, import.meta.url));
  for (const file of files) {
    expect(files.filter((other) => loaded(file).includes(other.pathname))).toEqual([file]);
  }
});
