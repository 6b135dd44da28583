/** The task as an object. No public promise: it may change in any release. */
export { inferTask, taskOf } from "./infer.js";
export type { Answers, Calibrations, LearningTask } from "./task.js";
