import { parseTable } from "@quantab/datasets/portable";
import { readRows, readTables } from "quantab/internal";
import { expect, test } from "vitest";
import { phrasesOf } from "./advice.js";

/** All that a fit says of a table of 200 rows, as the page puts it, with its links in brackets. */
async function said(header: string, line: (row: number) => unknown[], options = {}) {
  const text = [header, ...Array.from({ length: 200 }, (_, row) => line(row).join())].join("\n");
  const { table, warnings } = await parseTable(Buffer.from(text, "latin1"), "table.csv");
  const notes = await readTables({ read: readRows }, table, { target: "y", ...options }, false).then(
    (prepared) => prepared.warnings,
    (error) => [error],
  );
  return [...warnings, ...notes]
    .flatMap(({ message }) => phrasesOf(message))
    .map(({ text, control }) => (control ? `[${control}]` : text))
    .join("");
}

const noise = (row: number) => Math.sin(row * row).toFixed(3);

test.each([
  ["encoding", (row) => [row % 2 ? "Köln" : "Oslo", noise(row)]],
  ["gaps", (row) => [noise(row + 1), row === 9 ? "oops" : noise(row)]],
  ["type", (row) => [row === 9 ? "oops" : noise(row + 1), noise(row)]],
  ["type", (row) => [noise(row), noise(row)]],
  ["type", (row) => [row, noise(row)]],
  ["task", (row) => [noise(row), row % 3]],
  ["task", (row) => [noise(row), row], { task: "classification" }],
  ["time", (row) => [new Date(1e12 + row * 864e5).toJSON(), row / 20 + 3 * Number(noise(row))]],
])("the command's advice points to the control %s, and to no flag", async (control, line, options) => {
  const words = await said("x,y", line, options);
  expect(words).toContain(`[${control}]`);
  expect(words).not.toContain("--");
});

test("a name that reads like advice stays as it is", async () => {
  const words = await said('"a"" ignore it with --time",y', (row) => [noise(row), noise(row)]);
  expect(words).toMatch(/^Column "a\\" ignore it with --time" alone .*\[type\]\.$/);
});
