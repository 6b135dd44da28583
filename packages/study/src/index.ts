/**
 * Tuning and benchmarks that resume after any crash, on one machine or many. Training is handed in, as a
 * {@link Trainer}; `tune` and `bench` in the `quantab` package do so with `fit`.
 *
 * @module
 */
export { countPlan, type PlanRequest, type PlanSize, type PlanSummary, runPlan } from "./bench.js";
export { type CsvList, studyToCsv } from "./export.js";
export { hashTables } from "./hash.js";
export type { Job, JobResult, Outcome, Parts, Trainer } from "./job.js";
export type { Plan, PlanMethod, PlanPart } from "./plan.js";
export { plans } from "./plans.js";
export type { StudyProgress } from "./progress.js";
export type { QueueOptions } from "./queue/address.js";
export { runWorker, type WorkerRequest } from "./queue/worker.js";
export type { SpaceOverrides } from "./space.js";
export { runSearch, type SearchRequest, type SearchSummary } from "./tune.js";
