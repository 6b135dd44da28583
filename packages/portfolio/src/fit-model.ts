/** The one path from clean rows to a model: folds, members, selection, calibration, refit. */
import {
  createGenerator,
  DataError,
  type Estimate,
  type Labelled,
  listNames,
  type PhaseCost,
  type Table,
  UsageError,
  type Warning,
} from "@quantab/core";
import { concatenate, joinLabelled, takeLabelled } from "@quantab/core/internal";
import type { Example } from "@quantab/evaluation";
import type { Answers, HeldOut, LearningTask } from "@quantab/evaluation/tasks/internal";
import type { Model } from "@quantab/model";
import {
  createAssembly,
  createModel,
  type Ensemble,
  type EnsemblePredictor,
  measureGaps,
  openEnsemble,
} from "@quantab/model/internal";
import { describeColumns, type Prepared } from "@quantab/preprocessing/internal";
import type { Chosen } from "./choices.js";
import { cutFolds } from "./folds.js";
import type { FitEnvironment, FoldRows, Refit } from "./member.js";
import { type Candidate, portfolioOf } from "./presets.js";
import { carryCalibration, refitAll } from "./refit.js";
import { search } from "./search.js";
import { select } from "./select.js";
import { notesOf, relativeError, summarise } from "./summary.js";
import { thin } from "./thin.js";

/** More held-out rows than this would take time and hardly move a quantile. */
const MOST_CALIBRATION_ROWS = 10_000;

/** A model, and what only its fit knows. */
export interface Fresh {
  readonly model: Model;
  readonly warnings: Warning[];
  readonly examples: Example[];
  /** The rows that calibrated it, each as estimated by members that did not learn from it. */
  readonly judged: HeldOut & { readonly answers: Answers };
  readonly costs: PhaseCost[];
  /** Whether the signal or the time limit kept it from training all that it would have. */
  readonly cutShort: boolean;
}

