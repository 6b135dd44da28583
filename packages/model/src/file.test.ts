import { readFileSync } from "node:fs";
import { isQuantabError } from "@quantab/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readModel, writeModel } from "./file.js";
import { loadModel } from "./index.js";
import { writeSafetensors } from "./safetensors.js";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const stored = new Uint8Array(fixture("version-1.quantab"));
const { rows, predictions, quantiles } = JSON.parse(fixture("version-1.json"));

test("a model of format version 1 opens whole, and predicts as it did when it was written", () => {
  const model = loadModel(stored);
  const near = (values) => values.map((value) => expect.closeTo(value, 3));
  expect(model.predict(rows)).toEqual(near(predictions));
  expect(model.quantiles(rows, [0.05, 0.95])).toEqual(quantiles.map(near));
  expect(Buffer.compare(model.toBytes(), stored)).toBe(0);
});

test("bytes are read wherever they lie in their buffer", () => {
  const shifted = new Uint8Array(stored.length + 3);
  shifted.set(stored, 3);
  expect(loadModel(shifted.subarray(3)).predict(rows)).toEqual(
    loadModel(stored.slice().buffer).predict(rows),
  );
});

test.each([
  ["another program's safetensors", writeSafetensors({}, { format: "pt" }), /no Quantab model/],
  ["a later format", writeSafetensors({}, { format: "quantab", version: "3" }), /version 3.*Upgrade/],
  ["an empty file", new Uint8Array(0), /no Quantab model/],
  ["a header past the limit", Uint8Array.of(0, 0, 0, 0, 1, 0, 0, 0, 123), /limit of 100000000 bytes/],
  ["half a model", stored.subarray(0, stored.length / 2), /truncated/],
  ["one changed weight", stored.with(-2, stored.at(-2) ^ 1), /checksum/],
  ["a path", "model.quantab", /Read the file first/],
])("%s is refused with the cause", (_, bytes, message) => {
  expect(() => loadModel(bytes)).toThrow(message);
});

test.each([
  ["at the top", (contents) => contents],
  ["in the summary", ({ summary }) => summary],
  ["in the calibration", ({ calibration }) => calibration],
  ["in a network", ({ state }) => state.members[0]],
])("an unknown key %s is refused by its name", (_, partOf) => {
  const contents = readModel(stored);
  partOf(contents).novelty = 1;
  expect(() => loadModel(writeModel(contents))).toThrow(/holds "novelty".*Upgrade/);
});

/** What a model gives for the rows, or "refused" after one of our own errors. */
function outcome(bytes) {
  try {
    return loadModel(bytes).quantiles(rows, [0.05, 0.95]);
  } catch (error) {
    if (isQuantabError(error)) return "refused";
    throw error;
  }
}

test("a file with changed bytes is refused, or predicts as before", () => {
  const before = outcome(stored);
  const change = fc.tuple(fc.nat(stored.length - 1), fc.nat(255));
  const property = fc.property(fc.array(change, { minLength: 1, maxLength: 3 }), (changes) => {
    const bytes = changes.reduce((file, [position, value]) => file.with(position, value), stored);
    expect(["refused", before]).toContainEqual(outcome(bytes));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a description that is changed under a valid checksum is refused, or predicts finite numbers", () => {
  const { tensors, ...description } = readModel(stored);
  const pathsIn = (value) =>
    typeof value === "object" && value !== null
      ? Object.entries(value)
          .slice(0, 12)
          .flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((path) => [key, ...path])])
      : [];
  const strange = fc.constantFrom(null, -1, 0, 0.5, 1e9, 1e308, "", "x", [], {}, true, undefined);
  const property = fc.property(fc.constantFrom(...pathsIn(description)), strange, (path, value) => {
    const changed = structuredClone(description);
    path.slice(0, -1).reduce((inner, key) => inner[key], changed)[path.at(-1)] = value;
    const found = outcome(writeModel({ ...changed, tensors }));
    expect(found === "refused" || found.flat().every(Number.isFinite)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});
