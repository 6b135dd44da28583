/** What the page of one or more sources of results shows. */
import { isQuantabError, type Warning } from "@quantab/core";
import {
  answersTo,
  backbonesOf,
  compareResults,
  describeSources,
  entrantsOf,
  narrow,
  type RankOptions,
  type Results,
  usualBaseline,
} from "@quantab/evaluation/internal";
import type { ComparisonSection, StudyReport } from "./study.js";
import { sweepsOf } from "./sweeps.js";

export function studyReportOf(sources: readonly Results[], options: RankOptions): StudyReport {
  const chosen = narrow(sources, options);
  const warnings: Warning[] = sources.flatMap((source) => source.warnings);
  const spent = chosen.flatMap(({ entrants }) =>
    entrants.flatMap(({ name, effort }) => (effort ? { method: name, ...effort } : [])),
  );
  const methods = chosen.flatMap(({ entrants }) => entrants).length;
  const comparisons = comparisonsOf(chosen, options).flatMap(({ title, backbone, baseline }) => {
    try {
      const { missing, seed, references } = options;
      return { title, ...sectionOf(chosen, { backbone, baseline, missing, seed, references }) };
    } catch (error) {
      // A study that has only begun still has searches and costs to show.
      if (!isQuantabError(error) || error.code !== "no_results" || spent.length === 0) throw error;
      if (methods > 1) warnings.push({ code: error.code, message: `${title}: ${error.message}` });
      return [];
    }
  });
  return {
    title: sources.map((source) => source.name).join(" and "),
    description: describeSources(chosen),
    comparisons,
    analyses: chosen.flatMap(({ entrants, analyses = [] }) =>
      analyses.filter(({ method }) => entrants.some(({ name }) => name === method)),
    ),
    tunings: spent.filter(({ searches }) => searches.some((search) => search.length > 1)),
    costs: spent.filter(({ runs, searches }) => runs + searches.length > 0),
    warnings,
  };
}

function sectionOf(all: readonly Results[], options: RankOptions): Omit<ComparisonSection, "title"> {
  const sources = narrow(all, options);
  const comparison = compareResults(sources, options);
  // A method that has no result of its own has only stand-ins to show.
  const ran = [...entrantsOf(sources, comparison)].filter(([, own]) =>
    own.some(({ effort }) => effort?.runs),
  );
  const costs = ran.map(([method, own]) => {
    const sum = (key: "tuningSeconds" | "runSeconds" | "runs"): number =>
      own.reduce((total, { effort }) => total + (effort?.[key] ?? 0), 0);
    return { method, tuningSeconds: sum("tuningSeconds"), runSeconds: sum("runSeconds"), runs: sum("runs") };
  });
  return {
    ...{ comparison, backbone: options.backbone, costs },
    sweeps: sweepsOf(new Map(ran.map(([method, [{ config = {} }]]) => [method, config]))),
    samples: sources.find(({ samples }) => samples?.length)?.samples,
  };
}

/**
 * A comparison for each backbone, as in the paper, if each has the baseline and a rival to it; otherwise one of
 * all methods. Unless it is given, the baseline is the usual one or, failing that, the first method.
 */
function comparisonsOf(
  sources: readonly Results[],
  { baseline: given }: RankOptions,
): { title: string; backbone?: string; baseline: string }[] {
  const entrants = sources.flatMap((source) => source.entrants);
  if (entrants.length === 0) return [];
  const baselineAmong = (rivals: typeof entrants): string =>
    given ?? (rivals.find((entrant) => answersTo(entrant, usualBaseline(rivals))) ?? rivals[0]).name;
  const groups = backbonesOf(sources).map((backbone) => ({
    backbone,
    rivals: narrow(sources, { backbone }).flatMap((source) => source.entrants),
  }));
  const apart = groups.every(
    ({ rivals }) => rivals.length > 1 && rivals.some((entrant) => answersTo(entrant, baselineAmong(rivals))),
  );
  return apart
    ? groups.map(({ backbone, rivals }) => ({
        title: backbone || "Ranks",
        backbone,
        baseline: baselineAmong(rivals),
      }))
    : [{ title: entrants.length > 1 ? "Ranks" : "Errors", baseline: baselineAmong(entrants) }];
}
