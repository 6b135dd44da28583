/** The analyses that a study's runs left, gathered over seeds. */
import { groupBy, summariseTrajectories } from "@quantab/evaluation/comparison";
import type { Analysis } from "@quantab/report";
import type { RunAnalysis } from "../analyse.js";
import type { Results } from "./results.js";

/** One for each of the entrants' cells that has any. */
export function analysesOf({ entrants, study }: Pick<Results, "entrants" | "study">): Analysis[] {
  const methods = new Set(entrants.map((entrant) => entrant.name));
  const folded = new Set(study?.datasets.filter(({ folds }) => folds > 1).map(({ name }) => name));
  const analysed =
    study?.results.filter((result) => result.analysis !== null && methods.has(result.method)) ?? [];
  const cells = groupBy(analysed, ({ dataset, fold, method }) => JSON.stringify([dataset, fold, method]));
  return [...cells.values()].map((seeds) => {
    const { dataset, fold, method } = seeds[0];
    const runs = seeds.map((result) => result.analysis as unknown as RunAnalysis);
    return {
      dataset: folded.has(dataset) ? `${dataset}, fold ${fold}` : dataset,
      method,
      reference: runs[0].reference,
      stopping: summariseTrajectories(runs.map((run) => run.trajectory)),
      noise: runs[0].noise,
    };
  });
}
