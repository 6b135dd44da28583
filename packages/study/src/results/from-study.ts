import { DataError, listNames, type Warning } from "@quantab/core";
import { groupBy, type Run, summariseRuns } from "@quantab/evaluation/comparison";
import type { Entrant, Results } from "@quantab/evaluation/internal";
import { departureWarnings } from "../departures.js";
import type { Config } from "../records.js";
import { type DatasetRecord, type MethodRecord, type Result, readStudy, type Trial } from "../store.js";
import { analysesOf } from "./analyses.js";
import { chooseErrors } from "./metrics.js";

export interface StudyParts {
  /** Whether to take a study's ensembles in place of its single models. */
  readonly ensembles?: boolean;
  /** Whether to read a study's trials too. */
  readonly trials?: boolean;
}

/** A study's test errors. Every method is due in every cell, so a cell without a result is a hole. */
export function resultsOfStudy(
  folder: string,
  { ensembles = false, trials = false }: StudyParts,
): Omit<Results, "name"> {
  const study = readStudy(folder, { trials });
  const results = ensembles ? study.ensembles : study.results;
  if (ensembles && results.length === 0) {
    throw new DataError(`${folder} holds no ensembles. A plan makes them when it sets "ensembleSize".`, {
      code: "no_results",
    });
  }
  const cells = study.datasets.flatMap(({ name, folds }) =>
    Array.from({ length: folds }, (_, split) => ({ dataset: name, split })),
  );
  const { errors, metrics } = chooseErrors(results);
  const byMethod = groupBy(
    results.map(({ dataset, fold, method }, i): Run => ({ dataset, split: fold, method, error: errors[i] })),
    (run) => run.method,
  );
  const [trialsOf, runsOf] = [
    groupBy(study.trials, (trial) => trial.method),
    groupBy(results, (run) => run.method),
  ];
  const entrants = study.methods.map(({ name, backbone, objective, definition }) => {
    const due = cells.map((cell): Run => ({ ...cell, method: name, error: null }));
    const done = byMethod.get(name) ?? [];
    const effort = effortOf(trialsOf.get(name), runsOf.get(name));
    return {
      name,
      backbone,
      objective,
      scores: summariseRuns([...due, ...done]),
      effort,
      config: definition.config as Config,
    };
  });

  const dueOf = ({ seeds, definition }: MethodRecord): number =>
    cells.length * (ensembles ? Math.floor(seeds / Number(definition.ensembleSize ?? 1)) : seeds);
  const short = study.methods.filter((method) => (byMethod.get(method.name)?.length ?? 0) < dueOf(method));
  const warnings: Warning[] = [...departureWarnings(results), ...shortSearches(study.methods, trialsOf)];
  if (short.length > 0) {
    const due = study.methods.reduce((total, method) => total + dueOf(method), 0);
    const who = listNames(
      short.map((method) => method.name),
      5,
    );
    const message =
      `The study has ${results.length} of its ${due} results; the rest are due from ${who}. ` +
      "Each mean is over the seeds that ended.";
    warnings.push({ code: "unfinished_study", message });
  }
  if (study.failures.length > 0) {
    const [{ method, dataset, error }] = study.failures;
    const message = `${study.failures.length} of the study's runs failed. The first was "${method}" on "${dataset}": ${error}`;
    warnings.push({ code: "failed_runs", message });
  }
  const ownFolds = study.methods.some(({ definition }) => definition.folds);
  return {
    entrants,
    warnings,
    analyses: analysesOf(study),
    ensembleSize: ensembles ? Number(study.methods[0].definition.ensembleSize) : undefined,
    metrics,
    ownFolds,
    samples: samplesOf(study.datasets),
  };
}

/** The datasets whose loaders were told nothing different but a number of rows. */
function samplesOf(datasets: readonly DatasetRecord[]): Results["samples"] {
  const tables = groupBy(
    datasets.filter(({ source }) => "rows" in source),
    ({ source }) => JSON.stringify({ ...source, rows: 0 }),
  );
  return [...tables.values()]
    .filter((sizes) => sizes.length > 1)
    .map((sizes) => ({
      table: sizes[0].name.replace(/, \d+ rows$/, ""),
      rows: new Map(sizes.map(({ name, rows }) => [name, rows])),
    }));
}

function searchesOf(trials: readonly Trial[] = []): Trial[][] {
  return [...groupBy(trials, ({ dataset, fold }) => `${fold}:${dataset}`).values()];
}

function secondsOf(fits: readonly { seconds: number }[]): number {
  return fits.reduce((total, fit) => total + fit.seconds, 0);
}

/** A warning if `searchSeconds` ended any search before its last trial. */
function shortSearches(methods: readonly MethodRecord[], trialsOf: ReadonlyMap<string, Trial[]>): Warning[] {
  const short = methods.flatMap(({ name, definition: { trials, searchSeconds } }) =>
    searchesOf(trialsOf.get(name))
      .filter((search) => search.length < Number(trials) && secondsOf(search) >= Number(searchSeconds))
      .map((search) => `"${name}" on "${search[0].dataset}", after ${search.length} of ${trials} trials`),
  );
  const message = `The time limit "searchSeconds" cut ${short.length} of the searches short. The first was ${short[0]}.`;
  return short.length > 0 ? [{ code: "stopped_early", message }] : [];
}

function effortOf(trials: readonly Trial[] = [], runs: readonly Result[] = []): Entrant["effort"] {
  return {
    searches: searchesOf(trials).map((search) => search.map((trial) => trial.score)),
    tuningSeconds: secondsOf(trials),
    runSeconds: secondsOf(runs),
    runs: runs.length,
  };
}
