/**
 * Whether one stopping epoch suits rows of every noise level, and whether a model knows each row's noise.
 *
 * @module
 */
export { compareNoise, type NoiseAgreement, type NoiseBin } from "./analysis/noise.js";
export {
  type CohortGain,
  type StoppingSummary,
  summariseTrajectories,
} from "./analysis/summary.js";
export {
  type ObservedRows,
  recordTrajectory,
  type Stopping,
  type Trajectory,
  type TrajectoryOptions,
  type TrajectoryRecorder,
  type UncertaintyCurve,
} from "./analysis/trajectory.js";
