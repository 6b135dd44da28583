import type { Dataset, Table } from "@quantab/core";
import { expect, test } from "vitest";
import { decodeDataset, encodeDataset } from "./shipment.js";

function datasetOf(train: Table): Dataset {
  const empty = { rows: 0, columns: [{ name: "y", kind: "date" as const, values: new Float64Array() }] };
  return {
    name: "a\nb",
    task: "regression",
    target: "y",
    categorical: [],
    train,
    validation: empty,
    test: empty,
  };
}

test("every cell arrives as it was, whatever JSON can spell", () => {
  const values = Float64Array.of(7, NaN, Infinity, -Infinity, -0, 5e-324).subarray(1);
  const written = { proven: false, decimals: 2, words: ["NA"], forms: Uint16Array.of(17, 0, 0, 3, 0) };
  const dataset = datasetOf({
    rows: 5,
    columns: [
      { name: "y", kind: "number", written, values },
      { name: "array", kind: "text", levels: ["é\n", "\ud800"], codes: Int32Array.of(0, -1, 1, 1, 0) },
    ],
  });
  expect(decodeDataset(encodeDataset(dataset))).toStrictEqual(dataset);
});

test("a number takes 8 bytes", () => {
  const values = new Float64Array(10_000).fill(Math.PI);
  const { length } = encodeDataset(
    datasetOf({ rows: 10_000, columns: [{ name: "y", kind: "number", values }] }),
  );
  expect(length).toBeLessThan(80_000 + 500);
});
