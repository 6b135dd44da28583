/** What studies, reports and the command line share. No public promise: it may change in any release. */

export { confusion, operatingCurve, precisionAndRecall, reliabilityCurve } from "./class-metrics.js";
export { DOUBT, LEAST } from "./classes/scaling.js";
export {
  answersTo,
  backbonesOf,
  compareResults,
  describeSources,
  type Entrant,
  entrantsOf,
  narrow,
  type RankOptions,
  type Results,
  usualBaseline,
} from "./comparison/entrants.js";
export type { Field } from "./comparison/field.js";
