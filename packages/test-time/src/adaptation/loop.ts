/** The one training loop: TabICL's in the code of Ning et al. (2026), used here for every backbone. */
import { createGenerator, deviation, type Estimate, type HostTensors, isQuantabError } from "@quantab/core";
import type { Resident } from "@quantab/tensor/internal";
import { type FitHost, unlessStopped } from "../host.js";
import type { Holdout } from "../rows.js";
import { errorOf } from "../scores.js";
import { batchesOf, drawEpisode, stepsInEpoch } from "./episodes.js";
import { Stepper } from "./step.js";

export const MOST_EPOCHS = 30;
export const PATIENCE = 8;
/** An epoch must gain this much log loss. In regression we count it in the target's deviations, and not its units. */
const LEAST_GAIN = 1e-4;

export interface Course {
  /** Changed in place. */
  readonly variables: ReadonlyMap<string, Resident>;
  readonly rate: number;
  readonly episodeRows: number;
  /** The error to beat. */
  readonly bar: number;
  readonly learnedTargets?: Float64Array;
  /** Predicts the held rows with the variables as they stand. */
  check(): Promise<Estimate>;
}

export interface Trained {
  readonly epochs: number;
  /** Absent if no epoch beat the bar. */
  readonly best?: {
    readonly epoch: number;
    readonly error: number;
    readonly estimate: Estimate;
    readonly tensors: HostTensors;
  };
}

/** A warm-up over a tenth of the steps, then half a cosine. Steps count from 0. */
export function rateFactor(step: number, steps: number): number {
  const warm = Math.max(1, Math.floor(steps / 10));
  return step < warm ? (step + 1) / warm : (1 + Math.cos((Math.PI * (step - warm)) / (steps - warm))) / 2;
}

/** The signal, and numbers that are not finite, both end it with the best state so far. */
export function train(host: FitHost, { context, held }: Holdout, course: Course): Promise<Trained> {
  const { classes, engine, signal } = host;
  const generator = createGenerator(host.seed).fork("episodes");
  const steps = stepsInEpoch(context.table.rows, course.episodeRows);
  const margin = LEAST_GAIN * (classes > 0 ? 1 : deviation(context.targets));
  let [epochs, taken, best] = [0, 0, undefined as Trained["best"]];

  async function run(stepper: Stepper): Promise<void> {
    while (epochs < MOST_EPOCHS && epochs - (best?.epoch ?? 0) < PATIENCE) {
      for (let step = 0; step < steps; step++) {
        const episode = drawEpisode(host, context, course.episodeRows, generator);
        if (!episode) continue;
        const batches = batchesOf(host, episode, course.learnedTargets);
        if (!Number.isFinite(await stepper.step(batches, rateFactor(taken++, MOST_EPOCHS * steps), signal)))
          return;
      }
      const estimate = await course.check();
      const error = errorOf(classes, estimate.values, held.targets);
      epochs++;
      if (error < (best?.error ?? course.bar) - margin) {
        const saved = [...course.variables].map(async ([name, resident]) => [
          name,
          await engine.download(resident),
        ]);
        best = { epoch: epochs, error, estimate, tensors: Object.fromEntries(await Promise.all(saved)) };
      }
      const validationError = best?.error ?? course.bar;
      host.report({ phase: "adapting", epoch: epochs, fraction: epochs / MOST_EPOCHS, validationError });
    }
  }

  return host.meter.time("adapting", async () => {
    host.report({ phase: "adapting", fraction: 0 });
    const stepper = new Stepper(host, course.variables, course.rate);
    try {
      await unlessStopped(signal, run(stepper));
    } catch (error) {
      if (!isQuantabError(error) || error.code !== "not_finite") throw error;
    } finally {
      stepper.dispose();
    }
    return { epochs, best };
  });
}
