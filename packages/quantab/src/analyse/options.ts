/** A plan's `analysis`. */
import { type OptionValues, UsageError, unknownName } from "@quantab/core";
import { type Configuration, checkConfiguration } from "../fit/options.js";

export interface AnalysisOptions {
  /** The numbers of cohorts to try. */
  readonly cohorts: readonly number[];
  /** The column that holds each row's noise as a standard deviation, or a model to estimate it with. */
  readonly uncertainty?: string | Configuration;
}

const MOST_COHORTS = 100;

/** Checks the options, and fills in the paper's 5 and 10 cohorts. */
export function checkAnalysis({ cohorts = [5, 10], uncertainty, ...others }: OptionValues): AnalysisOptions {
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw unknownName("analysis option", unknown, ["cohorts", "uncertainty"]);
  const allowed = (count: unknown): count is number =>
    typeof count === "number" && Number.isInteger(count) && count >= 2 && count <= MOST_COHORTS;
  if (!Array.isArray(cohorts) || !cohorts.every(allowed)) {
    throw badOption("cohorts", `a list of whole numbers from 2 to ${MOST_COHORTS}`, cohorts);
  }
  if (uncertainty === undefined || typeof uncertainty === "string") return { cohorts, uncertainty };
  if (typeof uncertainty !== "object" || uncertainty === null || Array.isArray(uncertainty)) {
    throw badOption(
      "uncertainty",
      'the name of a column, or a configuration such as {"objective": "nll"}',
      uncertainty,
    );
  }
  return { cohorts, uncertainty: checkConfiguration(uncertainty) };
}

function badOption(option: string, expected: string, value: unknown): UsageError {
  const message = `The analysis option "${option}" must be ${expected}, not ${JSON.stringify(value)}.`;
  return new UsageError(message, { code: "bad_option", option });
}
