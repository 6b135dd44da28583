import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "./fixtures/tables.js";
import { formatCsv } from "./portable.js";

const CLEAN = 'city,zip,price\nKöln,00501,1234.5\n"Oslo, N",10001,\nRome,02134,-0.25\n';
const TABBED = "city\tzip\tprice\nKöln\t00501\t1234.5\nOslo, N\t10001\t\nRome\t02134\t-0.25\n";
const CELLS = {
  city: ["Köln", "Oslo, N", "Rome"],
  zip: ["00501", "10001", "02134"],
  price: [1234.5, null, -0.25],
};
const utf16 = () => Buffer.from(`\ufeff${TABBED}`, "utf16le");

describe("a file as people save it gives the clean file's cells", () => {
  test.each<[string, string | Uint8Array, string[]?]>([
    ["clean", CLEAN],
    ["tabs", TABBED],
    ["bars", TABBED.replaceAll("\t", "|")],
    ["semicolons and decimal commas", TABBED.replaceAll("\t", ";").replaceAll(".", ",")],
    ["thousands points", TABBED.replaceAll("\t", ";").replaceAll(".", ",").replace("1234", "1.234")],
    ["thousands commas", CLEAN.replace("1234.5", '"1,234.5"')],
    ["a sep= line", `sep=:\n${TABBED.replaceAll("\t", ":")}`],
    ["a byte-order mark", `\ufeff${CLEAN}`],
    ["UTF-16, little-endian", utf16()],
    ["UTF-16, big-endian", utf16().swap16()],
    ["mixed line ends", CLEAN.replace("\n", "\r\n").replace("5\n", "5\r")],
    ["no final newline", CLEAN.trimEnd()],
    [
      "spaces after separators",
      CLEAN.replace(/,(?! )/g, ", ").replace('\n"Oslo, N", 10001', '\n"Oslo, N", "10001"'),
    ],
    ["trailing separators", CLEAN.replaceAll("\n", ",\n")],
    ["empty rows and comments", `\n${CLEAN.replace("Rome", ",,\n  \n# checked\nRome")}\n\n`, ["blank_rows"]],
    ["N/A", CLEAN.replace("10001,", "10001,N/A")],
    ["an exponent", CLEAN.replace("1234.5", "+1.2345E+03")],
    ["a title", `Prices; all cities\n\n${CLEAN}`, ["title_rows"]],
    ["a padded title and notes", `Prices,,\nExported,2024-01-31,\n,,\n${CLEAN}`, ["title_rows"]],
    ["a Markdown fence", `\`\`\`csv\n${CLEAN}\`\`\`\n`, ["title_rows"]],
    ["a line of totals", `${CLEAN}Total,,1234.25\n`, ["total_row"]],
    ["a short line", CLEAN.replace("10001,", "10001"), ["short_rows"]],
  ])("%s", async (_, content, warnings = []) => {
    expect(await parse(content)).toEqual({ cells: CELLS, warnings });
  });
});

test.each([
  ["one column", "a\n1\n2\n", { a: [1, 2] }],
  ["one column with decimal commas", "a\n1,5\n2\n3,25\n", { a: [1.5, 2, 3.25] }],
  ["a header alone", "a,b\n", { a: [], b: [] }],
  ["an unnamed index", ",a\n0,x\n", { "column 1": [0], a: ["x"] }],
  ["names in brackets", "[mm],[kg]\n1,2\n", { "[mm]": [1], "[kg]": [2] }],
  ["years for names", "Sales\nshop,2023,2024\nx,1,2\n", { shop: ["x"], 2023: [1], 2024: [2] }],
  [
    "a name twice",
    "a,a,a (2),__proto__\n1,2,3,4",
    { a: [1], "a (3)": [2], "a (2)": [3], ["__proto__"]: [4] },
  ],
  ["quotes and line breaks", 'a,b\n"5"" nail\r\nrusty",1\n', { a: ['5" nail\r\nrusty'], b: [1] }],
  [
    "each line end within quotes",
    'a,b\r"1\r2\n3","w\r\nx"\r\n"4\n5",y\n',
    { a: ["1\r2\n3", "4\n5"], b: ["w\r\nx", "y"] },
  ],
  ["long identifiers", "a\n9007199254740993\n0x1f\n", { a: ["9007199254740993", "0x1f"] }],
  [
    "Total as a label",
    "a,b\nx,1\ny,1\nTotal,2\nTotal,3\n",
    { a: ["x", "y", "Total", "Total"], b: [1, 1, 2, 3] },
  ],
])("reads %s", async (_, content, cells) => {
  expect((await parse(content)).cells).toEqual(cells);
});

test("settles 1.234 by the file's decimal mark, or leaves it to the schema", async () => {
  const warnings = ["ambiguous_number"];
  expect(await parse("a;b\n1.234;0,5\n")).toEqual({ cells: { a: [1234], b: [0.5] }, warnings });
  expect(await parse("a;b\n1.234;5\n")).toEqual({ cells: { a: ["1.234"], b: [5] }, warnings });
  expect(await parse("a;b\n1.234;0.5\n")).toEqual({ cells: { a: [1.234], b: [0.5] }, warnings: [] });
  expect(await parse("a\n1.720\n950\n")).toEqual({ cells: { a: ["1.720", "950"] }, warnings });
  expect((await parse("a;b\n1,234;5\n")).cells.a).toEqual(["1,234"]);
});

test("reads every number to the same double as JavaScript does", async () => {
  const spellings = fc
    .sample(fc.tuple(fc.integer(), fc.integer({ min: -12, max: 6 })), { seed: 1, numRuns: 2000 })
    .flatMap(([digits, power]) => [String(digits * 10 ** power), (digits * 10 ** power).toFixed(4)])
    .filter((text) => !/^-?\d{16,}$/.test(text));
  expect((await parse(`a\n${spellings.join("\n")}`)).cells.a).toEqual(spellings.map(Number));
});

test("reads cells and characters that straddle the blocks of a long file", async () => {
  const notes = Array.from({ length: 12_000 }, (_, row) => `€${"é".repeat(row % 23)},\n"${row}"`);
  const text = formatCsv([["note", "row"], ...notes.map((note, row) => [note, row])]).replaceAll(
    "\n",
    "\r\n",
  );
  const note = notes.map((cell) => cell.replace("\n", "\r\n"));
  expect((await parse(text)).cells).toEqual({ note, row: [...notes.keys()] });
});

test.each([
  ["too many cells", 'a,b\n"x\ny",1\n2,3\n4,5,6\n7,8\n', "line 5 has 3 cells, but the header has 2"],
  ["an open quote", 'a,b\n1,2\n"x,3\n4,5\n', "line 3 has a quotation mark that is not closed"],
  ["a cell past the limit", `a,b\n1,${"x".repeat(100_001)}\n`, 'row 1 of column "b" is longer than 100000'],
  ["columns past the limit", `${"a,".repeat(20_000)}a\n`, "the table has more than 20000 columns"],
  [
    "a line past the limit",
    `a,b\n1,"${"x".repeat(2 ** 23 + 2 ** 17)}`,
    "line 2 runs on for more than 8388608",
  ],
])("refuses %s", async (_, content, message) => {
  await expect(parse(content)).rejects.toThrow(`Cannot read data.csv: ${message}`);
});

test("writes text that a spreadsheet would run as text, and numbers as numbers", () => {
  expect(formatCsv([["=1+1", "+1", "-x", "@a", "=a\nb", "a,b", -1.5, "plain"]])).toBe(
    `"'=1+1","'+1","'-x","'@a","'=a\nb","a,b",-1.5,plain\n`,
  );
});
