import { expect, test } from "vitest";
import { ChunkWarnings } from "./chunk-warnings.js";

const unseen = (column: string, rows: number[], count = rows.length) => ({
  code: "unseen_category",
  message: `New in ${column}.`,
  column,
  details: { columns: [column], rows, count },
});
const range = (from: number, length: number) => Array.from({ length }, (_, i) => from + i);

test("adds up the rows of one cause, and leaves a warning that came once as it is", () => {
  const warnings = new ChunkWarnings();
  const general = { code: "slow", message: "It is slow." };
  warnings.add([unseen("a", [2]), general], 10);
  warnings.add([unseen("a", [11, 19]), unseen("b", [12]), { ...general }], 20);
  expect(warnings.merged()).toEqual([
    {
      ...unseen("a", [2, 11, 19]),
      message: "Up to row 10: New in a. The whole file has 3 such rows: rows 2, 11 and 19.",
    },
    general,
    unseen("b", [12]),
  ]);
});

test("counts the rows that are too many to list", () => {
  const warnings = new ChunkWarnings();
  warnings.add([unseen("a", range(1, 600))], 2000);
  warnings.add([unseen("a", range(2001, 1000), 1500)], 4000);
  warnings.add([unseen("a", [4001])], 4001);
  const [{ message, details }] = warnings.merged();
  expect(details).toEqual({ columns: ["a"], rows: [...range(1, 600), ...range(2001, 400)], count: 2101 });
  expect(message).toContain("2101 such rows: rows 1, 2, 3, 4, 5 and 2096 more.");
});
