/** A network, or a backbone's pack of them, as a member. */
import type { Inputs, Labelled, Pack, Stored, Table } from "@quantab/core";
import { corrected } from "@quantab/core/internal";
import { blend } from "@quantab/ensembles";
import type { Estimand, LearningTask } from "@quantab/evaluation/tasks/internal";
import { conform, type EncoderOptions, encode, fitEncoder } from "@quantab/preprocessing";
import { learnText } from "@quantab/preprocessing/internal";
import {
  createTrainer,
  type Recipe,
  type Split,
  type TrainingResult,
  trainNetwork,
  trainPack,
  type WatchedContext,
} from "@quantab/training";
import { allFinite, divergedError, findCorrection, predictWith } from "@quantab/training/internal";
import { aimedRows } from "../estimands.js";
import type { AddTo, FoldRows, Learnt, Member, MemberContext } from "../member.js";

/** One network, or with `pack` several that are trained together, and the preprocessing that feeds them. */
export interface NetworkDesign {
  readonly recipes: readonly Recipe[];
  readonly pack?: Pack;
  readonly encoder: EncoderOptions;
  /** Whether its last epoch enters beside its best. Networks that overfit alone can be the better ones in a mean. */
  readonly offersLast?: boolean;
  /** Whether its predictions are corrected, so that their mean is the mean target. */
  readonly matchesMean?: boolean;
}

/** Rows as one encoder makes them. A refit has no validation rows. */
type Encoded = Pick<Split, "train"> & Partial<Split> & { readonly encoder: Stored };

export function networkMember(given: NetworkDesign): Member {
  const [{ backbone, objective, training }] = given.recipes;
  return {
    name: `${objective.name} on ${backbone.name}`,
    tasks: [objective.task ?? "regression"],
    weighted: true,
    cost: given.recipes.length * training.epochs * (training.epochSteps || 1) || Infinity,
    async learn(fold, { engine, signal, key, threads, precision, schema, task, onEpoch, inspect }) {
      const design = aimedNetwork(given, task.estimand);
      const { recipes, pack } = design;
      const scoring = { reduce: task.reduce, error: task.steady ?? task.error };
      const split = {
        ...((await encoded(fold, design.encoder, task, signal)) as Required<Encoded>),
        scoring,
      };
      const inspected = new WeakMap<Table, Inputs>();
      const inputsOf = (rows: Table): Inputs => {
        const inputs = inspected.get(rows) ?? encode(conform(rows, schema).table, split.encoder);
        inspected.set(rows, inputs);
        return inputs;
      };
      const context: WatchedContext = {
        ...{ engine, signal, seed: key, threads, precision },
        async onEpoch(epoch, error, trainer) {
          onEpoch(epoch, error, epoch / training.epochs);
          if (trainer) await inspect?.((rows) => trainer.predict(inputsOf(rows)));
        },
      };
      const { last, ...best } = await (pack
        ? trainPack(recipes, pack, split, context)
        : trainNetwork(recipes[0], split, context));
      const offers = [await learntOf(best, design, split, context)];
      if (last && design.offersLast)
        offers.push(await learntOf({ ...best, picks: [last], warnings: [] }, design, split, context));
      return offers;
    },
  };
}

function aimedNetwork(design: NetworkDesign, { readout, logShift }: Estimand = {}): NetworkDesign {
  if (!readout) return design;
  const recipes = design.recipes.map((recipe) => ({
    ...recipe,
    readout,
    logShift: logShift ?? recipe.logShift,
  }));
  return { ...design, recipes, matchesMean: false };
}

/** Members that want the same encoder of the same rows share it. */
const encodings = new WeakMap<Labelled, Map<string, Encoded>>();

