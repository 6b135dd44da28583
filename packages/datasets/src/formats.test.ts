import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createGenerator, isQuantabError } from "@quantab/core";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { cellsOf, fixture, parse, SALES, scratchFolder } from "./fixtures/tables.js";
import { readWhole } from "./formats.js";
import { readChunks, readTable } from "./index.js";

describe("JSON", () => {
  test.each([
    ["rows", '[{"a": 1, "b": "x"},\n{"a": null, "b": "y"}]'],
    ["lines", '{"a": 1, "b": "x"}\r\n\r\n{"b": "y"}\n'],
    ["rows in an envelope", '\ufeff{"count": 2, "data": [{"a": 1, "b": "x"}, {"b": "y"}]}'],
    ["Python's NaN", '[{"a": 1, "b": "x"}, {"a": NaN, "b": "y"}]'],
    ["arrays under a header", '[["a", "b"], [1, "x"], [null, "y"]]'],
    ["columns", '{"a": [1, null], "b": ["x", "y"]}'],
    ["pandas' default", '{"a": {"0": 1, "1": null}, "b": {"0": "x", "1": "y"}}'],
    ["pandas' split", '{"columns": ["a", "b"], "index": [0, 1], "data": [[1, "x"], [null, "y"]]}'],
  ])("reads %s, whatever the file is called", async (_, content) => {
    expect(await parse(content, "-")).toEqual({ cells: { a: [1, null], b: ["x", "y"] }, warnings: [] });
  });

  test("reads one object as one row, and leaves NaN in text alone", async () => {
    expect((await parse('{"a": "NaN \\" NaN", "b": -Infinity}\n')).cells).toEqual({
      a: ['NaN " NaN'],
      b: [-Infinity],
    });
  });

  test.each([
    ["rows", '[{"id": 900719925474099201, "n": 100000000000000000000}, {"id": 7, "n": 0.12345678901234567}]'],
    ["lines", '{"id": 900719925474099201, "n": 100000000000000000000}\r{"id": 7, "n": 0.12345678901234567}'],
  ])("keeps the digits of a long integer in %s, unless a double does", async (_, content) => {
    expect((await parse(content)).cells).toEqual({
      id: ["900719925474099201", "7"],
      n: [1e20, Number("0.12345678901234567")],
    });
  });

  test.each([
    ["a cut-off file", '[{"a": 1}, {"a"', "it is not valid JSON"],
    ["a bad line", '{"a": 1}\n{"a": 2}\n{a: 3}\n', "line 3 is not valid JSON"],
    ["a bare value", "12", "it holds no rows"],
    ["two tables", '{"x": [{"a": 1}], "y": [{"a": 1}]}', "several lists of rows (x, y)"],
    ["arrays in arrays", '[["a"], [[1]]]', "array 2 holds more than plain values"],
    ["uneven columns", '{"a": [1], "b": [1, 2]}', '"a" and "b" differ in length'],
    ["deep objects", `[${'{"a":'.repeat(18)}1${"}".repeat(18)}]`, "more than 16 levels deep"],
    ["deep arrays", "[".repeat(1_000_000), "more than 16 levels deep"],
  ])("refuses %s", async (_, content, message) => {
    await expect(parse(content, "data.json")).rejects.toThrow(message);
  });
});

test.each(["none", "snappy", "gzip", "zstd", "brotli", "lz4"])(
  "reads pyarrow's Parquet with codec %s",
  async (codec) => {
    expect((await parse(fixture(`sales-${codec}.parquet`))).cells).toEqual(SALES);
  },
);

describe("xlsx", () => {
  test("reads openpyxl's fullest sheet, under its title", async () => {
    expect(await parse(fixture("sales.xlsx"))).toEqual({
      cells: SALES,
      warnings: ["other_sheets", "title_rows", "blank_rows"],
    });
  });

  test("refuses a workbook that would unpack past the limit, by its directory alone", async () => {
    // Deflate packs at most 1,032 to 1, so the part must be large enough for its claim to be believed.
    const generator = createGenerator(0);
    const noise = new Uint8Array(2 ** 19).map(() => generator.integer(256));
    const bytes = Buffer.from(zipSync({ "xl/workbook.xml": noise }));
    bytes.writeUInt32LE(2 ** 28 + 1, bytes.lastIndexOf("PK\x01\x02") + 24);
    await expect(parse(bytes)).rejects.toThrow("unpacks to more than 256 MiB");
  });

  test("refuses a sheet with a value in its far corner", async () => {
    const parts = unzipSync(fixture("sales.xlsx"));
    const corner = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>';
    const sheet = "xl/worksheets/sheet2.xml";
    parts[sheet] = strToU8(strFromU8(parts[sheet]).replace("</sheetData>", corner));
    await expect(parse(zipSync(parts))).rejects.toThrow("span more than 20000000 cells");
  });
});

