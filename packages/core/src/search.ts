/** A declared search space, in words, and what can be wrong with one that no type checker has seen. */
import type { SearchSpace } from "./options.js";

/** Where tuning looks: "from 0.1 to 10, on a log scale". */
export function describeSearch(search: SearchSpace): string {
  const { when } = search;
  const otherwise = when ? `, or ${JSON.stringify(when.otherwise)} when "${when.flag}" is drawn off` : "";
  if (search.kind === "choice")
    return `among ${search.values.map((value) => JSON.stringify(value)).join(", ")}${otherwise}`;
  const range = `from ${Number(search.low.toPrecision(4))} to ${Number(search.high.toPrecision(4))}`;
  if (search.kind === "uniform")
    return `${range}${search.step ? `, in steps of ${search.step}` : ""}${otherwise}`;
  return `${search.complement ? "as 1 minus a draw " : ""}${range}, on a log scale${otherwise}`;
}

/** The rule that a search space breaks, as a sentence, if it breaks one. */
export function flawOfSearch(search: SearchSpace): string | undefined {
  const { kind } = search;
  if (kind === "choice") return search.values?.length > 0 ? undefined : 'It needs a list of "values".';
  if (kind !== "uniform" && kind !== "log")
    return `Its "kind" must be "uniform", "log" or "choice", not ${JSON.stringify(kind)}.`;
  const { low, high } = search;
  if (!(Number.isFinite(low) && Number.isFinite(high) && low <= high))
    return `It needs a "low" and a "high" number, in that order, not ${low} and ${high}.`;
  return kind === "log" && low <= 0 ? `On a log scale, "low" must be above 0, not ${low}.` : undefined;
}
