/** The task as an object. No public promise: it may change in any release. */
export { classCalibrationSchema } from "../classes/calibration.js";
export { frequencies } from "./classification.js";
export { inferTask, scoringOf, taskOf } from "./infer.js";
export type { Answers, Calibrated, Calibrations, HeldOut, LearningTask, Question } from "./task.js";
