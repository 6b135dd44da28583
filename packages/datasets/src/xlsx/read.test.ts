import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, onTestFinished, test, vi } from "vitest";
import { fixture, parse } from "../fixtures/tables.js";
import { numberFormat } from "./number-format.js";

const cellsIn = async (name: string) => (await parse(fixture(name))).cells;

test("passes over a hidden sheet and a chart's sheet", async () => {
  const cells = await cellsIn("plain.csv");
  expect(await parse(fixture("hidden-sheet.xlsx"))).toEqual({ cells, warnings: ["other_sheets"] });
  expect(await parse(fixture("chart-sheet.xlsx"))).toEqual({ cells, warnings: [] });
});

test("reads the sheet that is named, and lists the sheets if there is no such one", async () => {
  const book = fixture("sales.xlsx");
  expect(await parse(book, "a", { sheet: "notes" })).toEqual({
    cells: { "Figures are provisional.": [] },
    warnings: [],
  });
  await expect(parse(book, "a", { sheet: "Costs" })).rejects.toThrow(
    'no sheet "Costs". Choose from "Notes", "Sales"',
  );
});

test("dates from 1904 and durations agree with the same table in CSV", async () => {
  const [days] = Object.values(await cellsIn("dates.csv"));
  expect(Object.values(await cellsIn("dates-1904.xlsx"))[0]).toEqual(
    days.map((day) => new Date(day as string)),
  );
  const seconds = (text: unknown) =>
    String(text)
      .split(":")
      .reduce((sum, part) => 60 * sum + Number(part), 0);
  expect((await cellsIn("durations.xlsx")).time).toEqual((await cellsIn("durations.csv")).time.map(seconds));
});

test.each(["types.xlsx", "types-iso.xlsx"])("reads %s the same in any time zone", async (name) => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(new Date(0).getHours()).toBe(9);
  // What tools/oracles/formats.py writes.
  expect(await cellsIn(name)).toEqual({
    at: [new Date("2024-01-31T10:30Z"), new Date("2024-02-01")],
    clock: [3 * 3600 + 3 * 60 + 51, 0],
    took: [27 * 3600 + 1.5, 120],
    code: [7, 1234],
    price: [1.5, 0.125],
    note: ["NA", null],
  });
});

test("an ISO date without an offset is in UTC", async () => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  onTestFinished(() => void vi.unstubAllEnvs());
  const parts = unzipSync(fixture("types.xlsx"));
  parts["xl/worksheets/sheet1.xml"] = strToU8(
    '<worksheet><sheetData><row r="1"><c r="A1" t="str"><v>at</v></c></row>' +
      '<row r="2"><c r="A2" t="d"><v>2024-01-31T10:30:00</v></c></row></sheetData></worksheet>',
  );
  expect((await parse(zipSync(parts))).cells).toEqual({ at: [new Date("2024-01-31T10:30Z")] });
});

test.each([
  [
    "date",
    [
      "yyyy-mm-dd h:mm",
      "[$-409]d\\-mmm\\-yy;@",
      "mmmm",
      'yyyy"年"m"月"',
      "[$-F800]dddd",
      "d/m/yy h:mm:ss.000",
    ],
  ],
  ["duration", ["[h]:mm:ss", "[mm]", "mm:ss.0", "[$-F400]h:mm:ss\\ AM/PM", '[Red]h"d"mm']],
  [
    "number",
    ["General", '0.0 "days"', "0.00E+00", "[Red]#,##0", "@", "General\\ \\m", "_-* #,##0 [$kr.-406]_-"],
  ],
])("tells the formats of a %s", (kind, codes) => {
  expect(codes.filter((code) => numberFormat(164, code).kind !== kind)).toEqual([]);
});

test("reads prefixed elements, rich text, escapes, long integers and cells without an address", async () => {
  const parts = unzipSync(fixture("types.xlsx"));
  const text = (xml: string) => `<x:c t="inlineStr"><x:is>${xml}</x:is></x:c>`;
  const rich = "<x:r><x:t>R&amp;D</x:t></x:r><x:r><x:t>_x000A_2</x:t></x:r><x:rPh><x:t>no</x:t></x:rPh>";
  parts["xl/worksheets/sheet1.xml"] = strToU8(
    `<x:worksheet xmlns:x="m"><x:sheetData><x:row>${text("<x:t>a</x:t>")}${text("<x:t>b</x:t>")}</x:row>` +
      `<x:row>${text(rich)}<x:c><x:f>1+1</x:f><x:v>900719925474099201</x:v></x:c></x:row></x:sheetData></x:worksheet>`,
  );
  expect((await parse(zipSync(parts))).cells).toEqual({ a: ["R&D\n2"], b: ["900719925474099201"] });
});

test("refuses a sheet in which a digit has changed", async () => {
  const stored = zipSync(unzipSync(fixture("types.xlsx")), { level: 0 });
  stored[strFromU8(stored, true).indexOf("<v>1234<") + 3] = "9".charCodeAt(0);
  await expect(parse(stored)).rejects.toThrow("xl/worksheets/sheet1.xml fails its checksum");
});
