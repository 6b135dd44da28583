/** Trains an adapter, and keeps it if it beats the pretrained weights on held-out rows. */
import { createGenerator } from "@quantab/core";
import { holdOut } from "@quantab/foundation/internal";
import { answerOnce } from "../aggregation/ensemble.js";
import { Baseline } from "../baseline.js";
import type { MethodResult } from "../deployment.js";
import { type FitHost, runPhase } from "../host.js";
import type { Recipe } from "../options.js";
import { errorOf, showError } from "../scores.js";
import { adaptedHost, overlay, startAdapter } from "./adapters.js";
import { EPISODE_VIEWS, episodeRows } from "./episodes.js";
import { type Trained, train } from "./loop.js";

const FULL_RATES: Readonly<Record<string, number>> = { tabicl: 1e-5, tabpfn: 1e-6, tabfm: 1e-4 };

/** The paper's rates; for SoftScale, LoRA and IA3, those that its code falls back on. */
function rateOf(backbone: string, { adapt, adaptRate, pool }: Recipe): number {
  if (adaptRate > 0) return adaptRate;
  if (adapt === "diagscale") return pool > 0 || backbone === "tabfm" ? 1e-2 : 3e-2;
  if (adapt === "full") return FULL_RATES[backbone];
  return adapt === "ia3" ? 1e-2 : 1e-5;
}

export async function adapt(host: FitHost, recipe: Recipe, outer: Baseline): Promise<MethodResult> {
  const { classes, signal } = host;
  // Rows that are to weigh a pool without a leak must not stop the training either.
  const apart = recipe.pool > 0 && recipe.selection === "holdout";
  const baseline = apart
    ? new Baseline(host, holdOut(outer.split.context, classes, createGenerator(host.seed).fork("stopping")))
    : outer;
  const { context, held } = baseline.split;
  const bar = errorOf(classes, (await baseline.grow(EPISODE_VIEWS)).values, held.targets);

  const variables = startAdapter(host, recipe);
  const training = overlay(host, variables);
  let trained: Trained;
  try {
    trained = await train(host, baseline.split, {
      variables,
      rate: rateOf(host.family.name, recipe),
      episodeRows: episodeRows(host, context, recipe.adapt),
      bar,
      check: () =>
        training.runner.finishAsync(answerOnce(training, context, held.table, EPISODE_VIEWS, true), signal),
    });
  } finally {
    training.runner.dispose();
  }
  const { epochs, best } = trained;
  if (!best) {
    const outcome = `In ${epochs} epochs, adaptation did not beat the pretrained weights, so those are used.`;
    return { notes: [`${outcome} ${signal?.aborted ? "It was stopped early." : "That is common."}`] };
  }

  const numbers = Object.values(best.tensors).reduce((total, { data }) => total + data.length, 0);
  const note =
    `Adaptation trained ${numbers} numbers. Epoch ${best.epoch} of ${epochs} lowered the held-out error ` +
    `of ${EPISODE_VIEWS} views from ${showError(bar)} to ${showError(best.error)}.`;
  const adapted = adaptedHost(host, best.tensors);
  try {
    // A pool brings held-out predictions of its own.
    const work = answerOnce(adapted, context, held.table, recipe.views, true);
    const estimate = recipe.pool > 0 ? undefined : await runPhase(adapted, "predicting held-out rows", work);
    const heldOut = { estimate: estimate ?? best.estimate, targets: held.targets, seen: true };
    return {
      adopted: {
        changes: { adapter: best.tensors },
        heldOut: apart ? { ...heldOut, source: "a random part of the training rows" } : heldOut,
      },
      notes: [note],
    };
  } finally {
    adapted.runner.dispose();
  }
}
