import type { Warning } from "@quantab/core";
import type { Analysis, Comparison } from "@quantab/evaluation/comparison";
import { comparisonBody } from "./comparison.js";
import { type Cost, costBody } from "./cost.js";
import { curvesBody, type Samples } from "./curves.js";
import { html } from "./html.js";
import { page, warningList } from "./page.js";
import type { Sweep } from "./sweeps.js";
import { type Tuning, tuningBody } from "./tuning.js";
import { uncertaintyBody } from "./uncertainty.js";

/** One comparison, and what its charts need beside it. Methods go by the comparison's own names. */
export interface ComparisonSection {
  /** Its heading. */
  readonly title: string;
  /** The methods against each other. */
  readonly comparison: Comparison;
  /** The one that all its methods share, for the charts' titles. */
  readonly backbone?: string;
  /** By default, those of the report's that have its methods' names. */
  readonly costs?: readonly Cost[];
  /** Each is drawn as gain against that option. */
  readonly sweeps?: readonly Sweep[];
  /** Each is drawn as gain against training rows. */
  readonly samples?: readonly Samples[];
}

/** What the page of a study shows. A part that is absent or empty has no section. */
export interface StudyReport {
  /** The page's heading. */
  readonly title: string;
  /** Sentences on what the results are. */
  readonly description?: readonly string[];
  /** One section each, such as one for each backbone. */
  readonly comparisons?: readonly ComparisonSection[];
  /** For the methods that were tuned. */
  readonly tunings?: readonly Tuning[];
  /** For each method. */
  readonly costs?: readonly Cost[];
  /** For each dataset and method that was analysed. */
  readonly analyses?: readonly Analysis[];
  /** About the study as a whole. A comparison's own are shown beside it. */
  readonly warnings?: readonly Warning[];
}

/**
 * One HTML document that needs no script and no network.
 *
 * @example
 * const comparison = compareMethods(scores, { baseline: "mse" });
 * const page = renderStudy({ title: "My loss", comparisons: [{ title: "MLP", comparison }] });
 */
export function renderStudy(report: StudyReport): string {
  const {
    title,
    description = [],
    comparisons = [],
    tunings = [],
    costs = [],
    analyses = [],
    warnings,
  } = report;
  const lead = description.length > 0 && html`<p>${description.join(" ")}</p>`;
  return page(
    title,
    [lead, warningList(warnings)],
    [
      ...comparisons.map((part) => ({
        title: part.title,
        body: comparisonBody(part.comparison, curvesBody(part.comparison, part)),
      })),
      analyses.length > 0 && { title: "Uncertainty", body: uncertaintyBody(analyses) },
      tunings.length > 0 && { title: "Tuning", body: tuningBody(tunings) },
      costs.length > 0 && {
        title: "Cost",
        body: costBody(costs, comparisons),
      },
    ],
  );
}
