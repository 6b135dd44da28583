/** The analyses that a study's runs left, gathered over seeds. */
import { type Analysis, groupBy, summariseTrajectories } from "@quantab/evaluation/comparison";
import type { RunAnalysis } from "../analysis/watch.js";
import type { StudyRecords } from "../records.js";

/** One for each cell that has any. */
export function analysesOf({ datasets, results }: StudyRecords): Analysis[] {
  const folded = new Set(datasets.filter(({ folds }) => folds > 1).map(({ name }) => name));
  const analysed = results.filter((result) => result.analysis !== null);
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