export async function fitModel(
  prepared: Prepared<LearningTask>,
  chosen: Chosen,
  options: Omit<FitEnvironment, "task" | "schema" | "precision">,
  plan = portfolioOf,
): Promise<Fresh> {
  const { task, schema, dropped, train, validation } = prepared;
  const { engine, seed, signal } = options;
  if (schema.columns.length === 0 && train.targets.some((value) => value !== train.targets[0]))
    throw noFeatures(prepared);
  const portfolio = plan(chosen, prepared, seed);
  const { mostWeights, literal } = portfolio;
  for (const candidate of portfolio.candidates) checkCandidate(candidate, prepared);
  const cut = cutFolds(prepared, portfolio.folds, seed);
  const { precision = chosen.preset === "paper" ? "float32" : "mixed" } = chosen;
  const environment = { ...options, task, schema, precision };
  const nonNegative = [train, validation].every((part) => !part?.targets.some((value) => value < 0));
  const rules = { seed, mostWeights, nonNegative: nonNegative && !literal, forward: !!prepared.times };
  const found = await search(portfolio, cut.folds, environment, (offers) => select(offers, task, rules));
  const { candidates, offers } = found;

  options.report({ phase: "calibrating", fraction: 1 });
  // A split in time has models of an earlier day, which serve only to choose and to calibrate.
  const isBagged = !prepared.times && !portfolio.refits;
  const { allowances } = portfolio;
  const thinned = await thin(found, { ...cut.folds[0], train }, { isBagged, allowances }, environment);
  const { selection } = thinned;
  const profile = describeColumns(train, schema, prepared);
  const chose = summarise(task, candidates, cut, offers, selection);
  const kept = offers
    .map(({ folds }, i) => ({ folds, share: selection.shares[i], portions: thinned.portions[i] }))
    .filter(({ share }) => share > 0);
  const reached = [...kept[0].folds.keys()];
  const relative = relativeError(task, cut.folds, kept[0], selection);

  /** The selected members' refits, or else their models from some folds, which count equally unless they are to be served. */
  const assemble = (
    folds: readonly number[],
    refits: readonly (Refit | undefined)[] = [],
    isServed = false,
  ): { ensemble: Ensemble; predictor: EnsemblePredictor } => {
    const assembly = createAssembly();
    for (const [i, offer] of kept.entries()) {
      const models = refits[i] ? [refits[i]] : folds.map((fold) => offer.folds[fold]);
      const shares = isServed && isBagged ? offer.portions : models.map(() => offer.share / models.length);
      for (const [j, { addTo }] of models.entries()) if (shares[j] > 0) addTo(assembly, shares[j]);
    }
    const { ensemble, plugins } = assembly.finish(nonNegative && !literal, allowances && relative);
    return {
      ensemble,
      predictor: openEnsemble(ensemble, schema, { plugins, engine, embedder: options.embedder }),
    };
  };

  // Each fold's models predict the rows that they did not learn from, as the saved model would.
  const parts: HeldOut[] = [];
  const samples: Labelled[] = [];
  for (const fold of reached) {
    const { estimate, targets, weights } = kept[0].folds[fold].heldOut;
    if (estimate) {
      parts.push({ estimate, targets, weights });
      continue;
    }
    const order = createGenerator(seed).fork("calibration").permutation(targets.length);
    const rows = (cut.folds[fold] as Required<FoldRows>).validation;
    const sample = takeLabelled(rows, order.subarray(0, Math.ceil(MOST_CALIBRATION_ROWS / reached.length)));
    samples.push(sample);
    const { predictor } = assemble([fold]);
    parts.push({
      ...sample,
      estimate: await predictor.estimateAsync(sample.table, { spread: true }).finally(predictor.dispose),
    });
  }
  const periods = prepared.times && !literal ? parts.map(({ targets }) => targets.length) : undefined;
  const judged = joinParts(parts);
  const calibrated = task.calibrate(judged, { train, nonNegative, literal, periods });

  const { refits: offered, warnings: ofRefit } =
    portfolio.refits && cut.folds[0].validation
      ? await refitAll(
          kept.map(({ folds }) => folds[0]),
          validation ? joinLabelled(train, validation) : train,
          environment,
        )
      : { refits: [], warnings: [] };
  let refits = offered;
  // The folds that are left may give wider or narrower quantiles than all did.
  let stored = thinned.estimates ? calibrated.forRefit(...thinned.estimates) : calibrated.stored;
  if (offered.some(Boolean) && samples.length > 0) {
    const { predictor } = assemble([0], offered);
    const estimate = await predictor
      .estimateAsync(samples[0].table, { spread: true })
      .finally(predictor.dispose);
    const carried = carryCalibration(task, calibrated, parts[0], estimate);
    if (carried) stored = carried;
    else refits = [];
  }
  const served = prepared.times ? [0] : reached;
  const { ensemble, predictor } = assemble(served, refits, true);
  const probe = (rows: Table): Promise<Estimate> => predictor.estimateAsync(rows, { spread: true });
  const gaps = await measureGaps(train, task, signal?.aborted ? undefined : probe);
  const cutShort = found.cutShort || !!signal?.aborted;
  const cause =
    signal?.aborted && signal.reason?.name !== "TimeoutError" ? "a request to stop" : "its time limit";
  const summary = {
    preset: chosen.preset,
    seed,
    rows: train.targets.length,
    dropped,
    ...chose,
    notes: [
      ...(cutShort ? [`The fit was cut short by ${cause}, so a longer one may do better.`] : []),
      ...kept.flatMap(({ folds }, i) => notesOf(folds[0], served.length, refits[i])),
      ...(refits.some(Boolean) ? ["The selected members then learnt again, from all rows."] : []),
      ...(refits === offered
        ? []
        : ["A refit on all rows was undone, since it would have lowered the coverage."]),
    ],
    validationError: selection.error * calibrated.errorRatio,
  };
  const { target, classes } = task;
  const ofMembers = kept.flatMap(({ folds }) => folds[0].warnings.filter(({ code }) => code !== "diverged"));
  const message =
    "On the held-out rows, the model does no better than the baseline, which ignores every column.";
  const ofError =
    summary.validationError > summary.baselineError ? [{ code: "no_better_than_baseline", message }] : [];
  return {
    model: createModel(
      { target, classes, schema, ...ensemble, ...stored, gaps, profile, summary },
      predictor,
    ),
    warnings: [...found.warnings, ...ofRefit, ...ofMembers, ...ofError, ...calibrated.warnings],
    cutShort,
    examples: calibrated.examples,
    judged: { ...judged, answers: task.answers(calibrated.stored) },
    costs: kept.flatMap(({ folds }, i) => [folds[0], offered[i]].flatMap((model) => model?.costs ?? [])),
  };
}

function joinParts(parts: readonly HeldOut[]): HeldOut {
  const knots = parts.map(({ estimate }) => estimate.knots);
  return {
    estimate: {
      values: concatenate(parts.map(({ estimate }) => estimate.values)),
      knots: knots.every((own) => !!own) ? concatenate(knots) : undefined,
    },
    targets: concatenate(parts.map(({ targets }) => targets)),
    weights: parts[0].weights && concatenate(parts.map(({ weights }) => weights ?? [])),
  };
}

function checkCandidate({ name, tasks, weighted }: Candidate, { task, train }: Prepared<LearningTask>): void {
  if (!tasks.includes(task.name)) {
    const message = `"${name}" cannot do ${task.name}, which is the task of ${JSON.stringify(task.target)}. Choose another, or set --task ${tasks[0]}.`;
    throw new UsageError(message, { code: "bad_option", option: "task" });
  }
  if (train.weights && !weighted) {
    throw new UsageError(`The option "weight" does not apply to "${name}".`, {
      code: "bad_option",
      option: "weight",
    });
  }
}

function noFeatures({ task, dropped }: Prepared): DataError {
  const names = dropped.map(({ name }) => name);
  const why = names.length > 0 ? ` These are empty, constant or identifiers: ${listNames(names)}.` : "";
  return new DataError(`No column is left to predict ${JSON.stringify(task.target)} from.${why}`, {
    code: "no_features",
  });
}
