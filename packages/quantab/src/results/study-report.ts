/** What the page of one or more sources of results shows. */
import { isQuantabError, type Warning } from "@quantab/core";
import { groupBy } from "@quantab/evaluation/comparison";
import type { Cost, StudyReport, Tuning } from "@quantab/report";
import { analysesOf } from "./analyses.js";
import { answersTo, backbonesOf, compareResults, type FieldOptions, narrow } from "./field.js";
import type { Results } from "./results.js";

export function studyReportOf(sources: readonly Results[], options: FieldOptions): StudyReport {
  const chosen = narrow(sources, options);
  const warnings: Warning[] = sources.flatMap((source) => source.warnings);
  const comparisons = fieldsOf(chosen, options.baseline).flatMap(({ title, backbone, baseline }) => {
    try {
      const { missing, seed } = options;
      return { title, comparison: compareResults(chosen, { backbone, baseline, missing, seed }) };
    } catch (error) {
      // A study that has only begun still has searches and costs to show.
      if (!isQuantabError(error) || error.code !== "no_results" || !chosen.some(({ study }) => study))
        throw error;
      warnings.push({ code: error.code, message: `${title}: ${error.message}` });
      return [];
    }
  });
  const spent = chosen.flatMap(spendingOf);
  return {
    title: sources.map((source) => source.name).join(" and "),
    comparisons,
    analyses: chosen.flatMap(analysesOf),
    tunings: spent.filter(({ searches }) => searches.some((search) => search.length > 1)),
    costs: spent.filter(({ runs, searches }) => runs + searches.length > 0),
    warnings,
  };
}

/**
 * A field for each backbone, as in the paper, if each has the baseline and a rival to it; otherwise one of
 * all methods. Unless it is given, the baseline is the squared error or, failing that, the first method.
 */
function fieldsOf(
  sources: readonly Results[],
  given?: string,
): { title: string; backbone?: string; baseline: string }[] {
  const entrants = sources.flatMap((source) => source.entrants);
  if (entrants.length < 2) return [];
  const baselineAmong = (field: typeof entrants): string =>
    given ?? (field.find((entrant) => answersTo(entrant, "mse")) ?? field[0]).name;
  const groups = backbonesOf(sources).map((backbone) => ({
    backbone,
    field: narrow(sources, { backbone }).flatMap((source) => source.entrants),
  }));
  const apart = groups.every(
    ({ field }) => field.length > 1 && field.some((entrant) => answersTo(entrant, baselineAmong(field))),
  );
  return apart
    ? groups.map(({ backbone, field }) => ({
        title: backbone || "Ranks",
        backbone,
        baseline: baselineAmong(field),
      }))
    : [{ title: "Ranks", baseline: baselineAmong(entrants) }];
}

function spendingOf({ entrants, study }: Results): (Cost & Tuning)[] {
  if (!study) return [];
  const allTrials = groupBy(study.trials, (trial) => trial.method);
  const allResults = groupBy(study.results, (result) => result.method);
  const secondsOf = (fits: readonly { seconds: number }[]): number =>
    fits.reduce((total, fit) => total + fit.seconds, 0);
  return entrants.map(({ name }) => {
    const [trials, results] = [allTrials.get(name) ?? [], allResults.get(name) ?? []];
    const searches = groupBy(trials, ({ dataset, fold }) => `${fold}:${dataset}`).values();
    return {
      method: name,
      searches: Array.from(searches, (search) => search.map((trial) => trial.score)),
      tuningSeconds: secondsOf(trials),
      runSeconds: secondsOf(results),
      runs: results.length,
    };
  });
}
