import { expect, test } from "vitest";
import { fixture, parse } from "./fixtures/tables.js";
import { parseTable } from "./portable.js";

const latin = (text: string) => Buffer.from(text, "latin1");
/** A column of "x" that is `bytes` long. */
const filler = (bytes: number) => `${`${"x".repeat(1023)}\n`.repeat(bytes >> 10)}${"x".repeat(bytes % 1024)}`;

test("reads Excel's usual export, and shows a word to check it by", async () => {
  expect((await parse(fixture("windows-1252.csv"))).cells.label.slice(0, 3)).toEqual([
    "Köln",
    "Kéln",
    "Århus",
  ]);
  const { warnings } = await parseTable(latin("city\nK\xf6ln\n"), "a.csv");
  expect(warnings).toMatchObject([{ code: "assumed_encoding", message: expect.stringContaining('"Köln"') }]);
  // These are where Windows-1252 departs from Latin-1.
  expect((await parse(latin("a\n\x80 O\x92Neil\n"))).cells.a).toEqual(["€ O’Neil"]);
});

test.each([
  ["utf8", 2 ** 16 - 1],
  ["utf8", 2 ** 19],
  ["latin1", 2 ** 16 - 1],
  ["latin1", 2 ** 19],
] as const)("reads %s whose first accent is at byte %i", async (encoding, bytes) => {
  const { cells } = await parse(Buffer.from(`${filler(bytes)}é\n`, encoding));
  expect(String(Object.values(cells)[0].at(-1))).toMatch(/^x*é$/);
});

test("refuses a file that starts as UTF-8 and goes on as something else", async () => {
  const mixed = Buffer.concat([Buffer.from(`é\n${filler(2 ** 18)}`), latin("K\xf6ln\n")]);
  await expect(parse(mixed)).rejects.toThrow(
    "not UTF-8 text, Parquet or xlsx. Name its encoding with --encoding",
  );
});

test.each([
  ["shift_jis", latin("a\n\x93\x8c\x8b\x9e\n"), "東京"],
  ["utf-16le", Buffer.from("a\nKöln\n", "utf16le"), "Köln"],
  ["windows-1252", Buffer.from("a\né\n"), "Ã©"],
])("the option %s overrides the bytes", async (encoding, bytes, word) => {
  expect(await parse(bytes, "a.csv", { encoding })).toEqual({ cells: { a: [word] }, warnings: [] });
});
