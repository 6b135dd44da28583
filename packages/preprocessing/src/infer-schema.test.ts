import { describe, expect, test } from "vitest";
import { firstColumn, learn, tableOf, times } from "./fixtures/tables.js";
import { findColumn, readLabels, readNumbers, readTimes } from "./index.js";

// Expected values are read off the inputs by hand.
describe("numbers", () => {
  test.each([
    ["padding and gaps", [" 1.5 ", "N/A", "-", "none", "", "2"], [1.5, NaN, NaN, NaN, NaN, 2]],
    ["decimal commas", ["1,5", "1,234", "2"], [1.5, 1.234, 2]],
    ["thousands points", ["1.234", "2.000,5"], [1234, 2000.5]],
    ["thousands commas", ["950", "1,234", "12,000"], [950, 1234, 12000]],
    ["three decimals", ["1.234", "2.500"], [1.234, 2.5]],
    ["dollars", ["$1,200.50", "($3)", "0"], [1200.5, -3, 0]],
    ["euros", ["1.200 €", "950 €"], [1200, 950]],
    ["percentages", ["12%", "7.5 %", "0"], [0.12, 0.075, 0]],
    ["one unit", ["12 kg", "3.5KG"], [12, 3.5]],
    ["numbers beside text", [1.234, "2,5"], [1.234, 2.5]],
  ])("reads %s", (_, cells, values) => {
    const { schema, features } = learn({ a: cells });
    expect([schema.columns[0].kind, firstColumn(features)]).toEqual(["number", values]);
  });

  test("names the ambiguity where a mark could be either", () => {
    expect(() => learn({ a: ["1,234", "2,500"] })).toThrow(/row 1 holds "1,234". That is 1234 or 1.234/);
    expect(() => learn({ a: ["517", "1.720"] })).toThrow('row 2 holds "1.720". That is 1.72 or 1720');
  });

  test.each(["12..5", "call me", "1.2k", "15%"])(
    "refuses a stray %j rather than make a category",
    (stray) => {
      const a = times(40, (row) => (row % 20 === 7 ? stray : row / 2));
      expect(() => learn({ a })).toThrow(`Column "a" is numeric, but row 8 holds "${stray}"`);
      expect(learn({ a }, { categorical: ["A"] }).schema.columns[0].kind).toBe("category");
    },
  );

  test("says so when a rare leading zero makes a column a category", () => {
    const { warnings } = learn({ zip: times(60, (row) => (row === 9 ? "02134" : 10_000 + (row % 7))) });
    expect(warnings).toMatchObject([{ code: "mixed_column", message: expect.stringContaining('"02134"') }]);
  });

  test("takes a short scale with a recurring word for a category, and says so", () => {
    const { schema, warnings } = learn({ children: times(100, (row) => (row < 6 ? "3+" : row % 3)) });
    expect(schema.columns[0]).toMatchObject({ levels: ["0", "1", "2", "3+"] });
    expect(warnings).toMatchObject([{ code: "mixed_column", column: "children" }]);
  });
});

describe("dates", () => {
  test.each([
    "2024-03-25",
    "2024/3/25",
    "25/03/2024",
    "3/25/24",
    "25.03.2024",
    "25 Mar 2024",
    "25-MAR-24",
    "25MAR2024",
    "Mar 25 2024",
    "Monday, March 25th, 2024",
    "2024-03-25T00:00:00.000Z",
    "2024-03-25 05:30+0530",
    "2024-03-24T19:00:00-05:00",
    "3/25/2024 12:00:00 AM",
    "Mon Mar 25 2024 01:00:00 GMT+0100 (Central European Standard Time)",
  ])("reads %s", (cell) => {
    const { schema, features } = learn({ a: [cell, new Date(0)] });
    expect([schema.columns[0].kind, firstColumn(features)]).toEqual(["date", [Date.UTC(2024, 2, 25), 0]]);
  });

  test("settles the order of day and month for the whole column", () => {
    expect(firstColumn(learn({ a: ["01/02/2024", "13/02/2024"] }).features)[0]).toBe(Date.UTC(2024, 1, 1));
    expect(firstColumn(learn({ a: ["01/02/2024", "02/13/2024"] }).features)[0]).toBe(Date.UTC(2024, 0, 2));
  });

  test("refuses an order that is unknown or mixed, and a day that does not exist", () => {
    const ambiguity = /whether the day or the month comes first, but row 1 holds "01\/02\/2024"/;
    expect(() => learn({ a: ["01/02/2024", "03/04/2024"] })).toThrow(ambiguity);
    expect(() => learn({ a: ["01/02/2024", "13/01/2024", "01/13/2024"] })).toThrow(ambiguity);
    expect(() => learn({ a: ["2023-02-27", "2023-02-28", "2023-02-29"] })).toThrow(
      'row 3 holds "2023-02-29"',
    );
  });
});

