/** A foundation model as an estimator. To fit is to keep the table; the network runs only to calibrate. */
import {
  createGenerator,
  defineEstimator,
  type Estimate,
  type EstimatorMethods,
  type FitContext,
  type Fitted,
  type Labelled,
  type PluginFactory,
  type Predictor,
  type Stored,
  type Table,
  UsageError,
  type Warning,
} from "@quantab/core";
import { type Engine, sizeOf } from "@quantab/tensor/internal";
import { type Budget, planMemory, showBytes } from "./budget.js";
import { openCheckpoint, sha256OfFile } from "./checkpoint/file.js";
import { obtainCheckpoint, relocateCheckpoint } from "./checkpoint/locate.js";
import { openNetwork, uploadWeights } from "./checkpoint/weights.js";
import { Learner } from "./context/learner.js";
import { Runner, type Work } from "./context/runner.js";
import type { View } from "./context/views.js";
import { holdOut } from "./hold-out.js";
import type { Family, Pretrained } from "./models/family.js";
import { fromStored, MOST_VIEWS, type Saved, toStored } from "./saved.js";

/** The options of every foundation model. */
export type FoundationOptions = {
  /** The file of pretrained weights. */
  readonly checkpoint: { type: "string"; default: string; description: string };
  /** How many views are averaged. */
  readonly views: { type: "integer"; default: number; min: number; max: number; description: string };
  /** The memory that the model may plan for. */
  readonly memoryLimitMb: { type: "number"; default: number; min: number; description: string };
};

interface Choices {
  readonly checkpoint: string;
  readonly views: number;
  readonly memoryLimitMb: number;
}

export function defineFoundationModel(family: Family): PluginFactory<FoundationOptions, EstimatorMethods> {
  const open = family.weights.kind === "open";
  return defineEstimator<FoundationOptions>({
    name: family.name,
    description: `${family.title}, a pretrained model that learns in context${open ? "" : " (non-commercial weights)"}.`,
    options: {
      checkpoint: {
        type: "string",
        default: "",
        description: `The file of pretrained weights. ${open ? "By default, the published one." : "Required."}`,
      },
      views: {
        type: "integer",
        default: family.defaultViews,
        min: 1,
        max: MOST_VIEWS,
        description: "How many orders and scalings of the table are averaged.",
      },
      memoryLimitMb: {
        type: "number",
        default: 0,
        min: 0,
        description: "The memory to plan for. 0 stands for all of the machine's.",
      },
    },
    create: (choices) => ({
      tasks: ["regression", "classification"],
      fit: (context) => fit(family, choices, context),
      restore: (stored, { engine }) => restore(family, choices, stored, engine),
    }),
  });
}

interface Loaded {
  readonly network: Pretrained;
  readonly learner: Learner;
  readonly views: readonly View[];
  readonly budget: Budget;
  readonly runner: Runner;
}

/** Makes every check that can refuse the job, and only then puts the weights on the engine. */
function load(
  family: Family,
  path: string,
  job: Omit<Saved, "checkpoint">,
  limitMb: number,
  engine: Engine,
): Loaded {
  const checkpoint = openCheckpoint(path);
  const { network, shapes } = openNetwork(family, checkpoint);
  if (job.classes > 0 ? network.classes < 2 : network.classes > 0) {
    const [held, task] =
      job.classes > 0 ? ["no classifier", "classification"] : ["no regressor", "regression"];
    throw new UsageError(
      `The checkpoint ${path} holds ${held}. Name the one for ${task}, or change --task.`,
      {
        code: "wrong_task",
        path,
      },
    );
  }
  const learner = new Learner(family, network, job.context, job.classes);
  const views = learner.views(job.views, job.seed);
  const parameters = [...shapes.values()].reduce((total, shape) => total + sizeOf(shape), 0);
  const budget = planMemory(
    {
      title: family.title,
      network,
      weightBytes: 4 * parameters + (checkpoint.heldBytes ?? 0),
      rows: job.context.table.rows,
      columns: learner.viewWidth,
      classes: learner.present.length,
      views: views.length,
    },
    limitMb,
  );
  return {
    network,
    learner,
    views,
    budget,
    runner: new Runner(engine, uploadWeights(checkpoint, shapes, engine)),
  };
}

