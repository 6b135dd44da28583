import fc from "fast-check";
import { expect, test } from "vitest";
import { axes, axis, FONT_SIZE, shorten, textWidth } from "./axis.js";

const labels = (values, options = {}, length = 400) => {
  const { ticks, tickFormat } = axis("x", length, { values, ...options }).scale;
  return ticks.map((tick) => tickFormat(tick)).join(" ");
};
/** What a reader takes a label for. */
const read = (label) =>
  Number(
    label
      .replaceAll("−", "-")
      .replaceAll(",", "")
      .replace(/[KMBT]$/, (unit) => `e${3 * " KMBT".indexOf(unit)}`),
  );

test.each([
  [[0, 2_767_891_499], {}, "0 500M 1B 1.5B 2B 2.5B"],
  [[1996, 2004], {}, "1996 1997 1998 1999 2000 2001 2002 2003 2004"],
  [[1_000_001, 1_000_003], {}, "1,000,001 1,000,002 1,000,003"],
  [[-0.1, 0.2], {}, "−0.10 −0.05 0 0.05 0.10 0.15 0.20"],
  [[0, 4e-9], {}, "0 1e−9 2e−9 3e−9 4e−9"],
  [[1, 3], { whole: true }, "1 2 3"],
  [[0, 1], { percent: true }, "0% 20% 40% 60% 80% 100%"],
  [[1e-5, 0.2], { log: true }, "1e−5 0.0001 0.001 0.01 0.1"],
  [[0, 4], { log: true, whole: true }, "0 1 2 3 4"],
  [[8, 64], { log: true, ticks: [8, 16, 32, 64] }, "8 16 32 64"],
  [[10], {}, "9.0 9.5 10.0 10.5 11.0"],
  [[Number.NaN], { whole: true }, "0 1"],
])("labels %j with %j as %s", (values, options, expected) => {
  expect(labels(values, options)).toBe(expected);
});

test("at any scale and length, labels differ, keep every digit, and neither touch nor leave the chart", () => {
  const size = fc.tuple(fc.integer({ min: 1000, max: 9999 }), fc.integer({ min: -12, max: 9 }));
  const number = size.map(([digits, exponent]) => digits * 10 ** exponent);
  const value = fc.oneof(
    number,
    number.map((x) => -x),
    fc.constant(0),
  );
  const narrow = fc.tuple(value, fc.integer({ min: 0, max: 17 })).map(([x, n]) => [x, x * (1 + 10 ** -n)]);
  const options = fc.record({
    values: fc.oneof(narrow, fc.array(value, { minLength: 1, maxLength: 3 })),
    log: fc.boolean(),
    whole: fc.boolean(),
    inset: fc.constantFrom(0, 6),
  });
  const holds = (width, height, x, y) => {
    const chart = axes({ width, height, marginTop: 10, marginBottom: 30 }, x, y);
    const ranges = { x: [chart.marginLeft, width - chart.marginRight], y: [10, height - 30] };
    for (const [name, { values, whole }] of Object.entries({ x, y })) {
      const { type, domain, inset, ticks, tickFormat } = chart[name];
      expect(domain[0]).toBeLessThan(domain[1]);
      expect([...values, ...ticks].filter((v) => v < domain[0] || v > domain[1])).toEqual([]);
      expect(ticks.length).toBeGreaterThan(name === "y" || width > 600 ? 1 : 0);
      expect(ticks.map((tick) => read(tickFormat(tick)))).toEqual(ticks.map((tick) => tick + 0));
      expect(!whole || ticks.every(Number.isInteger)).toBe(true);

      const warp = type === "log" ? Math.log : Number;
      const [from, to] = [ranges[name][0] + inset, ranges[name][1] - inset];
      let edge = 0;
      for (const tick of ticks) {
        const at =
          from + ((to - from) * (warp(tick) - warp(domain[0]))) / (warp(domain[1]) - warp(domain[0]));
        const half = (name === "x" ? textWidth(tickFormat(tick)) : FONT_SIZE) / 2;
        expect(at - half).toBeGreaterThanOrEqual(edge);
        edge = at + half;
        if (name === "y") expect(textWidth(tickFormat(tick))).toBeLessThan(chart.marginLeft);
      }
      expect(edge).toBeLessThanOrEqual(name === "x" ? width : height);
    }
  };
  const [widths, heights] = [fc.integer({ min: 240, max: 1200 }), fc.integer({ min: 160, max: 600 })];
  fc.assert(fc.property(widths, heights, options, options, holds), { seed: 1, numRuns: 200 });
});

test("a long name loses its middle, and no more than it must", () => {
  // By hand: a digit is 7.68 px and the ellipsis 12, so 60 px hold six digits.
  expect(shorten("0123456789", 60)).toBe("012…789");
  expect(shorten("a\n b", 60)).toBe("a b");
});
