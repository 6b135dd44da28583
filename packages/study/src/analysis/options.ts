/** A plan's `analysis`. */
import type { OptionValues } from "@quantab/core";
import * as z from "zod/mini";
import { checkShape } from "../check.js";

export interface AnalysisOptions {
  /** The numbers of cohorts to try. */
  readonly cohorts: readonly number[];
  /** The column that holds each row's noise as a standard deviation, or a model to estimate it with. */
  readonly uncertainty?: string | OptionValues;
}

/** Checks the options, and fills in the paper's 5 and 10 cohorts. A configuration is the trainer's to check. */
export function checkAnalysis(given: OptionValues): AnalysisOptions {
  const cohorts = "a list of whole numbers from 2 to 100";
  const uncertainty = 'the name of a column, or a configuration such as {"objective": "nll"}';
  return checkShape("analysis option", given, {
    cohorts: z._default(
      z.array(z.int(cohorts).check(z.gte(2, cohorts), z.lte(100, cohorts)), cohorts),
      [5, 10],
    ),
    uncertainty: z.optional(z.union([z.string(), z.record(z.string(), z.json())], uncertainty)),
  });
}
