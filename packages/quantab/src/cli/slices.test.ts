import { expect, test } from "vitest";
import { inSlices } from "./slices.js";

test("slices keep each row's place, cells and kept cells, and a chunk of no rows", async () => {
  async function* chunks() {
    for (const [firstRow, rows] of [
      [0, 70],
      [70, 0],
    ]) {
      const values = Float64Array.from({ length: rows }, (_, row) => row);
      yield {
        firstRow,
        rows,
        columns: [{ name: "x", kind: "number", values }],
        kept: Array.from(values, (x) => [x]),
      };
    }
  }
  const slices = [];
  for await (const { firstRow, rows, columns, kept } of inSlices(chunks()))
    slices.push([firstRow, rows, columns[0].values.at(-1), kept.at(-1)]);
  expect(slices).toEqual([
    [0, 64, 63, [63]],
    [64, 6, 69, [69]],
    [70, 0, undefined, undefined],
  ]);
});
