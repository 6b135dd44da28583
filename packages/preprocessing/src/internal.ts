/** What Quantab's own packages share. No public promise: it may change in any release. */

export { describeClasses, holdsLabels, mentionClasses } from "./classes.js";
export { spanOf } from "./conform.js";
export { DAY_MS } from "./dates.js";
export { encodeAsNeeded, layoutOf, placesOf, restoreFeatures } from "./encode.js";
export { featureFunction } from "./features.js";
export { SHEET_ERROR } from "./gaps.js";
export { TRUTHS } from "./label-keys.js";
export { type LabelledRows, readLabelled } from "./labelled.js";
export { rankDistance } from "./leaks.js";
export { asText } from "./levels.js";
export { describeMonotone, directionOf } from "./monotone.js";
export { parseDate } from "./parse-date.js";
export { calendarRules } from "./practical-recipe.js";
export { type InferredTask, type Prepared, prepare } from "./prepare.js";
export { countColumns, describeColumns } from "./profile/describe.js";
export {
  type ColumnCounts,
  type Profile,
  profileSchema,
  tally,
} from "./profile/profile.js";
export { isWorded, scaleOf } from "./schema.js";
export { screen } from "./screen.js";
export { type Block, blockOf, type Design, multiply, range } from "./sparse/design.js";
export { logLoss, outputsOf, probabilitiesOf, squaredLoss } from "./sparse/losses.js";
export { type Problem, solve, solvePath } from "./sparse/solve.js";
export { finish, finishAsync, type Steps } from "./sparse/steps.js";
export { describeTarget, readClassTargets, readNumericTargets, type TargetRules } from "./target.js";
export { fitTargetScale, fromScore, meanFactor, type TargetScale, toScores } from "./target-scale.js";
export { isTextTensor, learnText } from "./text/columns.js";
export { withEmbeddings } from "./text/embed.js";
export { blocksOf, fitReaders, type Reader, restoreReaders, storeReaders, widthsOf } from "./text/readers.js";
export { withTextModel } from "./text/text-model.js";
export { withoutTotals } from "./totals.js";
export { findWild } from "./wild.js";
