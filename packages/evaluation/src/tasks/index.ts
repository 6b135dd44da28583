/** The task as an object. No public promise: it may change in any release. */
export { classCalibrationSchema } from "../classes/calibration.js";
export { hasChanged, type Share } from "../shares.js";
export { aimed, aimSchema } from "./aim.js";
export { aimAt } from "./aiming.js";
export { frequencies } from "./classification.js";
export { describeMetric } from "./describe-metric.js";
export { inferTask, scoringOf, taskOf } from "./infer.js";
export { measuresFor } from "./measures.js";
export { recalibrated } from "./recalibrate.js";
export type {
  Answers,
  Calibrated,
  Calibrations,
  Estimand,
  HeldOut,
  LearningTask,
  Question,
  Scoring,
  ServedTask,
} from "./task.js";
