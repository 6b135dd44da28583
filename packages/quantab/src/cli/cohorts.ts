/** The work of `quantab analyse`. */
import { DataError, listNames } from "@quantab/core";
import type { Analysis, CohortGain } from "@quantab/evaluation/comparison";
import { readStudyResults } from "@quantab/study/internal";
import { figure, print, printJson, printWarnings } from "./print.js";
import { signed, tabulate } from "./standings.js";

export async function runAnalyse(folder: string, flags: { readonly json?: boolean }): Promise<void> {
  const { entrants, warnings, analyses = [] } = await readStudyResults(folder);
  printWarnings(warnings);
  if (analyses.length === 0) {
    const message = `${folder} holds no analysis. Run a plan that has "analysis": {} and a method that is one network.`;
    throw new DataError(message, { code: "no_analysis" });
  }
  const others = entrants
    .map(({ name }) => name)
    .filter((name) => !analyses.some(({ method }) => method === name));
  const message = `No analysis for ${listNames(others)}: it needs a run that ended, of one network.`;
  if (others.length > 0) printWarnings([{ code: "not_analysed", message }]);
  if (flags.json) printJson(analyses);
  else print(...describeCohorts(analyses), ...describeNoise(analyses));
}

function describeCohorts(analyses: readonly Analysis[]): string[] {
  const gain = ({ gainPercent, standardErrorPercent: error }: CohortGain): string =>
    `${signed(gainPercent, 3)}${error === null ? "" : ` ± ${error.toFixed(3)}`}`;
  const rows = analyses.flatMap(({ dataset, method, stopping }) =>
    stopping.cohorts.map(({ count, uncertainty, random }) => [
      dataset,
      method,
      figure(stopping.error),
      String(count),
      gain(uncertainty),
      gain(random),
      [0, count - 1].map((cohort) => uncertainty.epochs[cohort].toFixed(0)).join(" to "),
    ]),
  );
  return [
    "Gain in test RMSE, in percent, when each cohort stops at its own epoch (± one standard error over seeds):",
    ...tabulate(
      [
        ["dataset", "method", "RMSE", "cohorts", "by uncertainty", "at random", "epochs, quiet to noisy"],
        ...rows,
      ],
      2,
    ),
  ];
}

function describeNoise(analyses: readonly Analysis[]): string[] {
  const rows = analyses.flatMap(({ dataset, method, reference, noise }) =>
    noise
      ? [
          [
            dataset,
            method,
            reference,
            ...[noise.spearman, noise.medianRatio].map((value) => value?.toFixed(2) ?? "-"),
          ],
        ]
      : [],
  );
  if (rows.length === 0) return [];
  const heads = ["dataset", "method", "reference", "Spearman", "median ratio"];
  return [
    "",
    "The estimated noise variance against the reference, with seed 0:",
    ...tabulate([heads, ...rows], 3),
  ];
}
