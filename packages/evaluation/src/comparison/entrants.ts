/** Chooses the methods that meet in one comparison, and what each is called there. */
import { DataError, listNames, UsageError, unknownName, type Warning } from "@quantab/core";
import type { Analysis } from "../analysis/summary.js";
import { type Comparison, compareMethods } from "./compare.js";
import type { MissingRule } from "./grid.js";
import { mergeSources } from "./merge.js";
import type { Score } from "./scores.js";

/** A method with its scores. */
export interface Entrant {
  /** Unique in its source. */
  readonly name: string;
  readonly backbone: string;
  /** Empty for a method that has none. */
  readonly objective: string;
  readonly scores: readonly Score[];
  /** What its searches and runs took, which only a study knows. */
  readonly effort?: {
    /** For each search, each trial's validation error. */
    readonly searches: readonly (readonly (number | null)[])[];
    readonly tuningSeconds: number;
    readonly runSeconds: number;
    readonly runs: number;
  };
}

/** What one study, or one table of results, holds. */
export interface Results {
  /** The file's or the folder's own name. */
  readonly name: string;
  readonly entrants: readonly Entrant[];
  readonly warnings: readonly Warning[];
  readonly analyses?: readonly Analysis[];
}

export interface RankOptions {
  /** Keeps only this backbone's methods. */
  readonly backbone?: string;
  /** An objective, or a method's full name. Default "mse", or for classes "cross-entropy". */
  readonly baseline?: string;
  /** Objectives or methods to leave out. */
  readonly exclude?: readonly string[];
  readonly missing?: MissingRule;
  readonly seed?: number;
}

/** The paper writes "MLP" and "HL-Gaussian" where the plugins are "mlp" and "hl-gaussian". */
function same(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** Whether `name` is the method's own, or its objective's. */
export function answersTo(entrant: Entrant, name: string): boolean {
  return same(entrant.name, name) || same(entrant.objective, name);
}

/** Each backbone once, in its first spelling. */
export function backbonesOf(sources: readonly Results[]): string[] {
  const all = sources.flatMap(({ entrants }) => entrants.map((entrant) => entrant.backbone));
  return all.filter((backbone, position) => all.findIndex((other) => same(other, backbone)) === position);
}

/** The sources with only the chosen methods, and without those that have none left. */
export function narrow(sources: readonly Results[], { backbone, exclude = [] }: RankOptions): Results[] {
  const all = sources.flatMap((source) => source.entrants);
  if (backbone !== undefined && !all.some((entrant) => same(entrant.backbone, backbone))) {
    throw unknownName("backbone", backbone, backbonesOf(sources).filter(Boolean));
  }
  for (const name of exclude) {
    if (all.some((entrant) => answersTo(entrant, name))) continue;
    throw unknownName("method", name, [...new Set(all.map((entrant) => entrant.objective || entrant.name))]);
  }
  const wanted = (entrant: Entrant): boolean =>
    same(entrant.backbone, backbone ?? entrant.backbone) && !exclude.some((name) => answersTo(entrant, name));
  return sources
    .map((source) => ({ ...source, entrants: source.entrants.filter(wanted) }))
    .filter((source) => source.entrants.length > 0);
}

/** Compares the chosen methods. Each goes by its objective where that tells it from the rest. */
export function compareResults(sources: readonly Results[], options: RankOptions): Comparison {
  const chosen = narrow(sources, options);
  const oneBackbone = backbonesOf(chosen).length === 1;
  const labels = new Map<Entrant, string>();
  for (const { entrants } of chosen) {
    const objectives = new Set(entrants.map((entrant) => entrant.objective.toLowerCase()).filter(Boolean));
    const short = oneBackbone && objectives.size === entrants.length;
    for (const entrant of entrants) labels.set(entrant, short ? entrant.objective : entrant.name);
  }
  const merged = mergeSources(
    chosen.map(({ name, entrants }) => ({
      name,
      scores: entrants.flatMap((entrant) =>
        entrant.scores.map((score) => ({ ...score, method: labels.get(entrant) as string })),
      ),
    })),
  );
  if (!merged.scores.some((score) => score.error !== null)) {
    const names = listNames(sources.map((source) => source.name));
    const fault =
      merged.scores.length === 0 && chosen.length > 1
        ? "have no dataset in common"
        : "holds no result to compare";
    throw new DataError(`${names} ${fault}.`, { code: "no_results" });
  }

  const methods = [...new Set(merged.scores.map((score) => score.method))];
  const baseline = findBaseline(options.baseline ?? usualBaseline([...labels.keys()]), methods, labels);
  const comparison = compareMethods(merged.scores, {
    baseline,
    missing: options.missing,
    seed: options.seed,
  });
  return { ...comparison, warnings: [...merged.warnings, ...comparison.warnings] };
}

/** By its label in the comparison or, failing that, by what one method alone answers to. */
function findBaseline(
  name: string,
  methods: readonly string[],
  labels: ReadonlyMap<Entrant, string>,
): string {
  const find = (label: string): string | undefined => methods.find((method) => same(method, label));
  const fitting = [...labels].flatMap(([entrant, label]) =>
    answersTo(entrant, name) ? (find(label) ?? []) : [],
  );
  const [baseline, rival] = new Set(find(name) ? [find(name)] : fitting);
  if (baseline === undefined) throw unknownName("baseline", name, methods);
  if (rival === undefined) return baseline;
  throw new UsageError(
    `The baseline "${name}" fits ${listNames(fitting)}. Name one of them with --baseline, or choose a --backbone.`,
    { code: "ambiguous_baseline", choices: fitting },
  );
}

/** The objective that is the baseline unless the user names one. */
export function usualBaseline(entrants: readonly Entrant[]): string {
  return (
    ["mse", "cross-entropy"].find((name) => entrants.some((entrant) => answersTo(entrant, name))) ?? "mse"
  );
}
