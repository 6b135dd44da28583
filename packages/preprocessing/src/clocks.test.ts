import { expect, test } from "vitest";
import { findClocks } from "./clocks.js";
import { encode, fitEncoder } from "./index.js";

const column = (name, values, kind = "number") => ({ name, kind, values: Float64Array.from(values) });
const days = (values) =>
  column(
    "day",
    values.map((day) => day * 86_400_000),
    "date",
  );

test("a number is a clock if it passes with time, whatever the order of the rows", () => {
  const columns = [
    column("price", [1, 2, 3, 4, 5]),
    days([3, 1, 2, 2, 4]),
    column("counter", [4, 1, 3, 2, 5]),
    column("days left", [1, 3, NaN, 2, 0]),
    column("month", [1, 11, 12, 12, 2]),
    column("born", [5, 9, 1, 7, 2], "date"),
  ];
  expect(findClocks({ rows: 5, columns }, "day").clocks).toEqual([1, 2, 3, 5]);
});

test.each([
  [days([0, 365]), true],
  [days([0, 366]), false],
  [column("day", [0, 10]), false],
])("only a date can span under a year: case %#", (time, expected) => {
  expect(findClocks({ rows: 2, columns: [time] }, "day").isUnderAYear).toBe(expected);
});

test.each([{ recipe: "practical" }, { recipe: "trees", maxLevels: 8 }])(
  "of a date's cycles only, the $recipe recipe tells weekdays apart and not weeks",
  (options) => {
    const month = Array.from({ length: 28 }, (_, day) => day);
    const train = { rows: 28, columns: [{ ...days(month), cyclesOnly: true }] };
    const { encoder } = fitEncoder(train, Float64Array.from(month), options);
    const inputsOf = (day) => encode({ rows: 1, columns: [days([day])] }, encoder);
    expect(inputsOf(23)).toEqual(inputsOf(2));
    expect(inputsOf(3)).not.toEqual(inputsOf(2));
  },
);
