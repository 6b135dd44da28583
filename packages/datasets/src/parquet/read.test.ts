import { expect, test } from "vitest";
import { fixture, parse } from "../fixtures/tables.js";

test("reads pyarrow's decimals exactly, and a struct as JSON's objects are read", async () => {
  // What tools/oracles/formats.py writes: decimals as bytes, as 64 bits and as 32.
  const ids = ["900719925474099201", "-900719925474099202", null];
  expect((await parse(fixture("types.parquet"))).cells).toEqual({
    id: ids,
    short: ids,
    price: [1.5, -0.05, 3],
    "item.size.cm": [2.5, null, null],
    "item.tags": ["[a,b]", null, null],
    ratio: [Math.fround(0.1), null, 2],
    day: [new Date("2024-01-31"), null, null],
    at: [new Date("2024-01-31T10:00:00.123Z"), new Date("2024-01-31"), null],
  });
  expect(new Set((await parse(fixture("long-ids.parquet"))).cells.label).size).toBe(4);
  expect(Object.keys((await parse(fixture("nested.parquet"))).cells)).toEqual(["item.x", "item.kind", "y"]);
});

test("refuses a page that fails its checksum", async () => {
  const bytes = fixture("types.parquet");
  bytes[bytes.indexOf(new Uint8Array(Float32Array.of(0.1).buffer))] ^= 1;
  await expect(parse(bytes)).rejects.toThrow('a page of column "ratio" fails its checksum');
});

test("refuses a footer that claims too few rows, and reads a file that has none", async () => {
  /** The file of three rows in one group, with another count for the file and for the group. */
  const claiming = (ofFile: number, ofGroup: number) => {
    const bytes = fixture("types.parquet");
    // In Thrift, 0x16 is the next field as a 64-bit integer, which is stored doubled.
    const footer = bytes.length - 8 - bytes.readUInt32LE(bytes.length - 8);
    bytes[bytes.indexOf("\x16\x06\x19\x1c", footer) + 1] = 2 * ofFile;
    bytes[bytes.lastIndexOf("\x16\x06\x26") + 1] = 2 * ofGroup;
    return parse(bytes);
  };
  await expect(claiming(0, 3)).rejects.toThrow("its footer claims 0 rows, but its row groups hold 3");
  await expect(claiming(0, 0)).rejects.toThrow("its footer claims no rows");
  await expect(claiming(2, 2)).rejects.toThrow("its footer claims 2 rows");
  expect((await parse(fixture("no-rows.parquet"))).cells.price).toEqual([]);
});