describe("categories", () => {
  test.each([
    [
      "case, padding and accents",
      ["Köln", " KO\u0308LN ", "Köln.", "bonn", "N/A"],
      ["bonn", "Köln"],
      [1, 1, 1, 0, -1],
    ],
    ["zero-padded codes", ["00501", "10001", "00501"], ["10001", "00501"], [1, 0, 1]],
    [
      "long codes",
      ["90071992547409931", "90071992547409932"],
      ["90071992547409931", "90071992547409932"],
      [0, 1],
    ],
    ["truth values", [true, "no", "Yes", "FALSE", "no"], ["no", "true"], [1, 0, 1, 0, 0]],
    ["letters that are no truth values", ["F", "N", "T"], ["F", "N", "T"], [0, 1, 2]],
    ["numbers before text", ["10", "b", 9, "a", "9.0", "c"], ["9", "10", "a", "b", "c"], [1, 3, 0, 2, 0, 4]],
    ["versions and rooms", ["1.2.10", "room 1"], ["1.2.10", "room 1"], [0, 1]],
  ])("sorts and merges %s", (_, cells, levels, codes) => {
    const { schema, features } = learn({ a: cells });
    expect([schema.columns[0], firstColumn(features)]).toEqual([
      { name: "a", kind: "category", levels },
      codes,
    ]);
  });
});

describe("dropping", () => {
  const columns = {
    "Unnamed: 0": times(30, (row) => row),
    customerId: times(30, (row) => 1000 + 37 * row),
    token: times(30, (row) => `t${row}x`),
    review: times(30, (row) => `${row % 20} things that I have to say about this product, at some length`),
    blank: times(30, (row) => (row % 2 ? "n/a" : null)),
    remark: times(30, (row) => (row === 4 ? "checked" : null)),
    same: times(30, (row) => (row % 2 ? "A" : "a ")),
    year: times(30, (row) => 1990 + row),
    dose: times(30, (row) => row),
    price_index: times(30, (row) => 100 + 7 * row),
    store_id: times(30, (row) => row % 4),
    flag: times(30, (row) => (row % 2 ? 1 : null)),
  };

  test("drops identifiers, empty and constant columns with a reason, and keeps sorted quantities", () => {
    const { schema, dropped, warnings } = learn(columns);
    expect(dropped.map(({ name, reason }) => `${name}: ${reason}`)).toEqual([
      "Unnamed: 0: it counts the rows",
      "customerId: it is an identifier",
      "token: nearly every row has its own value",
      "blank: it is empty",
      "remark: it is empty but for one row",
      "same: it is constant",
    ]);
    expect(schema.columns.map(({ name }) => name)).toEqual([
      "review",
      "year",
      "dose",
      "price_index",
      "store_id",
      "flag",
    ]);
    expect(warnings).toMatchObject([{ code: "row_counter", column: "dose" }]);
  });

  test("drops no identifier under the paper's protocol", () => {
    expect(learn(columns, { literal: true }).dropped.map(({ name }) => name)).toEqual([
      "blank",
      "remark",
      "same",
    ]);
  });
});

describe("columns with a role", () => {
  const table = tableOf({ "Unit Price": ["1,5", "", "2"], a: [1, Infinity, 3], A: ["x", "y", "X"] });

  test("are found by their exact name first, and else loosely", () => {
    expect(["unit_price", "A"].map((name) => findColumn(table, name, "target").name)).toEqual([
      "Unit Price",
      "A",
    ]);
    expect(() => findColumn(table, " a", "target")).toThrow('fits the columns "a", "A"');
    expect(() => findColumn(table, "prize", "target")).toThrow(
      'There is no target column "prize". Choose from "Unit Price", "a", "A".',
    );
  });

  test("are read as numbers, times or labels", () => {
    const [price, infinite, label] = table.columns;
    expect([...readNumbers(price, "target")]).toEqual([1.5, NaN, 2]);
    expect(() => readNumbers(infinite, "weight")).toThrow(/is the weight .* row 2 holds "Infinity"/);
    expect(() => readNumbers(label, "target")).toThrow(
      'is the target and must be numeric, but row 1 holds "x"',
    );
    expect([...readTimes(price)]).toEqual([1.5, NaN, 2]);
    expect([...readTimes(tableOf({ a: ["2 Jan 1970", null] }).columns[0])]).toEqual([86_400_000, NaN]);
    expect(readLabels(label)).toEqual({ codes: Int32Array.of(0, 1, 0), levels: ["x", "y"] });
  });
});

describe("a type that the user names", () => {
  test("makes numbers of codes and of an identifier", () => {
    expect(firstColumn(learn({ a: ["007", "012"] }, { numeric: ["a"] }).features)).toEqual([7, 12]);
    expect(learn({ id: times(30, (row) => row) }, { numeric: ["id"] }).dropped).toEqual([]);
  });

  test("makes dates of eight digits, even where they could be seconds of 1970", () => {
    const { features } = learn({ a: [19700301, 20240325, null] }, { dates: ["a"] });
    expect(firstColumn(features)).toEqual([Date.UTC(1970, 2, 1), Date.UTC(2024, 2, 25), NaN]);
  });

  test.each([
    [{ numeric: ["a"] }, ["1", "low", "high"], 'is numeric, but row 2 holds "low"'],
    [{ dates: ["a"] }, [20240325, 2019], 'should hold dates, but row 2 holds "2019"'],
    [{ dates: ["a"], categorical: ["a"] }, [1, 2], "is given two types"],
  ])("%j refuses %j", (options, cells, message) => {
    expect(() => learn({ a: cells }, options)).toThrow(message);
  });
});
