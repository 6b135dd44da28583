/** What a study keeps. Every record is JSON. */
import type { Json, OptionValues } from "@quantab/core";

/** A configuration for `fit`: a preset, and each part as `{name, ...options}`. */
export type Config = OptionValues;

/**
 * Scores on some rows, under the names that `evaluate` gives them. Tuning and ranking go by `rmse`, or for
 * classes by `logLoss`. Where a plan asks for `aucError`, which is 1 − AUC, ranking goes by that.
 */
export type Metrics = Readonly<Record<string, number>>;

/** One method on one split of one dataset. It has a search of its own, and then a run for each seed. */
export interface Cell {
  /** The name that the loader gave. */
  readonly dataset: string;
  /** The loader's own split, from 0; with repeated folds, repeat × count + fold. */
  readonly fold: number;
  /** The name in the plan. */
  readonly method: string;
}

/** A dataset that the study has met. */
export interface DatasetRecord {
  /** The name that the loader gave. */
  readonly name: string;
  /** The loader's name and options, and the dataset's `departure` if it has one. */
  readonly source: OptionValues;
  /** SHA-256 of its contents. */
  readonly hash: string;
  /** The number of training rows in the loader's split. */
  readonly rows: number;
  /** How many splits each method runs on. */
  readonly folds: number;
}

/** A method that the study has met. Two methods may share a backbone and an objective. */
export interface MethodRecord {
  /** Unique in the study. */
  readonly name: string;
  /** The plugin's name, or that of a preset that chooses its own models. */
  readonly backbone: string;
  /** The plugin's name; empty for an estimator, which has none. */
  readonly objective: string;
  /** How many results each of its cells has when the study is complete. */
  readonly seeds: number;
  /** All that decides its results: the configuration, the search space and the plugins' versions. */
  readonly definition: OptionValues;
}

/** One run of a search. */
export interface Trial extends Cell {
  /** Counts from 0 in each cell. */
  readonly number: number;
  /** A trial that did not complete counts as the worst. */
  readonly state: "complete" | "diverged" | "failed";
  /** The validation error, if it completed. */
  readonly score: number | null;
  /** What the sampler drew, such as `{"backbone.width": 128}`. */
  readonly draws: OptionValues;
  /** With the search's seed, `fit` gives the same score for it. */
  readonly config: Config;
  /** For a pack: the configuration with only the members that its ensemble kept. */
  readonly selected: Config | null;
  /** Why it did not complete. */
  readonly error: string | null;
  /** Wall-clock time. */
  readonly seconds: number;
}

/** One run of a cell's chosen configuration, or one ensemble of such runs. */
export interface Result extends Cell {
  /** As in the method's record. */
  readonly backbone: string;
  /** As in the method's record. */
  readonly objective: string;
  /** For an ensemble, its first seed. */
  readonly seed: number;
  /** On the rows that stopped the training. */
  readonly validation: Metrics;
  /** On rows that decided nothing. */
  readonly test: Metrics;
  /** What the plan's analysis found, if it has one. */
  readonly analysis: Json;
  /** Wall-clock time, without that of the analysis; for an ensemble, that of its runs together. */
  readonly seconds: number;
  /** How the dataset's inputs differ from the published ones, if they do. */
  readonly departure?: string;
}

/** A result that is missing because its run failed. It is tried again when the study resumes. */
export interface Failure extends Cell {
  /** Null if the dataset could not be had or the search found no configuration, so that no seed ran. */
  readonly seed: number | null;
  /** The error's message. */
  readonly error: string;
}

/** A study's contents. Each list is sorted by its records' keys, whatever order the runs ended in. */
export interface StudyRecords {
  /** Every method is due on every dataset. */
  readonly datasets: readonly DatasetRecord[];
  /** What is compared. */
  readonly methods: readonly MethodRecord[];
  /** The searches. */
  readonly trials: readonly Trial[];
  /** Single models. */
  readonly results: readonly Result[];
  /** The mean predictions of disjoint groups of seeds, such as the paper's E5. */
  readonly ensembles: readonly Result[];
  /** Why results are missing. */
  readonly failures: readonly Failure[];
}
