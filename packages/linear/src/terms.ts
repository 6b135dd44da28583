/** A table's numbers, dates and categories as blocks of a design matrix. */
import { mean, quantileOfSorted, standardScaling, type Table } from "@quantab/core";
import {
  type Block,
  blockOf,
  calendarRules,
  directionOf,
  featureFunction,
  range,
} from "@quantab/preprocessing/internal";
import * as z from "zod/mini";

/** One column of the design, or with `levels` a one-hot block. */
export interface Term {
  /** The position in the table. */
  readonly column: number;
  readonly rule: (typeof RULES)[number];
  /** For "line" and "squeezed": the input is (x − centre) / scale, and under "squeezed" its asinh less `mean`. */
  readonly centre?: number;
  readonly scale?: number;
  readonly mean?: number;
  readonly levels?: number;
}

const RULES = [
  "line",
  "squeezed",
  "gap",
  "yearSine",
  "yearCosine",
  "dayOfMonth",
  "weekday",
  "hour",
  "level",
] as const;
/** A number that is more skewed than this also enters on a scale like the logarithm's. */
const MOST_SKEW = 2;
const HOUR_MS = 3_600_000;

export function fitTerms(table: Table): Term[] {
  return table.columns.flatMap((source, column): Term[] => {
    // A gap is a level, and the first.
    if (source.kind === "text") return [{ column, rule: "level", levels: source.levels.length + 1 }];
    const known = source.values.filter((value) => !Number.isNaN(value));
    const terms: Term[] = known.length > 0 && known.length < table.rows ? [{ column, rule: "gap" }] : [];
    if (known.every((value) => value === known[0])) return terms;
    const { offset: centre, scale } = standardScaling(known);
    if (!(source.kind === "date" && source.cyclesOnly)) terms.push({ column, rule: "line", centre, scale });
    if (source.kind === "date") return source.direction ? terms : [...terms, ...calendarTerms(column, known)];
    const skew = mean(known.map((value) => ((value - centre) / scale) ** 3));
    return Math.abs(skew) > MOST_SKEW ? [...terms, ...squeezed(column, known.sort(), scale)] : terms;
  });
}

function calendarTerms(column: number, times: Float64Array): Term[] {
  return calendarRules(times).flatMap((rule): Term[] => {
    if (rule === "weekday") return [{ column, rule, levels: 8 }];
    if (rule === "daySine") return [{ column, rule: "hour", levels: 25 }];
    return rule === "yearSine" || rule === "yearCosine" || rule === "dayOfMonth" ? [{ column, rule }] : [];
  });
}

function squeezed(column: number, sorted: Float64Array, deviation: number): Term[] {
  const [lower, centre, upper] = [0.25, 0.5, 0.75].map((level) => quantileOfSorted(sorted, level));
  if (!(upper - lower > 1e-9 * deviation)) return [];
  const scale = (upper - lower) / 2;
  const own = mean(sorted.map((value) => Math.asinh((value - centre) / scale)));
  return [{ column, rule: "squeezed", centre, scale, mean: own }];
}

/** A gap in a number or a date becomes the mean. Nothing is clipped, so a trend carries on past the training range. */
function functionOf({ rule, centre = 0, scale = 1, mean = 0 }: Term): (cell: number) => number {
  switch (rule) {
    case "line":
      return (value) => (value - centre) / scale || 0;
    case "squeezed":
      return (value) => Math.asinh((value - centre) / scale) - mean || 0;
    case "hour":
      return (time) => (Number.isNaN(time) ? 24 : ((Math.floor(time / HOUR_MS) % 24) + 24) % 24);
    case "level":
      return (code) => code + 1;
    default:
      return featureFunction({ rule, table: [] });
  }
}

/** One dense block, and then the one-hot ones. */
export function termBlocks({ rows, columns }: Table, terms: readonly Term[], numberGain: number): Block[] {
  const cellsOf = ({ column }: Term): Float64Array | Int32Array => {
    const source = columns[column];
    return source.kind === "text" ? source.codes : source.values;
  };
  const dense = terms.filter(({ levels }) => !levels);
  const values = new Float32Array(rows * dense.length);
  for (const [place, term] of dense.entries()) {
    const [cells, apply] = [cellsOf(term), functionOf(term)];
    for (let row = 0; row < rows; row++) values[row * dense.length + place] = apply(cells[row]);
  }
  const oneHot = terms.flatMap((term) =>
    term.levels
      ? blockOf({ kind: "identity", width: term.levels }, Int32Array.from(cellsOf(term), functionOf(term)))
      : [],
  );
  return [blockOf({ kind: "dense", width: dense.length, values }, range(rows), numberGain), ...oneHot];
}

/** The terms without those whose weight goes against their column's direction. `weights` begin with the intercept. */
export function withoutOpposed({ columns }: Table, terms: readonly Term[], weights: Float64Array): Term[] {
  const opposed = terms
    .filter(({ levels }) => !levels)
    .filter(
      ({ column, rule }, place) => rule !== "gap" && directionOf(columns[column]) * weights[1 + place] < 0,
    );
  return terms.filter((term) => !opposed.includes(term));
}

/** Checks terms that were read from a file. */
export function parseTerms(value: unknown): Term[] {
  const [count, number] = [z.int().check(z.nonnegative()), z.optional(z.number())];
  const term = z.strictObject({
    column: count,
    rule: z.enum(RULES),
    centre: number,
    scale: z.optional(z.number().check(z.positive())),
    mean: number,
    levels: z.optional(count),
  });
  return z.array(term).parse(value);
}
