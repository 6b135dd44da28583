/**
 * An encoder's features, as `featureFunction` computes them. All of one rule are computed together, and in doubles, so
 * that they round to the same float32 and fall on the same side of a tree's threshold.
 */
import type { Inputs, Stored } from "@quantab/core";
import { DAY_MS, layoutOf, placesOf, restoreFeatures } from "@quantab/preprocessing/internal";
import type { Cells } from "./cells.js";
import { dayOfMonth, modulo, probit, sine, tablesOf } from "./functions.js";
import { checkKeys, refuseUnknown } from "./refusals.js";
import { concat, type Value, where } from "./value.js";

/** What a member sees. */
export interface Encoded extends Pick<Inputs, "numericCount" | "cardinalities"> {
  /** [N, numericCount], float32. */
  readonly numeric: Value;
  /** [N, categories], int64. */
  readonly categorical: Value;
  /** As in {@link Cells}. */
  readonly zeros: Value;
}

/** Maps G columns, [N, G], each by its own table. */
export type Rule = (cells: Value, tables: readonly number[][]) => Value;

const YEAR_MS = 365.2425 * DAY_MS;
const LANDMARK_EDGE = 1e-7;

const entry = (tables: readonly number[][], position: number): number[] =>
  tables.map((table) => table.at(position) as number);

/** A gap becomes `filling`. */
export function known(rule: Rule, filling = 0): Rule {
  return (cells, tables) => where(cells.isNaN(), filling, rule(cells, tables));
}

/** The table holds the origin and the unit. */
export const affine: Rule = (x, tables) => x.sub(entry(tables, 0)).div(entry(tables, 1));

function wave(periodMs: number, quarters: 0 | 1): Rule {
  return known((time) =>
    sine(
      time
        .apply("Mod", [periodMs], { fmod: 1 })
        .mul(2 * Math.PI)
        .div(periodMs),
      quarters,
    ),
  );
}

export const RULES: Readonly<Record<string, Rule>> = {
  landmarks: known(throughLandmarks),
  curve: known(alongCurves),
  clip: known((cells, tables) => {
    const x = affine(cells, tables).clamp(-1e9, 1e9);
    return x.div(x.mul(x).div(9).add(1).apply("Sqrt"));
  }),
  raw: (x, tables) => affine(x, tables).clamp(-1e38, 1e38),
  phase(time, tables) {
    const cycles = time.div(entry(tables, 0));
    return cycles.sub(cycles.floor());
  },
  gap: (x) => x.isNaN().to("double"),
  yearSine: wave(YEAR_MS, 0),
  yearCosine: wave(YEAR_MS, 1),
  dayOfMonth: known((time) => dayOfMonth(time.div(DAY_MS).floor()).sub(16).div(9)),
  daySine: wave(DAY_MS, 0),
  dayCosine: wave(DAY_MS, 1),
  weekday: known((time) => modulo(time.div(DAY_MS).floor().add(3), 7), 7),
  binary: (x, tables) => where(x.equal(entry(tables, 0)), 0, where(x.equal(entry(tables, 1)), 1, 2)),
  lookup: (slots, tables) => tablesOf(tables).at(slots.to("int64")),
};

function alongCurves(x: Value, tables: readonly number[][]): Value {
  const [xs, ys] = [0, 1].map((half) =>
    tables.map((own) => own.slice((half * own.length) / 2, ((half + 1) * own.length) / 2)),
  );
  const [knots, images] = [xs, ys].map(tablesOf);
  const above = knots
    .countBelow(x)
    .max(1)
    .min(xs.map(({ length }) => length - 1));
  const [right, top] = [knots.at(above), images.at(above)];
  const share = right.sub(x).div(right.sub(knots.at(above.sub(1))));
  const within = top.sub(share.mul(top.sub(images.at(above.sub(1)))));

  const [first, last, low, high] = [entry(xs, 0), entry(xs, -1), entry(ys, 0), entry(ys, -1)];
  const run = first.map((_, i) => (last[i] - first[i]) / (high[i] - low[i]));
  const beyond = (knot: number[], image: number[]): Value => x.sub(knot).div(run).apply("Tanh").add(image);
  return where(x.greater(last), beyond(last, high), where(x.greater(first), within, beyond(first, low)));
}

function throughLandmarks(cells: Value, tables: readonly number[][]): Value {
  const [x, landmarks, last] = [cells.fround(), tablesOf(tables), tables.map(({ length }) => length - 1)];
  const above = landmarks.countBelow(x).min(last);
  const end = landmarks.countBelow(x.add(x.apply("Abs").mul(Number.EPSILON).max(Number.MIN_VALUE)));
  const right = landmarks.at(above);
  const between = above.to("double").sub(right.sub(x).div(right.sub(landmarks.at(above.sub(1).max(0)))));
  const within = where(right.equal(x), above.add(end).sub(1).to("double").div(2), between);
  const isUnder = x.sub(LANDMARK_EDGE).fround().less(entry(tables, 0));
  const isOver = x.add(LANDMARK_EDGE).fround().greater(entry(tables, -1));
  return probit(where(isUnder, 0, where(isOver, last, within)).div(last), LANDMARK_EDGE);
}

/** [N, features], doubles. */
export function applyRules(
  { values, zeros }: Pick<Cells, "values" | "zeros">,
  features: readonly { readonly rule: string; readonly column: number; readonly table: ArrayLike<number> }[],
  rules: typeof RULES,
): Value {
  const order: number[] = [];
  const groups = [...new Set(features.map(({ rule }) => rule))].map((rule) => {
    if (!Object.hasOwn(rules, rule)) refuseUnknown("preprocessing", [rule]);
    const own = [...features.keys()].filter((i) => features[i].rule === rule);
    order.push(...own);
    const cells = values.gather(
      own.map((i) => features[i].column),
      1,
    );
    return rules[rule](
      cells,
      own.map((i) => Array.from(features[i].table)),
    );
  });
  const places = [...order.keys()].sort((a, b) => order[a] - order[b]);
  return concat(groups.length > 0 ? groups : [zeros]).gather(places, 1);
}

export function encode({ values, zeros }: Cells, encoder: Stored): Encoded {
  checkKeys("preprocessing", encoder.state as object, ["features", "places"]);
  const diagonals = placesOf(encoder).map(([north, east]) =>
    values
      .gather([east], 1)
      .mul([1, -1])
      .add(values.gather([north], 1))
      .div(2),
  );
  const cells = { values: concat([values, ...diagonals]), zeros };
  const features = restoreFeatures(encoder);
  for (const feature of features)
    checkKeys("preprocessing", feature, ["rule", "column", "cardinality", "table"]);
  const [numeric, categorical] = [false, true].map((isCode) =>
    applyRules(
      cells,
      features.filter(({ cardinality }) => cardinality > 0 === isCode),
      RULES,
    ),
  );
  const { numericCount, cardinalities } = layoutOf(encoder);
  return {
    numeric: numeric.to("float"),
    categorical: categorical.to("int64"),
    numericCount,
    cardinalities,
    zeros,
  };
}
