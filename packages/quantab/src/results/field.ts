/** Chooses the methods that meet in one comparison, and what each is called there. */
import { DataError, listNames, UsageError, unknownName } from "@quantab/core";
import {
  type Comparison,
  compareMethods,
  type MissingRule,
  mergeSources,
} from "@quantab/evaluation/comparison";
import type { Entrant, Results } from "./results.js";

export interface FieldOptions {
  /** Keeps only this backbone's methods. */
  readonly backbone?: string;
  /** An objective, or a method's full name. Default "mse". */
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
export function narrow(sources: readonly Results[], { backbone, exclude = [] }: FieldOptions): Results[] {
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
export function compareResults(sources: readonly Results[], options: FieldOptions): Comparison {
  const field = narrow(sources, options);
  const oneBackbone = backbonesOf(field).length === 1;
  const labels = new Map<Entrant, string>();
  for (const { entrants } of field) {
    const objectives = new Set(entrants.map((entrant) => entrant.objective.toLowerCase()).filter(Boolean));
    const short = oneBackbone && objectives.size === entrants.length;
    for (const entrant of entrants) labels.set(entrant, short ? entrant.objective : entrant.name);
  }
  const merged = mergeSources(
    field.map(({ name, entrants }) => ({
      name,
      scores: entrants.flatMap((entrant) =>
        entrant.scores.map((score) => ({ ...score, method: labels.get(entrant) as string })),
      ),
    })),
  );
  if (!merged.scores.some((score) => score.error !== null)) {
    const names = listNames(sources.map((source) => source.name));
    const fault =
      merged.scores.length === 0 && field.length > 1
        ? "have no dataset in common"
        : "holds no result to compare";
    throw new DataError(`${names} ${fault}.`, { code: "no_results" });
  }

  const methods = [...new Set(merged.scores.map((score) => score.method))];
  const baseline = findBaseline(options.baseline ?? "mse", methods, labels);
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
