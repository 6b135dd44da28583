import type { Dataset } from "@quantab/core";
import { parseTable } from "@quantab/datasets";
import { readLabels } from "@quantab/preprocessing";
import { expect, test } from "vitest";
import { foldOf } from "./folds.js";
import { hashDataset } from "./hash.js";

async function datasetOf(files: string[][]): Promise<Dataset> {
  const [train, validation, test] = await Promise.all(
    files.map(async (cells) => {
      const text = `label,y\n${[...cells, ...cells].map((cell, row) => `${cell},${row}\n`).join("")}`;
      return (await parseTable(new TextEncoder().encode(text), "part.csv")).table;
    }),
  );
  return { name: "set", task: "regression", target: "y", categorical: ["label"], train, validation, test };
}

test.each([
  [
    [
      ["3.1", "3.10"],
      ["3.10", "3.20"],
      ["3.1", "3"],
    ],
  ],
  [
    [
      ["3.10", "3.20"],
      ["3.10", "3.20"],
      ["3.10", "3.25"],
    ],
  ],
  [
    [
      ["3.10", "3.20"],
      ["3.1", "3.2"],
      ["3.10", "new"],
    ],
  ],
  [
    [
      ["12e3", "12000"],
      ["1", "2"],
      ["12e3", "1"],
    ],
  ],
  [
    [
      ["NA", "EU", "AS", ""],
      ["EU", "", "NA"],
      ["NA", "AS"],
    ],
  ],
])("pooled rows keep their labels as the files wrote them: %j", async (files) => {
  const dataset = await datasetOf(files);
  const labels = [0, 1].flatMap((position) => {
    const { codes, levels } = readLabels(foldOf(dataset, 2, position).test.columns[0]);
    return Array.from(codes, (code) => levels[code] ?? "");
  });
  expect(labels.sort()).toEqual([...files, ...files].flat().sort());
});

test("how cells were written is no part of a fold's hash", async () => {
  const [padded, bare] = await Promise.all(
    ["3.10", "3.1"].map((cell) =>
      datasetOf([
        [cell, "4"],
        [cell, "5"],
        [cell, "6"],
      ]),
    ),
  );
  expect(hashDataset(foldOf(padded, 2, 0))).toBe(hashDataset(foldOf(bare, 2, 0)));
});
