/** One run as data, and the contract of whatever trains it. This package knows nothing else of training. */
import type { Dataset, Json, Options, OptionValues, Plugin, Task } from "@quantab/core";
import type { Config, Metrics } from "./records.js";

/** One run. It is JSON, so that it can cross a queue. */
export interface Job {
  /** What to fit. */
  readonly config: Config;
  /** For `fit`. */
  readonly seed: number;
  /** Present when the run is a result and not a trial. Only then may it read the test rows. */
  readonly final?: {
    /** Whether the result is to hold the predictions. */
    readonly predictions: boolean;
    /** The plan's `analysis`, or null. */
    readonly analysis: OptionValues | null;
    /** With "auc", the test scores of two classes are to hold `aucError`, which is 1 − AUC. */
    readonly binaryMetric?: "log-loss" | "auc";
  };
}

/** What a run leaves. It is JSON too. */
export interface JobResult {
  /** The validation error. */
  readonly score: number;
  /** For a pack: the configuration with only the members that its ensemble kept. */
  readonly selected?: Config;
  /** For a final job. */
  readonly final?: {
    /** On the validation rows. */
    readonly validation: Metrics;
    /** On the test rows. */
    readonly test: Metrics;
    /** If the job asked for them. */
    readonly predictions?: Readonly<Record<"validation" | "test", readonly number[]>>;
    /** If the job asked for one. */
    readonly analysis?: Json;
    /** The part of the run's time that went into the analysis, with which the method is not charged. */
    readonly analysisSeconds?: number;
  };
}

/** @deprecated Use {@link JobResult}. */
export type Outcome = JobResult;

/** The plugins that a configuration stands for, once its preset is applied. */
export interface Parts {
  /** A backbone, or an estimator. Absent when the preset trains models of its own choice; nothing is tuned then. */
  readonly backbone?: Plugin;
  /** An estimator has none. */
  readonly objective?: Plugin;
  /** An estimator has none. */
  readonly optimizer?: Plugin;
  /** The declaration of the loop's own options. */
  readonly training?: Options;
}

/** What a study trains with. */
export interface Trainer {
  /** The release. A worker takes jobs only from its own. */
  readonly version: string;
  /** Builds the plugins, and throws if the configuration is wrong. The task, by default regression, decides the defaults. */
  parts(config: Config, task?: Task): Parts;
  /** Throws if a plan's `analysis` is wrong. */
  checkAnalysis?(analysis: OptionValues): unknown;
  /** Runs one job, on one thread. A run that diverges throws an error with the code `"diverged"`. */
  run(job: Job, dataset: Dataset, signal: AbortSignal): Promise<JobResult>;
}

/** How a run ended. */
export type Verdict = { readonly seconds: number } & (
  | { readonly state: "complete"; readonly result: JobResult }
  | { readonly state: "diverged" | "failed"; readonly error: string }
);

/** Has a job run somewhere and hands the verdict to `store`. `key` names the run, the same way each time. */
export type Perform = (key: string, job: Job, store: (verdict: Verdict) => void) => Promise<void>;

/** Times a run and turns its error into a verdict. A run that `signal` cut short has none, and rejects. */
export async function judge(run: () => Promise<JobResult>, signal: AbortSignal): Promise<Verdict> {
  const start = performance.now();
  const [ending] = await Promise.allSettled([Promise.resolve().then(run)]);
  signal.throwIfAborted();
  const aside = (ending.status === "fulfilled" && ending.value.final?.analysisSeconds) || 0;
  const seconds = Math.round(Math.max(0, performance.now() - start - 1000 * aside)) / 1000;
  if (ending.status === "rejected") {
    const state = ending.reason?.code === "diverged" ? "diverged" : "failed";
    return { state, error: String(ending.reason?.message ?? ending.reason), seconds };
  }
  const { score, final } = ending.value;
  return Number.isFinite(score + (final?.test.logLoss ?? final?.test.rmse ?? 0))
    ? { state: "complete", result: ending.value, seconds }
    : { state: "diverged", error: "The predictions are not finite.", seconds };
}

/** The version of each plugin, by its role and name: `{"objective mse": "1"}`. */
export function versionsOf({ backbone, objective, optimizer }: Parts): Record<string, string> {
  const definitions = [backbone, objective, optimizer].flatMap((part) => part?.definition ?? []);
  return Object.fromEntries(definitions.map(({ kind, name, version }) => [`${kind} ${name}`, version]));
}
