/** What a model says of its own fit. */
import { concatenate } from "@quantab/core/internal";
import type { LearningTask } from "@quantab/evaluation/tasks/internal";
import type { MemberSummary, Summary } from "@quantab/model";
import type { FoldRows, Learnt, Refit } from "./member.js";
import type { Candidate } from "./presets.js";
import type { Selection } from "./select.js";
import type { Offer } from "./train.js";

export function summarise(
  task: LearningTask,
  candidates: readonly Candidate[],
  { folds, description }: { folds: readonly FoldRows[]; description: string },
  offers: readonly Offer[],
  { shares, errors, errorOf }: Selection,
): Omit<Summary, "preset" | "seed" | "rows" | "dropped" | "validationError" | "notes"> {
  const lead = offers[shares.indexOf(Math.max(...shares))].folds;
  const { source = lead.length < folds.length ? `${lead.length} of ${description}` : description, seen } =
    lead[0].heldOut;
  const [drawn] = [...offers.keys()]
    .sort((i, j) => shares[j] - shares[i])
    .flatMap((i) => (offers[i].folds[0].curve ? offers[i] : []));
  const members = offers.flatMap(({ position, folds: [{ parts }] }, i): MemberSummary[] =>
    shares[i] > 0 || candidates[position].listed
      ? parts.map((part) => ({ position, error: errors[i], ...part, share: shares[i] * part.share }))
      : [],
  );
  return {
    heldOut: seen ? `${source}; they also chose the model, so new ones may score worse` : source,
    heldOutRows: lead.reduce((total, { heldOut }) => total + heldOut.targets.length, 0),
    baselineError: errorOf(baselineOf(task, folds, lead)),
    curve: drawn?.folds[0].curve ?? [],
    members,
  };
}

/** What a member says of the model that is stored: its refit, or else the `first` of its `folds`. */
export function notesOf(first: Learnt, folds: number, refit?: Refit): readonly string[] {
  const notes = refit?.notes ?? first.notes ?? [];
  if (refit || folds === 1 || notes.length === 0) return notes;
  return [...notes, `That is the first of ${folds} such models, which have all the rows between them.`];
}

/** The blend's error over the baseline's, in a measure that is not noisy. */
export function relativeError(
  task: LearningTask,
  folds: readonly FoldRows[],
  offer: Pick<Offer, "folds">,
  { steadyError, errorOf }: Selection,
): number {
  return steadyError / errorOf(baselineOf(task, folds, offer.folds), task.steady);
}

/** The baseline's reduced values for the rows that these models were judged on. */
function baselineOf(task: LearningTask, folds: readonly FoldRows[], models: Offer["folds"]): Float64Array {
  const baselines = models.map(({ heldOut: { targets } }, fold) => {
    const row = task.baseline(folds[fold].train);
    return task.reduce(
      new Float64Array(targets.length * row.length).map((_, i) => row[i % row.length]),
      targets,
    );
  });
  return concatenate(baselines);
}
