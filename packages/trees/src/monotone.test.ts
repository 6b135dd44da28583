import { type Column, selectRows } from "@quantab/core";
import { describe, expect, test } from "vitest";
import { BARE, ENGINES, fitWith, labelled, numbers, untidy } from "./fixtures/fits.js";

const directed = (column, direction): Column => ({ ...column, direction });

describe.each(Object.entries(ENGINES))("by hand, on the %s kernel", (_, engine) => {
  const fit = async (train, options) =>
    (await fitWith(train, { ...BARE, ...options }, { engine }))
      .predict()
      .map((y) => Math.round(1e4 * y) / 1e4 + 0);

  test("a stump passes over the best cut if that goes the wrong way", async () => {
    // Cutting after the first row would gain most, but falls. After the third, the means are 3 and 5.
    const [targets, x] = [[9, 0, 0, 5], numbers([1, 2, 3, 4])];
    expect(await fit(labelled(targets, directed(x, 1)), {})).toEqual([3, 3, 3, 5]);
    expect(await fit(labelled(targets, directed(x, -1)), {})).toEqual([9, 1.6667, 1.6667, 1.6667]);
  });

  test.each(["leafwise", "symmetric"])(
    "%s leaves that are no siblings meet at their mean",
    async (growth) => {
      // x is cut first, and then z. At z = 1 the target falls with x, from 4 to 2. At z = 0 it stays as it is.
      const columns = [directed(numbers([0, 0, 1, 1]), 1), numbers([0, 1, 0, 1])];
      expect(await fit(labelled([-4, 4, 10, 2], ...columns), { leaves: 4, growth })).toEqual([-4, 3, 10, 3]);
    },
  );

  test("gaps have no place in the order", async () => {
    const x = directed(numbers([1, 2, NaN, NaN]), 1);
    expect(await fit(labelled([4, 4, 0, 0], x), {})).toEqual([4, 4, 0, 0]);
  });
});

const SHAPES = [
  { growth: "leafwise" },
  { growth: "symmetric", pathSmoothing: 4 },
  { growth: "leafwise", thresholds: "random", l2: 0 },
  { growth: "leafwise", loss: "quantile" },
];
const cases = [...SHAPES.map((options) => ({ options, classes: 0 })), { options: SHAPES[1], classes: 2 }];

test.each(cases)(
  "both kernels grow the same, and no step goes the wrong way: %j",
  async ({ options, classes }) => {
    // The target rises with the second column only where the first is positive, and the third is noise.
    const free = untidy(300, classes, 1);
    const directions = [1, 1, -1];
    const columns = free.table.columns.map((column, i) => directed(column, directions[i]));
    const train = { ...free, table: { rows: 300, columns } };
    const all = { rounds: 8, patience: 0, lr: 0.4, leaves: 32, ...options };
    const [native, plain] = [
      await fitWith(train, all, { classes }),
      await fitWith(train, all, { classes, engine: ENGINES.plain }),
    ];
    expect(plain.fitted.tensors).toEqual(native.fitted.tensors);

    const [rows, steps] = [60, 50];
    const stepsOf = ({ predict }) =>
      directions.flatMap((direction, place) => {
        const table = selectRows(
          free.table,
          Array.from({ length: rows * steps }, (_, i) => Math.floor(i / steps)),
        );
        const { values } = table.columns[place];
        values.set(values.map((_, i) => (i % steps) / 4 - 3.5));
        const own = predict(table).filter((_, i) => !classes || i % 2);
        return own.flatMap((value, i) => (i % steps ? direction * (value - own[i - 1]) : []));
      });
    const moves = stepsOf(native);
    expect(moves.filter((move) => move < 0)).toEqual([]);
    expect(moves.filter((move) => move > 0).length).toBeGreaterThan(100);
    expect(Math.min(...stepsOf(await fitWith(free, all, { classes })))).toBeLessThan(-0.1);
  },
);