async function fit(family: Family, choices: Choices, context: FitContext): Promise<Fitted> {
  const { train, validation, classes, seed, engine } = context;
  const split = validation
    ? { context: train, held: validation }
    : holdOut(train, classes, createGenerator(seed).fork("hold-out"));
  const path = await obtainCheckpoint(family, choices.checkpoint, context);
  const job = { context: train, classes, seed, views: choices.views };
  const loaded = load(family, path, job, choices.memoryLimitMb, engine);
  try {
    const checkpoint = { sha256: sha256OfFile(path), path, option: choices.checkpoint };
    const learner = validation ? loaded.learner : new Learner(family, loaded.network, split.context, classes);
    const { estimate, stoppedAt } = await predictHeldOut(
      loaded.runner,
      learner,
      split.held,
      job.views,
      context,
    );
    const views = Math.min(stoppedAt ?? Infinity, loaded.views.length);
    const cached = Math.min(loaded.budget.cachedViews, views);
    return {
      ...toStored({ ...job, views, checkpoint }),
      heldOut: { estimate, targets: split.held.targets },
      notes: [
        `${family.title} with ${views} of ${choices.views} views, from ${path} (SHA-256 ${checkpoint.sha256}).`,
        `The model file holds all ${train.table.rows} training rows, which are the model's context.`,
        `Prediction needs about ${showBytes(loaded.budget.leastBytes)}; ${cached} of ${views} views stay cached, ` +
          `at ${showBytes(loaded.budget.cacheBytes)} each.`,
      ],
      warnings: warningsOf(family, loaded.learner),
    };
  } finally {
    loaded.runner.dispose();
  }
}

/** The signal ends the work with the views that are complete, and there is always one. */
async function predictHeldOut(
  runner: Runner,
  learner: Learner,
  held: Labelled,
  count: number,
  { seed, signal, report }: FitContext,
): Promise<{ estimate: Estimate; stoppedAt?: number }> {
  const tally = learner.tally(held.table, true);
  const views = learner.views(count, seed);
  for (const [done, view] of views.entries()) {
    report({ phase: "predicting held-out rows", fraction: done / views.length });
    try {
      await runner.finishAsync(tally.add(runner, view, false), done > 0 ? signal : undefined);
    } catch (error) {
      if (!signal?.aborted || error !== signal.reason) throw error;
      return { estimate: tally.estimate(), stoppedAt: done };
    }
  }
  return { estimate: tally.estimate() };
}

function warningsOf({ title, weights }: Family, learner: Learner): Warning[] {
  const warnings: Warning[] = [];
  if (weights.kind === "restricted") {
    const message = `${title}'s weights are for non-commercial use only (${weights.licence}), and this model needs them.`;
    warnings.push({ code: "non_commercial", message });
  }
  if (learner.viewWidth < learner.features.length) {
    const message = `Each view of ${title} sees only ${learner.viewWidth} of the ${learner.features.length} columns.`;
    warnings.push({ code: "too_many_columns", message });
  }
  return warnings;
}

/** A predictor has no `dispose`, so its share of the engine is given back once it has been collected. */
const abandoned = new FinalizationRegistry(({ learner, runner }: Loaded) => {
  learner.release();
  runner.dispose();
});

function restore(family: Family, choices: Choices, stored: Stored, engine: Engine): Predictor {
  const saved = fromStored(stored);
  const task = saved.classes > 0 ? "classification" : "regression";
  const path = relocateCheckpoint(family, task, saved.checkpoint, choices.checkpoint);
  const loaded = load(family, path, saved, choices.memoryLimitMb, engine);
  const { learner, runner, views, budget } = loaded;
  const work = (table: Table, spread: boolean): Work<Estimate> =>
    learner.estimate(runner, table, { views, cached: budget.cachedViews, spread });
  abandoned.register(work, loaded);
  let queue: Promise<unknown> = Promise.resolve();
  return {
    estimate: (table, { spread }) => runner.finish(work(table, spread)),
    estimateAsync(table, { spread }) {
      // Calls take turns: at once, each would build its own copy of the caches.
      const turn = queue.then(() => runner.finishAsync(work(table, spread)));
      // The handlers share this scope, so `work` is not collected before the turn is over.
      queue = turn.catch(() => undefined);
      return turn;
    },
  };
}
