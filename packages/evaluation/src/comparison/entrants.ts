/** Chooses the methods that meet in one comparison, and what each is called there. */
import {
  DataError,
  listNames,
  type OptionValues,
  UsageError,
  unknownName,
  type Warning,
} from "@quantab/core";
import type { Analysis } from "../analysis/summary.js";
import { type Comparison, compareMethods } from "./compare.js";
import { type Field, rateInField } from "./field.js";
import type { MissingRule } from "./grid.js";
import { mergeSources } from "./merge.js";
import { cellKey, type Score } from "./scores.js";

/** A method with its scores. */
export interface Entrant {
  /** Unique in its source. */
  readonly name: string;
  readonly backbone: string;
  /** Empty for a method that has none. */
  readonly objective: string;
  readonly scores: readonly Score[];
  /** Its configuration, which only a study knows. */
  readonly config?: OptionValues;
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
  /** If its scores are those of ensembles, how many runs each one averages. */
  readonly ensembleSize?: number;
  /** What each dataset's error is, such as "log loss". */
  readonly metrics?: ReadonlyMap<string, string>;
  /** Whether its splits are a plan's own folds, which no publication shares. */
  readonly ownFolds?: boolean;
  /** The datasets that are one table at several sizes, with their training rows. */
  readonly samples?: readonly { readonly table: string; readonly rows: ReadonlyMap<string, number> }[];
}

export interface RankOptions {
  /** Keeps only this backbone's methods. */
  readonly backbone?: string;
  /** An objective, or a method's full name. Default "mse", "cross-entropy" or "default". */
  readonly baseline?: string;
  /** Objectives or methods to leave out. */
  readonly exclude?: readonly string[];
  readonly missing?: MissingRule;
  readonly seed?: number;
  /** Published entries to rate each method among, too. */
  readonly references?: Field;
}

/** A sentence for each source whose scores are not those of single models. */
export function describeSources(sources: readonly Results[]): string[] {
  return sources.flatMap(({ name, ensembleSize }) =>
    ensembleSize ? `Each result of ${name} is that of an ensemble of ${ensembleSize} runs.` : [],
  );
}

/** The paper writes "MLP" and "HL-Gaussian" where the plugins are "mlp" and "hl-gaussian". */
function same(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** What tells a method from the others on its backbone: its objective, or the recipe in a name such as "tabicl/lora". */
function variantOf({ name, backbone, objective }: Entrant): string {
  return objective || (name.startsWith(`${backbone}/`) ? name.slice(backbone.length + 1) : "");
}

/** Whether `name` is the method's own, or its variant's. */
export function answersTo(entrant: Entrant, name: string): boolean {
  return same(entrant.name, name) || same(variantOf(entrant), name);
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
    throw unknownName("method", name, [...new Set(all.map((entrant) => variantOf(entrant) || entrant.name))]);
  }
  const wanted = (entrant: Entrant): boolean =>
    same(entrant.backbone, backbone ?? entrant.backbone) && !exclude.some((name) => answersTo(entrant, name));
  return sources
    .map((source) => ({ ...source, entrants: source.entrants.filter(wanted) }))
    .filter((source) => source.entrants.length > 0);
}

/** Each method goes by its variant where that tells it from the rest. */
function labelsOf(sources: readonly Results[]): Map<Entrant, string> {
  const oneBackbone = backbonesOf(sources).length === 1;
  const labels = new Map<Entrant, string>();
  for (const { entrants } of sources) {
    const variants = new Set(entrants.map((entrant) => variantOf(entrant).toLowerCase()).filter(Boolean));
    const short = oneBackbone && variants.size === entrants.length;
    for (const entrant of entrants) labels.set(entrant, short ? variantOf(entrant) : entrant.name);
  }
  return labels;
}

