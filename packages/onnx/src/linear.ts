/** The linear model, as `termBlocks` and `multiply` compute it. */
import type { PluginSpec, Stored } from "@quantab/core";
import { linear } from "@quantab/linear";
import { readLinear } from "@quantab/linear/internal";
import { outputsOf } from "@quantab/preprocessing/internal";
import type { Cells } from "./cells.js";
import { type Estimated, fromScore, probabilitiesOf } from "./estimates.js";
import { affine, applyRules, known, RULES } from "./features.js";
import { asinh, modulo } from "./functions.js";
import { checkKeys } from "./refusals.js";
import { concat, constant, integers, sum, type Value } from "./value.js";

const HOUR_MS = 3_600_000;

/** A term's table holds its centre, its scale and its mean. */
const TERM_RULES: typeof RULES = {
  ...RULES,
  line: known(affine),
  squeezed: known((x, tables) => asinh(affine(x, tables)).sub(tables.map(([, , mean]) => mean))),
  hour: known((time) => modulo(time.div(HOUR_MS).floor(), 24), 24),
  level: (slots) => slots,
};

export function estimateLinear({ name: _, ...options }: PluginSpec, stored: Stored, cells: Cells): Estimated {
  checkKeys("linear model", options, [
    "numberScale",
    "penalty",
    "logarithm",
    "textScale",
    "tolerance",
    "iterations",
  ]);
  const model = readLinear(stored);
  checkKeys("linear model", model, [
    "penalty",
    "classes",
    "scaling",
    "exponent",
    "terms",
    "readers",
    "weights",
  ]);
  const { classes, scaling, exponent, weights } = model;
  const K = outputsOf(classes);
  const terms = model.terms.map((term) => {
    checkKeys("linear model", term, ["column", "rule", "centre", "scale", "mean", "levels"]);
    const { centre = 0, scale = 1, mean = 0, levels = 0 } = term;
    return { ...term, levels, table: [centre, scale, mean] };
  });
  const [dense, oneHot] = [false, true].map((isCode) => terms.filter(({ levels }) => levels > 0 === isCode));

  // The rows of the weights: the intercept, the dense terms, and then each level of the others.
  let used = 0;
  const nextRows = (count: number): Value => {
    used += count;
    return constant(weights.subarray((used - count) * K, used * K), "double", [count, K]);
  };
  const { numberScale } = linear(options).options as { numberScale: number };
  const numbers = applyRules(cells, dense, TERM_RULES).fround().mul(numberScale);
  const codes = applyRules(cells, oneHot, TERM_RULES).to("int64");
  const scores = sum([
    concat([cells.zeros.add(1), numbers]).apply("MatMul", [nextRows(1 + dense.length)]),
    ...oneHot.map(({ levels }, i) => nextRows(levels).gather(codes.gather(integers(i), 1), 0)),
  ]);
  if (classes > 0) return { values: probabilitiesOf(scores, classes) };
  if (exponent) checkKeys("linear model", exponent, ["factor", "most"]);
  return { values: fromScore(exponent ? scores.min(exponent.most) : scores, scaling, exponent?.factor) };
}