async function encoded(
  { train, validation }: FoldRows,
  options: EncoderOptions,
  task: LearningTask,
  signal?: AbortSignal,
): Promise<Encoded> {
  const [classes, aimed] = [task.classes?.length, aimedRows(train, task.estimand)];
  await learnText(aimed, classes ?? 0, signal, options.recipe !== "paper");
  const known = encodings.get(train) ?? new Map<string, Encoded>();
  const key = JSON.stringify(options);
  if (!known.has(key)) {
    const { encoder, inputs } = fitEncoder(train.table, train.targets, options, classes);
    const fresh = {
      encoder,
      train: { ...aimed, inputs, classes },
      validation: validation && { ...validation, inputs: encode(validation.table, encoder) },
    };
    encodings.set(train, known.set(key, fresh));
  }
  return known.get(key) as Encoded;
}

/** One network again, for as many epochs as its snapshot had. */
async function refitted(
  design: NetworkDesign,
  epochs: number,
  rows: Labelled,
  context: MemberContext,
): Promise<AddTo> {
  const { encoder, train } = await encoded({ train: rows }, design.encoder, context.task, context.signal);
  const { engine, key: seed, threads, precision } = context;
  const run = { engine, seed, threads, precision };
  const trainer = await createTrainer(design.recipes[0], train, run);
  try {
    for (let epoch = 0; epoch < epochs && !context.signal?.aborted; epoch++)
      await trainer.epoch(context.signal);
    const [{ network }, weights] = [trainer, await trainer.snapshot()];
    if (!allFinite(weights)) throw divergedError();
    const correction = design.matchesMean
      ? await findCorrection(train, trainer.predict, run.seed)
      : undefined;
    const members = [{ network, weights, encoder: 0, share: 1, correction }];
    return (assembly, share) => assembly.addNetworks({ encoders: [encoder], members, offset: 0 }, share);
  } finally {
    trainer.dispose();
  }
}

async function learntOf(
  { picks, curve, warnings }: TrainingResult,
  design: NetworkDesign,
  { encoder, train, validation }: Required<Encoded>,
  context: WatchedContext,
): Promise<Learnt> {
  const { recipes, pack, matchesMean } = design;
  const [
    {
      snapshot: { epoch: epochs },
    },
  ] = picks;
  const shares = picks.map(({ share }) => share);
  const predict = async (rows: Inputs): Promise<Float64Array> => {
    const each: Float64Array[] = [];
    for (const { snapshot, weights } of picks)
      each.push(await predictWith(snapshot.network, weights, rows, context));
    return blend(each, shares);
  };
  const correction = matchesMean ? await findCorrection(train, predict, context.seed) : undefined;
  const predictions = blend(
    picks.map(({ snapshot }) => snapshot.predictions),
    shares,
  );
  const members = picks.map(({ snapshot: { network }, weights, share }) => ({
    network,
    weights,
    encoder: 0,
    share,
    correction,
  }));
  return {
    heldOut: {
      targets: validation.targets,
      weights: validation.weights,
      reduced: predictions.map((value) => corrected(value, correction)),
    },
    size: picks
      .flatMap(({ weights }) => Object.values(weights))
      .reduce((total, { data }) => total + data.length, 0),
    parts: picks.map(({ member, share, snapshot: { epoch, error } }) => ({
      ...{ label: labelOf(recipes[member]), share, epoch },
      ...(pack && { position: member, error }),
    })),
    curve,
    warnings,
    addTo: (assembly, share) => assembly.addNetworks({ encoders: [encoder], members, offset: 0 }, share),
    refit: pack ? undefined : async (rows, own) => ({ addTo: await refitted(design, epochs, rows, own) }),
  };
}

function labelOf({ backbone, objective, logShift }: Recipe): string {
  const [own] = (backbone.given.configurations as (typeof backbone.given)[] | undefined) ?? [backbone.given];
  const settings = Object.entries(own ?? {}).map(
    ([name, value]) => `${name} ${typeof value === "number" ? Number(value.toPrecision(3)) : value}`,
  );
  return `${objective.name}${logShift === undefined ? "" : " of the logarithm"} on ${[backbone.name, ...settings].join(", ")}`;
}
