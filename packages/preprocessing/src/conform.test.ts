import { selectRows } from "@quantab/core";
import { tableFromRows } from "@quantab/core/rows";
import { expect, test } from "vitest";
import { firstColumn, learn, tableOf } from "./fixtures/tables.js";
import { conform } from "./index.js";

/** Conforms `later` to the schema of `training`. */
function after(training: unknown[], later: unknown[], categorical: string[] = []) {
  const { table, warnings } = conform(tableOf({ a: later }), learn({ a: training }, { categorical }).schema);
  return { values: firstColumn(table), warnings };
}

const DAYS = ["2024-01-15", "2024-06-15"];
const FEBRUARY_FIRST = Date.UTC(2024, 1, 1);

// Expected values are read off the inputs by hand.
test.each([
  ["a number", [1, 20], [7.5, "7.5", " 7,5", "$7.50", "07.5"], 7.5],
  ["a comma among thousands", [800, 5000], ["1,234", "1.234", "1 234"], 1234],
  ["a comma among units", [0.5, 3], ["1,234", "1.234"], 1.234],
  ["a range that overrules training's mark", ["0.5", "3.5", "-"], ["1,234", "1.234"], 1.234],
  ["training's decimal mark", ["0,5", "9.000,5"], ["1.234", 1234], 1234],
  ["a percentage", ["5%", "50%"], ["12%", 0.12], 0.12],
  ["a flag", [0, 1], [true, "TRUE", 1], 1],
  ["a gap where training had none", [1, 2], [null, undefined, "", "N/A", "-", NaN], NaN],
  ["a date", DAYS, [new Date(FEBRUARY_FIRST), "1 Feb 2024", "01.02.2024", "2024/02/01"], FEBRUARY_FIRST],
  ["a date as a number", DAYS, [FEBRUARY_FIRST, FEBRUARY_FIRST / 1000, 45_323, 20_240_201], FEBRUARY_FIRST],
  [
    "training's order of day and month",
    ["15/01/2024", "15/06/2024"],
    ["01/02/2024", "1-2-24"],
    FEBRUARY_FIRST,
  ],
  ["a label", ["north", "South"], ["south", " SOUTH\u00a0"], 1],
  ["a truth value", ["no", "yes"], [true, "Y", 1, "TRUE"], 1],
  ["a code that lost its zeros", ["00501", "02134"], ["02134", 2134, "2134"], 1],
])("reads %s alike in every spelling, each in a table of one row", (_, training, spellings, value) => {
  for (const cell of spellings) expect(after(training, [cell])).toEqual({ values: [value], warnings: [] });
});

test("matches a numeric or dated category however it is typed", () => {
  expect(after([10, 7, 1.5], [7, "7", "7.0", 7n, "1,5", 10], ["a"]).values).toEqual([1, 1, 1, 1, 0, 2]);
  expect(after(DAYS, [new Date("2024-06-15"), "15 Jan 2024"], ["a"]).values).toEqual([1, 0]);
});

test("follows a column that proves the other order of day and month, and says so", () => {
  const { values, warnings } = after(["15/01/2024", "15/06/2024"], ["02/01/2024", "02/13/2024"]);
  expect([values[0], warnings]).toMatchObject([FEBRUARY_FIRST, [{ code: "other_date_order" }]]);
});

test("refuses a cell that neither the schema nor its column settles", () => {
  expect(() => after(DAYS, ["01/02/2024"])).toThrow("whether the day or the month comes first");
  expect(() => after([0, 5000], ["1,234"])).toThrow("That is 1234 or 1.234");
  expect(() => after(DAYS, [2024])).toThrow('should hold dates, but row 1 holds "2024"');
  expect(() => after(["1 kg", "9 kg"], ["5 lb"])).toThrow('row 1 holds "5 lb"');
  expect(() => after([1, 90], ["12%"])).toThrow('row 1 holds "12%"');
});

test("names the file's row for junk in a chunk, and overlooks junk that was selected away", () => {
  const [{ schema }, table] = [learn({ a: [1, 2] }), tableOf({ a: ["1", "oops"] })];
  expect(() => conform({ ...table, firstRow: 100 }, schema)).toThrow('is numeric, but row 102 holds "oops"');
  expect(firstColumn(conform(selectRows(table, [0]), schema).table)).toEqual([1]);
});

test("gives unseen labels the last level and a warning, and gaps neither", () => {
  expect(after(["x", "y"], ["z", null, "y"])).toMatchObject({
    values: [2, -1, 1],
    warnings: [{ code: "unseen_category", column: "a", message: expect.stringContaining('"z"') }],
  });
});

test("pulls far values in to ten ranges beyond training, with a warning", () => {
  expect(after([10, 20], [1e39, -Infinity, 100])).toMatchObject({
    values: [120, -90, 100],
    warnings: [{ code: "out_of_range", message: expect.stringContaining("1e+39") }],
  });
});

test("warns from half a range beyond training, since models do not extrapolate", () => {
  expect([25, 26].map((value) => after([10, 20], [value]).warnings.length)).toEqual([0, 1]);
});

test("finds columns by name in any order, and lists what is needed when one is absent", () => {
  const { schema } = learn({ "Unit Price": [1, 2], "home.floor": [3, 4] });
  const conformed = conform(tableFromRows([{ extra: "x", home: null, unit_price: 2 }]), schema).table;
  expect(conformed.columns).toEqual([
    { name: "Unit Price", kind: "number", values: Float64Array.of(2) },
    { name: "home.floor", kind: "number", values: Float64Array.of(NaN) },
  ]);
  expect(() => conform({ ...tableFromRows([{ unit_price: 2 }]), keyed: false }, schema)).toThrow(
    'lacks the column "home.floor". The model needs "Unit Price", "home.floor"',
  );
  expect(conform(tableFromRows([]), schema).table).toMatchObject({ rows: 0, columns: { length: 2 } });
});

test("does not stand one feature in for another that differs in case", () => {
  const { schema } = learn({ t: [1, 2], T: [3, 4] });
  expect(conform(tableFromRows([{ t: 1 }]), schema).warnings).toMatchObject([
    { code: "missing_column", column: "T" },
  ]);
});
