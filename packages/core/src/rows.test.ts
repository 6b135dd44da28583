import { describe, expect, test } from "vitest";
import { isGap, nameKey, parseNumber, TableBuilder, tableFromRows } from "./rows.js";
import type { Row } from "./table.js";

const cellsOf = (rows: Row[]) =>
  tableFromRows(rows).columns.map((column) => [
    column.name,
    column.kind,
    column.kind === "text"
      ? [...column.codes].map((code) => column.levels[code] ?? null)
      : [...column.values],
  ]);

describe("tableFromRows", () => {
  test("types numbers, dates, booleans and bigints, and leaves gaps for null and absent keys", () => {
    const rows = [
      { size: 1.5, day: new Date(86_400_000), open: true, count: 7n, card: 2n ** 64n },
      { size: null, day: undefined, open: false, note: "late" },
    ];
    expect(cellsOf(rows.map((row) => Object.freeze(row)))).toEqual([
      ["size", "number", [1.5, NaN]],
      ["day", "date", [86_400_000, NaN]],
      ["open", "text", ["true", "false"]],
      ["count", "number", [7, NaN]],
      ["card", "text", ["18446744073709551616", null]],
      ["note", "text", [null, "late"]],
    ]);
  });

  test("turns a mixed column into text that reads back in one way only", () => {
    expect(
      cellsOf([{ a: 1.234 }, { a: null }, { a: "x" }, { a: new Date(0) }, { a: new Date(NaN) }]),
    ).toEqual([["a", "text", ["1.2340", null, "x", "1970-01-01T00:00:00.000Z", "Invalid Date"]]]);
  });

  test("flattens objects, and spells arrays and classes", () => {
    class Decimal {
      toString = () => "12.50";
    }
    expect(cellsOf([{ home: { city: "Oslo" }, tags: ["a", "b"], cost: new Decimal() }])).toEqual([
      ["home.city", "text", ["Oslo"]],
      ["tags", "text", ["[a,b]"]],
      ["cost", "text", ["12.50"]],
    ]);
  });

  test("joins two spellings of a key, unless a row has both", () => {
    expect(cellsOf([{ unitPrice: 1 }, { "Unit Price ": 2 }])).toEqual([["unitPrice", "number", [1, 2]]]);
    expect(cellsOf([{ a: 1 }, { A: 2, a: 3 }])).toEqual([
      ["a", "number", [1, 3]],
      ["A", "number", [NaN, 2]],
    ]);
  });

  test("takes __proto__ and constructor for names like any other", () => {
    expect(cellsOf(JSON.parse('[{"__proto__": 1, "constructor": 2}, {}]'))).toEqual([
      ["__proto__", "number", [1, NaN]],
      ["constructor", "number", [2, NaN]],
    ]);
  });

  test("refuses what is not rows, and what is past a limit", () => {
    const [loop, list]: [Record<string, unknown>, unknown[]] = [{}, []];
    loop.self = loop;
    list.push(list);
    const wide = Object.fromEntries(Array.from({ length: 20_001 }, (_, i) => [`c${i}`, i]));
    expect(() => tableFromRows({ a: 1 } as never)).toThrow("Put a single row in an array");
    expect(() => tableFromRows([{ a: 1 }, 2 as never])).toThrow("Row 2 is not an object");
    expect(() => tableFromRows([loop])).toThrow("more than 16 levels deep");
    expect(() => tableFromRows([{ list }])).toThrow("more than 16 levels deep");
    expect(() => tableFromRows([{ a: "x".repeat(100_001) }])).toThrow(
      'Row 1 of column "a" is longer than 100000',
    );
    expect(() => tableFromRows([wide])).toThrow("more than 20000 columns");
  });
});

test("a builder keeps its columns from one chunk to the next", () => {
  const builder = new TableBuilder();
  for (let row = 0; row < 40; row++) builder.add(row === 39 ? { a: row, b: 1 } : { a: row });
  expect(builder.take().columns[1]).toMatchObject({ values: Float64Array.of(...Array(39).fill(NaN), 1) });
  builder.add({ a: 40 });
  expect(builder.take()).toMatchObject({
    rows: 1,
    columns: [{ name: "a" }, { values: Float64Array.of(NaN) }],
  });
});

describe("spelling", () => {
  // By hand: the text, its value with a decimal point, its value with a decimal comma, and its unit.
  test.each([
    ["12", 12, 12, ""],
    ["1,234", 1234, 1.234, ""],
    ["0,234", NaN, 0.234, ""],
    ["1,234.5", 1234.5, NaN, ""],
    ["1.234.567,5", NaN, 1234567.5, ""],
    ["12,34,567", 1234567, NaN, ""],
    ["1\u202f234,5", NaN, 1234.5, ""],
    ["1'234.5", 1234.5, NaN, ""],
    ["−1,5e3", NaN, -1500, ""],
    ["($12.50)", -12.5, NaN, "$"],
    ["12,5- €", NaN, -12.5, "€"],
    ["7.3 %", 0.073, NaN, "%"],
    ["１２ m²", 12, 12, "m2"],
    ["-Inf", -Infinity, -Infinity, ""],
  ])("reads %s", (text, point, comma, unit) => {
    expect(parseNumber(text)).toEqual({ ".": point, ",": comma, unit });
  });

  test.each(["", ".", "0x1f", "1.2.3", "12 34", "2024-01-31", "10-20", "3+", "--1", "A12", "12:30"])(
    "takes %j for no number",
    (text) => expect(parseNumber(text)).toBeUndefined(),
  );

  test("knows gaps from labels, and names from their neighbours", () => {
    expect([" ", "N/A", "NaN", "#N/A", "None", "-", "Nat"].map(isGap)).toEqual([
      true,
      true,
      true,
      true,
      false,
      false,
      false,
    ]);
    expect(new Set(["Unit Price", " unit_price", "unit-price", "unitPrice"].map(nameKey)).size).toBe(1);
    expect(nameKey("t-1")).not.toBe(nameKey("t1"));
  });
});
