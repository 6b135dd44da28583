import type { Estimate, Estimator, EstimatorMethods, Fitted, HasDefinition, Task } from "@quantab/core";
import { deviation, KNOT_LEVELS, mean, selectRows } from "@quantab/core";
import { tableFromRows } from "@quantab/core/rows";
import { createAssembly, openEnsemble, readModel } from "@quantab/model/internal";
import { conform } from "@quantab/preprocessing";
import { referenceEngine } from "@quantab/tensor/internal";
import { type Check, type Claims, checksOf, demand, demandClose, demandFinite, demandSame } from "./check.js";
import { builderOf, declarationClaims } from "./declaration.js";
import { makeProblem } from "./examples.js";
import { fileOf } from "./fitting.js";

const CLASSES = { regression: 0, classification: 3 };

/**
 * The checks of an estimator, on each task that it declares.
 *
 * @example for (const check of estimatorChecks(neighbours)) test(check.name, check.run);
 */
export function estimatorChecks(estimator: HasDefinition<EstimatorMethods>): Check[] {
  const build = builderOf(estimator, "estimator");
  const onEachTask = Object.entries(claims).map(([name, claim]) => ({
    name,
    async run() {
      const { tasks } = build();
      const known = tasks?.length > 0 && tasks.every((task) => Object.hasOwn(CLASSES, task));
      demand(known, '`tasks` must list "regression", "classification" or both.');
      for (const task of tasks) await claim(subjectOf(build(), task));
    },
  }));
  return [...checksOf(declarationClaims, build), ...onEachTask];
}

function subjectOf(estimator: Estimator, task: Task) {
  const [{ schema, ...parts }, classes, engine] = [makeProblem(), CLASSES[task], referenceEngine()];
  const [train, validation] = [parts.train, parts.validation].map(({ table, targets }) => ({
    table: conform(table, schema).table,
    targets: classes ? targets.map((target) => Number(target > 4500) + Number(target > 5500)) : targets,
  }));
  const fit = (change = {}): Promise<Fitted> =>
    estimator.fit({
      task,
      classes,
      train: { ...train, ...change },
      validation,
      engine,
      seed: 0,
      report() {},
    });
  const predict = (fitted: Fitted, table = validation.table): Estimate =>
    estimator.restore(fitted, { engine }).estimate(table, { spread: true });
  const truth = [...validation.targets].flatMap((y) => (classes ? [0, 1, 2].map((c) => Number(c === y)) : y));
  /** The squared error after a fit, over that of a constant. */
  const errorOf = async (change = {}): Promise<number> =>
    mean(predict(await fit(change)).values.map((value, i) => (value - truth[i]) ** 2)) /
    deviation(truth) ** 2;
  const wrong = train.targets.map((y, row) => (row % 2 ? y : classes ? (y + 1) % classes : y + 3000));
  return { estimator, task, width: classes || 1, schema, train, validation, fit, predict, errorOf, wrong };
}

const numbersOf = ({ values, knots }: Estimate): number[] => [...values, ...(knots ?? [])];

function demandSound({ values, knots }: Estimate, rows: number, width: number): void {
  const fits = (all: unknown, each: number): boolean =>
    all instanceof Float64Array && all.length === rows * each;
  const shape = `An estimate must be a Float64Array of ${width} a row, with 7 knots a row or none.`;
  demand(fits(values, width) && (!knots || fits(knots, KNOT_LEVELS.length)), shape);
  demandFinite("An estimate", numbersOf({ values, knots }), "Allow for gaps (NaN or −1), and for new codes.");
  for (let start = 0; width > 1 && start < values.length; start += width) {
    const row = values.subarray(start, start + width);
    const proper = Math.min(...row) >= 0 && Math.abs(width * mean(row) - 1) < 1e-6;
    demand(proper, `A row's probabilities are ${row}. They must be from 0 up, and sum to 1.`);
  }
}

const claims: Claims<ReturnType<typeof subjectOf>> = {
  async "gives a finite estimate for each row"({ fit, predict, validation, width }) {
    const fitted = await fit();
    demandSound(fitted.heldOut.estimate, fitted.heldOut.targets.length, width);
    demandSound(predict(fitted), validation.table.rows, width);
  },

  async "estimates a row alone as among others"({ fit, predict, validation: { table, targets }, width }) {
    const fitted = await fit();
    const all = predict(fitted).values;
    const message = "A row's estimate depends on the rows beside it. Take statistics from the training rows.";
    for (const rows of [[7], [5, 2, 2, 11], [...targets.keys()].reverse()]) {
      const expected = rows.flatMap((row) => [...all.subarray(row * width, (row + 1) * width)]);
      demandClose([...predict(fitted, selectRows(table, rows)).values], expected, message);
    }
  },

  async "takes gaps and unseen labels"({ fit, predict, train, schema, width }) {
    const untidy = conform(
      tableFromRows([{ group: "a" }, { signal: 0, noise: 0, group: "new" }, {}]),
      schema,
    );
    demandSound(predict(await fit(), untidy.table), 3, width);
    for (const [i, column] of train.table.columns.entries())
      column.kind === "text" ? column.codes.fill(-1, i, i + 4) : column.values.fill(NaN, i, i + 4);
    demandSound(predict(await fit(), untidy.table), 3, width);
  },

  async "leaves its rows as they were"({ fit, predict, train, validation }) {
    const before = structuredClone([train, validation]);
    predict(await fit());
    demandSame(
      [train, validation],
      before,
      "It changed the rows, and other members share them. Make a copy.",
    );
  },

  async "gives the same model in a second fit"({ fit, predict }) {
    const message = "Two fits with one seed differ. Draw from `createGenerator(seed)`, not Math.random.";
    demandSame(numbersOf(predict(await fit())), numbersOf(predict(await fit())), message);
  },

  async "estimates the same once saved"({ estimator, fit, predict, validation, schema, wrong }) {
    const [fitted, assembly] = [await fit(), createAssembly()];
    const copy = JSON.parse(JSON.stringify(fitted.state ?? null));
    demandSame(copy, fitted.state, "The state does not survive JSON. Put NaN and typed arrays in `tensors`.");
    assembly.addEstimator(estimator, fitted, 1);
    const [expected, bytes] = [numbersOf(predict(fitted)), fileOf(assembly, schema)];
    // Another fit overwrites whatever the plugin kept to itself.
    await fit({ targets: wrong });
    const loaded = openEnsemble(readModel(bytes), schema, { plugins: [estimator] });
    const message =
      "The loaded model estimates otherwise. All that is learnt must be in `state` or `tensors`.";
    demandClose(numbersOf(await loaded.estimateAsync(validation.table, { spread: true })), expected, message);
  },

  async "heeds weights, if it says so"({ estimator, errorOf, wrong: targets, task }) {
    if (!estimator.weighted) return;
    const weights = targets.map((_, row) => (row % 2 ? 1 : 1e-3));
    const heeds = (await errorOf({ targets, weights })) < 0.8 * (await errorOf({ targets }));
    demand(heeds, `In ${task}, wrong targets of tiny weight mislead it as others do. Read train.weights.`);
  },

  async "learns a simple table"({ errorOf, task }) {
    const error = await errorOf();
    demand(
      error < 0.7,
      `In ${task}, its squared error is ${error.toFixed(2)} of a constant's, not under 0.7.`,
    );
  },
};
