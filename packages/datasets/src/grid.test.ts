import { expect, test } from "vitest";
import { parse } from "./fixtures/tables.js";
import { parseTable } from "./portable.js";

const warningsOf = async (text: string) => (await parseTable(Buffer.from(text), "a.csv")).warnings;

test("warnings name every line that they mean", async () => {
  const text = 'Sales\nBy shop\n\na,b\n"x\ny",1\n\n\n,\nz,2\nshort\n# checked\nw,3\nbrief\nv,4\nTotal,10\n\n';
  const warning = (code: string, phrase: string, lines: number[]) => ({
    code,
    message: expect.stringContaining(phrase),
    details: { lines, count: lines.length },
  });
  expect(await warningsOf(text)).toEqual([
    warning("title_rows", "lines 1 and 2", [1, 2]),
    warning("short_rows", "lines 11 and 14", [11, 14]),
    warning("blank_rows", "lines 7 to 9 and 12", [7, 8, 9, 12]),
    warning("total_row", "line 16", [16]),
  ]);
});

test("a warning counts the lines that are too many to list", async () => {
  const [{ message, details }] = await warningsOf(`a,b\n${"\n1,2\n".repeat(1200)}`);
  expect(message).toMatch(/lines 2, 4, .* 200 and 1100 more\.$/);
  expect(details).toEqual({ lines: Array.from({ length: 1000 }, (_, i) => 2 * i + 2), count: 1200 });
});

test.each([
  ["between rows", "a\n\n1\n\n\n2\n", [null, 1, null, null, 2], ["blank_gaps"]],
  ["late in a file", `a\n${"1\n".repeat(60)}\n2`, [...Array(60).fill(1), null, 2], ["blank_gaps"]],
  ["as pandas writes it", 'a\r\n1\r\n""\r\n2\r\n""\r\n', [1, null, 2, null], []],
  ["but not at the end", "a\n1\n\n\n", [1], ["blank_rows"]],
])("in one column, a blank is a gap %s", async (_, text, a, warnings) => {
  expect(await parse(text)).toEqual({ cells: { a }, warnings });
});
