/** What every part of a recipe works with. */
import type { Estimate, FitContext, Table } from "@quantab/core";
import type { Holder, Opened, Runner, Work } from "@quantab/foundation/internal";
import type { Engine } from "@quantab/tensor/internal";
import type { Meter } from "./cost/meter.js";

/** A pretrained model and the task, before anything is on an engine. */
export interface BaseModel extends Opened {
  /** 0 in regression. */
  readonly classes: number;
  readonly seed: number;
  readonly memoryLimitMb: number;
}

export interface Host extends BaseModel {
  readonly engine: Engine;
  readonly runner: Runner;
  /** Counts the passes, during a fit. */
  readonly meter?: Meter;
}

export interface FitHost extends Host, Pick<FitContext, "signal" | "report"> {
  readonly meter: Meter;
}

/** Predicts from a context that it holds. */
export interface Answerer extends Holder {
  answer(table: Table, spread: boolean): Work<Estimate>;
}

/** The result, or nothing if the signal ended the work. */
export async function unlessStopped<Result>(
  signal: AbortSignal | undefined,
  work: Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    if (signal?.aborted && error === signal.reason) return undefined;
    throw error;
  }
}

/** Carries the work out as a phase of the fit. */
export function runPhase<Result>(
  { runner, signal, report, meter }: FitHost,
  phase: string,
  work: Work<Result>,
): Promise<Result | undefined> {
  report({ phase });
  return meter.time(phase, () => unlessStopped(signal, runner.finishAsync(work, signal)));
}