/** The entrants behind each method of a comparison of these sources, once they are narrowed. */
export function entrantsOf(sources: readonly Results[], { standings }: Comparison): Map<string, Entrant[]> {
  const labels = labelsOf(sources);
  const found = new Map(standings.map(({ method }): [string, Entrant[]] => [method, []]));
  for (const { name, entrants } of sources) {
    for (const entrant of entrants) {
      const label = labels.get(entrant) as string;
      const method = [`${label} (${name})`, label].flatMap((own) =>
        [...found.keys()].filter((key) => same(key, own)),
      )[0];
      found.get(method)?.push(entrant);
    }
  }
  return found;
}

/** A log loss says nothing beside 1 − AUC. */
function checkMetrics(sources: readonly Pick<Results, "name" | "metrics">[]): void {
  const first = new Map<string, { name: string; metric: string }>();
  for (const { name, metrics = [] } of sources) {
    for (const [dataset, metric] of metrics) {
      const known = first.get(dataset) ?? { name, metric };
      first.set(dataset, known);
      if (known.metric === metric) continue;
      throw new DataError(
        `The error on "${dataset}" is ${known.metric} in ${known.name} and ${metric} in ${name}, so they cannot be compared.`,
        { code: "different_metrics", dataset },
      );
    }
  }
}

/** The warnings about gains and wins, which a lone method does not have. */
const OF_RIVALS = ["zero_error", "no_margin", "few_datasets"];

/** Compares the chosen methods. */
export function compareResults(sources: readonly Results[], options: RankOptions): Comparison {
  const { references } = options;
  const chosen = narrow(sources, options);
  checkMetrics(references ? [...chosen, references] : chosen);
  const labels = labelsOf(chosen);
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
  const usual = usualBaseline([...labels.keys()]);
  const alone = methods.length === 1;
  // A lone method, and ratings in a field, owe nothing to the baseline, so there the first method that fits will do.
  const first = [...labels].find(([entrant]) => answersTo(entrant, usual))?.[1] ?? methods[0];
  const baseline = findBaseline(options.baseline ?? (references || alone ? first : usual), methods, labels);
  const comparison = compareMethods(merged.scores, {
    baseline,
    missing: options.missing,
    seed: options.seed,
  });
  const cautions = comparison.warnings.filter(
    ({ code }) => !alone || references || !OF_RIVALS.includes(code),
  );
  const whole = { ...comparison, warnings: [...merged.warnings, ...cautions] };
  return references ? withField(whole, chosen, merged.scores, { ...options, references }) : whole;
}

function withField(
  comparison: Comparison,
  sources: readonly Results[],
  scores: readonly Score[],
  { references, missing, seed }: RankOptions & { references: Field },
): Comparison {
  const unofficial = sources.find(({ ownFolds }) => ownFolds);
  if (unofficial) {
    throw new DataError(
      `${unofficial.name} ran on folds of its own, which are not the splits of ${references.name}. Run a plan without "folds".`,
      { code: "not_in_field" },
    );
  }
  const complete = new Map<string, number>();
  for (const score of scores)
    complete.set(cellKey(score), (complete.get(cellKey(score)) ?? 0) + Number(score.error !== null));
  const kept = scores.filter(
    (score) => missing !== "drop" || complete.get(cellKey(score)) === comparison.standings.length,
  );
  const backbones = [...entrantsOf(sources, comparison)].map(
    ([method, [{ backbone }]]) => [method, backbone] as const,
  );
  const { summary, ratings, warnings } = rateInField(references, kept, new Map(backbones), seed);
  return {
    ...comparison,
    standings: comparison.standings.map((standing) => ({
      ...standing,
      inField: ratings.get(standing.method),
    })),
    field: summary,
    warnings: [...comparison.warnings, ...warnings],
  };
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

/** The objective or recipe that is the baseline unless the user names one. */
export function usualBaseline(entrants: readonly Entrant[]): string {
  return (
    ["mse", "cross-entropy", "default"].find((name) =>
      entrants.some((entrant) => answersTo(entrant, name)),
    ) ?? "mse"
  );
}
