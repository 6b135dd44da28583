/**
 * The tree-structured Parzen estimator (Bergstra et al., 2011). Each parameter is chosen alone: of 24 draws
 * from the best trials' mixture, the one that is least like the other trials.
 */
import {
  createGenerator,
  type Generator,
  type Json,
  type OptionValues,
  type SearchSpace,
} from "@quantab/core";
import { type Axis, drawUniform, parzen } from "./parzen.js";

/** Search spaces by name. Entries that name the same flag in `when` share it. */
export type Space = Readonly<Record<string, SearchSpace>>;

/** A finished trial. Lower scores are better, and null is the worst. */
export interface Observation {
  readonly draws: OptionValues;
  readonly score: number | null;
}

const CANDIDATES = 24;
const FLAG: SearchSpace = { kind: "choice", values: [false, true] };

/**
 * Draws for one trial, from the finished ones in the order of their numbers; at random if there are none.
 * Nothing but the arguments decides them, so a resumed search goes on as the unbroken one would.
 */
export function propose(
  space: Space,
  history: readonly Observation[],
  { seed, number }: { seed: number; number: number },
): OptionValues {
  const generator = createGenerator(seed).fork("tpe").fork(number);
  const ranked = history.toSorted((a, b) => (a.score ?? Infinity) - (b.score ?? Infinity) || 0);
  const best = new Set(ranked.slice(0, Math.min(25, Math.ceil(history.length / 10))));
  const sets = [history.filter((trial) => best.has(trial)), history.filter((trial) => !best.has(trial))];
  const draws: Record<string, Json> = {};
  const draw = (name: string, search: SearchSpace): Json => {
    const { axis, encode, decode } = scaleOf(search);
    const [good, bad] = sets.map((set) =>
      set.flatMap(({ draws }) => (name in draws ? [encode(draws[name])] : [])),
    );
    const stream = generator.fork(name);
    return decode(history.length === 0 ? drawUniform(axis, stream) : mostPromising(axis, good, bad, stream));
  };
  for (const [name, search] of Object.entries(space)) {
    if (search.when) draws[search.when.flag] ??= draw(search.when.flag, FLAG);
    if (!search.when || draws[search.when.flag]) draws[name] = draw(name, search);
  }
  return draws;
}

/** The value of each entry of the space, given a trial's draws. */
export function valuesOf(space: Space, draws: OptionValues): OptionValues {
  const values = Object.entries(space).map(([name, search]) => {
    if (search.when && !draws[search.when.flag]) return [name, search.when.otherwise];
    if (search.kind !== "log") return [name, draws[name]];
    const value = search.complement ? 1 - (draws[name] as number) : (draws[name] as number);
    return [name, search.floor ? Math.floor(value) : value];
  });
  return Object.fromEntries(values);
}

function mostPromising(axis: Axis, good: number[], bad: number[], generator: Generator): number {
  const [promising, other] = [parzen(axis, good), parzen(axis, bad)];
  const candidates = [...new Set(Array.from({ length: CANDIDATES }, () => promising.draw(generator)))];
  const ratios = candidates.map((x) => promising.density(x) / other.density(x));
  return candidates[ratios.indexOf(Math.max(...ratios))];
}

/** The axis on which a space is even, and the way to and from it. */
function scaleOf(search: SearchSpace): { axis: Axis; encode(draw: Json): number; decode(x: number): Json } {
  if (search.kind === "choice") {
    const texts = search.values.map((value) => JSON.stringify(value));
    return {
      axis: { kind: "choice", count: texts.length },
      encode: (draw) => texts.indexOf(JSON.stringify(draw)),
      decode: (x) => search.values[x],
    };
  }
  const { low, high } = search;
  if (low === high) return scaleOf({ kind: "choice", values: [low] });
  // Twelve digits hide the rounding of exp and of steps such as 0.1, which could else pass a bound.
  const tidy = (value: number): number => Math.min(high, Math.max(low, Number(value.toPrecision(12))));
  if (search.kind === "log") {
    return {
      axis: { kind: "range", low: Math.log(low), high: Math.log(high), step: 0 },
      encode: (draw) => Math.log(draw as number),
      decode: (x) => tidy(Math.exp(x)),
    };
  }
  const { step = 0 } = search;
  const last = step === 0 ? high : low + Math.floor((high - low) / step + 1e-9) * step;
  return { axis: { kind: "range", low, high: last, step }, encode: (draw) => draw as number, decode: tidy };
}
