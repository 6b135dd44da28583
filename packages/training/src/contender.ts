/** A network in training that is judged on validation rows after each epoch, and keeps its best one. */
import { type HostTensors, QuantabError } from "@quantab/core";
import type { Network } from "@quantab/core/internal";
import { type Scoring, scoringOf } from "@quantab/evaluation/tasks/internal";
import type { Examples, Recipe } from "./setup.js";
import { createTrainer, type RunContext, type Trainer } from "./trainer.js";

/** Rows to learn from, and rows to be judged on. */
export interface Split {
  /** For the gradient. */
  readonly train: Examples;
  /** For stopping and selecting. */
  readonly validation: Examples;
  /** @internal How those are judged. By default, by the RMSE or the log loss. */
  readonly scoring?: Scoring;
}

/** A network as it stood after one epoch. */
export interface Snapshot {
  /** @internal */
  readonly network: Network;
  /** Counted from 1. */
  readonly epoch: number;
  /** For the validation rows. For classes, the probability of each row's own. */
  readonly predictions: Float64Array;
  /** Their RMSE or log loss, unless a fit chose another metric. */
  readonly error: number;
  /** The weights of that epoch. The first call must come before the next epoch does. */
  weights(): Promise<HostTensors>;
}

export interface Contender {
  readonly trainer: Trainer;
  /** The last epoch, unless it diverged. */
  readonly latest?: Snapshot;
  readonly best?: Snapshot;
  /** Whether it has stopped, by its rule or by diverging. */
  readonly finished: boolean;
  readonly diverged: boolean;
  advance(signal?: AbortSignal): Promise<void>;
}

export async function createContender(recipe: Recipe, split: Split, context: RunContext): Promise<Contender> {
  const trainer = await createTrainer(recipe, split.train, context);
  const { inputs, targets, weights } = split.validation;
  const { scoring = scoringOf(split.train.classes) } = split;
  const { epochs, earlyStopping, patience } = recipe.training;
  const {
    shouldStop = (epoch: number, best: number): boolean => epoch - best >= patience,
    tiesToLaterEpoch,
  } = recipe.backbone.protocol ?? {};

  let epoch = 0;
  const contender: { -readonly [Field in keyof Contender]: Contender[Field] } = {
    finished: false,
    diverged: false,
    trainer,
    async advance(signal) {
      await trainer.epoch(signal);
      const predictions = scoring.reduce(await trainer.predict(inputs), targets);
      const error = scoring.error(predictions, targets, weights);
      let copy: Promise<HostTensors> | undefined;
      const snapshot = (): Promise<HostTensors> => {
        copy ??= trainer.snapshot();
        return copy;
      };
      const latest = { network: trainer.network, epoch: ++epoch, predictions, error, weights: snapshot };

      const { best = latest } = contender;
      const improved = best === latest || error < best.error || (!!tiesToLaterEpoch && error === best.error);
      // A ReLU can hide a NaN, so finite predictions do not prove finite weights.
      contender.diverged = !Number.isFinite(error) || (improved && !allFinite(await latest.weights()));
      contender.latest = contender.diverged ? undefined : latest;
      if (improved && !contender.diverged) contender.best = latest;
      const stalled = earlyStopping && shouldStop(epoch, contender.best?.epoch ?? 0);
      contender.finished = contender.diverged || stalled || epoch === epochs;
    },
  };
  return contender;
}

export function allFinite(weights: HostTensors): boolean {
  return Object.values(weights).every(({ data }) => {
    let total = 0;
    for (let i = 0; i < data.length; i++) total += data[i];
    return Number.isFinite(total);
  });
}

export function divergedError(): QuantabError {
  return new QuantabError(
    'Training diverged in its first epoch, so there is no model. Lower the optimizer\'s "lr" and "muonLr", or look for a NaN in a plugin of your own.',
    { code: "diverged" },
  );
}