test.each([
  ["an empty file", Buffer.from(" \n\n"), "it is empty"],
  ["a binary file", Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0]), "it is not UTF-8 text"],
  ["a NUL", Buffer.from("a\nx\0\n"), "a stray NUL character"],
  ["gzip", gzipSync("a\n1\n"), "Unpack it first"],
  ["another zip archive", zipSync({ "a.csv": strToU8("a") }), "no xlsx workbook"],
  ["half a workbook", fixture("sales.xlsx").subarray(0, 2000), "it is a damaged workbook"],
  ["half a Parquet file", fixture("sales-snappy.parquet").subarray(0, 700), "damaged or unsupported Parquet"],
])("says what is wrong with %s", async (_, bytes, cause) => {
  const message = expect.stringContaining(cause);
  await expect(parse(bytes)).rejects.toMatchObject({
    name: "DataError",
    message,
    details: { path: "data.csv" },
  });
});

test.each(["sales-none.parquet", "sales-snappy.parquet", "sales.xlsx"])(
  "reads %s with a changed byte, or refuses it with an error of its own",
  async (name) => {
    const generator = createGenerator(name);
    const outcomes = new Set<unknown>();
    for (let trial = 0; trial < 60; trial++) {
      const bytes = fixture(name);
      bytes[generator.integer(bytes.length)] = generator.integer(256);
      outcomes.add(
        await parse(bytes).then(
          () => "read",
          (error) => (isQuantabError(error) ? "refused" : error),
        ),
      );
    }
    expect(outcomes).toEqual(new Set(["read", "refused"]));
  },
);

test.each([
  ["a.csv", "a,b\n", '"x",'],
  ["a.jsonl", '{"a": "', "xxxx"],
  ["-", '{"a": 1}\n{"a": "', "xxxx"],
])("refuses an endless line of %s as soon as it passes the limit", async (name, start, piece) => {
  let blocks = 0;
  async function* endless() {
    yield Buffer.from(start);
    for (const block = Buffer.from(piece.repeat(2 ** 14)); ; blocks++) yield block;
  }
  await expect(readWhole(endless(), name, {})).rejects.toThrow("than 8388608 characters");
  expect(blocks).toBeLessThanOrEqual(2 ** 23 / 2 ** 16);
});

describe("files", () => {
  test("names a missing file and a folder", async () => {
    const folder = scratchFolder();
    await expect(readTable(join(folder, "a.csv"))).rejects.toThrow(/a\.csv: there is no such file/);
    await expect(readTable(folder)).rejects.toThrow("it is a folder");
  });

  test.each([
    ["CSV", "row,a,b,c,d,e,f,g,h,day\n", (row: number, day: string) => `${row},1,1,1,1,1,1,1,1,${day}\n`],
    [
      "JSON Lines",
      "",
      (row: number, day: string) =>
        `{"row":${row},"day":"${day}","a":{"a":1,"b":1,"c":1,"d":1,"e":1,"f":1,"g":1,"h":1}}\n`,
    ],
  ])(
    "streams %s in chunks that add up to the table, and remember how dates are written",
    async (_, header, line) => {
      const path = join(scratchFolder(), "long");
      const rows = Array.from({ length: 35_000 }, (_, row) => row);
      writeFileSync(
        path,
        header + rows.map((row) => line(row, row < 9 ? "31/01/2024" : "01/02/2024")).join(""),
      );
      const chunks = [];
      for await (const chunk of readChunks(path)) chunks.push(chunk);
      expect(chunks.map((chunk) => chunk.firstRow)).toEqual([0, chunks[0].rows]);
      expect(chunks.flatMap((chunk) => cellsOf(chunk).row)).toEqual(rows);
      expect(chunks[1].columns.find(({ name }) => name === "day")).toMatchObject({
        levels: ["01/02/2024", "31/01/2024"],
      });
    },
  );
});
