/**
 * Fits each table under every metric that suits it, and compares the test score in that metric with the default
 * model's. Results are appended to a file, and a fit that it already holds is not repeated.
 *
 *     pnpm tool tools/presets/metrics.ts TABLES --results metrics.jsonl --preset fast
 */
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  createGenerator,
  isQuantabError,
  mean,
  quantileOfSorted,
  selectRows,
  type Table,
} from "@quantab/core";
import { readTable } from "@quantab/datasets";
import { createNativeEngine } from "@quantab/engine-native";
import type { MetricName } from "@quantab/evaluation";
import { aimAt, inferTask, type LearningTask, measuresFor } from "@quantab/evaluation/tasks/internal";
import type { Model } from "@quantab/model";
import { labelled } from "@quantab/model/internal";
import { choose, fitModel, type Portfolio, portfolioOf } from "@quantab/portfolio/internal";
import { type Prepared, prepare, screen } from "@quantab/preprocessing/internal";
import { program } from "commander";
import type { Info } from "./standings.js";

const flags = program
  .argument("<tables>", "a folder of tables, each with train.csv, test.csv and info.json")
  .requiredOption("--results <file>", "JSON Lines")
  .option("--preset <name>", "of every fit", "fast")
  .option("--only <pattern>", "tables whose name matches", ".")
  .option("--metrics <pattern>", "metrics whose name matches", ".")
  .option(
    "--within-train <rows>",
    "to choose a design: take so many rows of train.csv, and score a third",
    Number,
  )
  .option("--no-share", "train every member anew for each metric")
  .parse()
  .opts();
const [folder] = program.args;
const engine = createNativeEngine({ threads: 1 });

/** One fit. The default model has an error in every metric that suits the table; for a score, that is 1 less it. */
interface Result {
  readonly table: string;
  readonly metric: MetricName | "default";
  readonly errors: Record<string, number>;
  readonly coverage: number;
  readonly intervalScore?: number;
}

async function partsOf({ table, time }: Info): Promise<Table[]> {
  const read = async (name: string): Promise<Table> => (await readTable(join(folder, table, name))).table;
  const train = await read("train.csv");
  if (!flags.withinTrain) return [train, await read("test.csv")];
  const rows = createGenerator(0).permutation(train.rows).slice(0, flags.withinTrain);
  // A table with a time is in its order.
  if (time) rows.sort();
  const cut = Math.round((2 * rows.length) / 3);
  return [rows.subarray(0, cut), rows.subarray(cut)].map((own) => selectRows(train, own));
}

/**
 * Members that come out the same are trained once: trees and linear models unless the metric changes their loss, and
 * networks that stop on the log loss. `whole` is such a task that keeps every value of an estimate.
 */
function sharing(whole: LearningTask): typeof portfolioOf {
  const known = new Map<string, unknown>();
  const once = <Value>(key: string, make: () => Value): Value =>
    (known.has(key) ? known : known.set(key, make())).get(key) as Value;
  return (chosen, prepared, seed) => {
    const portfolio = portfolioOf(chosen, prepared, seed);
    const { task } = prepared;
    const candidates: Portfolio["candidates"] = portfolio.candidates.map((member) => {
      const isSame = ["trees", "linear"].includes(member.name)
        ? !task.estimand?.readout
        : task.steady || task.metric.id === "log-loss";
      if (!isSame) return member;
      return {
        ...member,
        async learn(fold, context) {
          const offers = await once(`${context.key}`, () => member.learn(fold, { ...context, task: whole }));
          return offers.map(({ heldOut, refit, ...rest }, offer) => ({
            ...rest,
            heldOut: { ...heldOut, reduced: task.reduce(heldOut.reduced, heldOut.targets) },
            refit:
              refit && ((rows, own) => once(`${context.key} ${offer} ${own.key}`, () => refit(rows, own))),
          }));
        },
      };
    });
    return { ...portfolio, candidates };
  };
}

/** The default model is given the same floor under a deviance, which would otherwise be infinite at a prediction of 0. */
async function judge(
  model: Model,
  tasks: readonly LearningTask[],
  { train }: Prepared,
  test: Table,
): Promise<Omit<Result, "table" | "metric">> {
  const { kept, targets } = labelled(test, model);
  const { predictions, probabilities } = await model.predictAsync(selectRows(test, kept));
  const values = Float64Array.from(probabilities?.flat() ?? predictions);
  const positive = model.classes?.length === 2 ? Number(mean(train.targets) <= 0.5) : undefined;
  const aim = model.aim ?? { factors: [1], offsets: [0], positive };
  const errors = tasks.map(({ metric: { id }, error }) => {
    const measure = measuresFor(model.classes)[id];
    return [id, measure?.rises ? 1 - measure.of(values, targets, undefined, aim) : error(values, targets)];
  });
  const { scores } = await model.evaluate(test);
  return {
    errors: Object.fromEntries(errors),
    ...("rmse" in scores
      ? { coverage: scores.coverage90, intervalScore: scores.intervalScore90 }
      : { coverage: scores.setCoverage90 ?? Number.NaN }),
  };
}

function suitedTasks(prepared: Prepared<LearningTask>): LearningTask[] {
  return Object.keys(measuresFor(prepared.task.classes)).flatMap((metric) => {
    try {
      return aimAt(prepared.task, metric as MetricName, prepared);
    } catch (error) {
      if (isQuantabError(error) && error.code === "metric_undefined") return [];
      throw error;
    }
  });
}

function comparison(results: readonly Result[]): string {
  const percent = (share: number): string => `${share < 0 ? "−" : "+"}${Math.abs(100 * share).toFixed(1)}%`;
  const lines = [...new Set(results.map(({ metric }) => metric))].flatMap((metric) => {
    if (metric === "default") return [];
    const own = results.filter((result) => result.metric === metric);
    const plain = own.flatMap(({ table }) =>
      results.filter((it) => it.table === table && it.metric === "default"),
    );
    const gains = Float64Array.from(
      own,
      ({ errors }, i) => 1 - errors[metric] / plain[i].errors[metric],
    ).sort();
    const signs = [1, 0, -1].map((sign) => gains.filter((gain) => Math.sign(gain) === sign).length);
    const covered = [own, plain].map((each) => each.map(({ coverage }) => coverage));
    return [
      [
        ...[
          `\`${metric}\``,
          signs.join(" / "),
          ...[0.5, 0, 1].map((at) => percent(quantileOfSorted(gains, at))),
        ],
        ...covered.map((each) => `${mean(each).toFixed(3)} (${Math.min(...each).toFixed(3)})`),
      ],
    ];
  });
  const titles = [
    "Metric",
    "Better / same / worse",
    "Median gain",
    "Least",
    "Most",
    "Covered (least)",
    "By the default",
  ];
  return [titles, titles.map(() => "---"), ...lines].map((line) => `| ${line.join(" | ")} |`).join("\n");
}

const results: Result[] = (existsSync(flags.results) ? readFileSync(flags.results, "utf8") : "")
  .split("\n")
  .flatMap((line) => (line ? JSON.parse(line) : []));
for (const table of readdirSync(folder)) {
  const path = join(folder, table, "info.json");
  if (!existsSync(path) || !table.match(flags.only)) continue;
  const info: Info = { ...JSON.parse(readFileSync(path, "utf8")), table };
  const [train, test] = await partsOf(info);
  const roles = { target: info.target, categorical: info.categorical, time: info.time ?? undefined };
  const prepared = screen(
    prepare({ train }, roles, (column) => inferTask(column, { task: info.task })),
    false,
  );
  const tasks = suitedTasks(prepared);
  const plan = flags.share ? sharing(tasks.find(({ steady }) => steady) ?? prepared.task) : portfolioOf;
  for (const task of [prepared.task, ...tasks.filter(({ metric }) => metric.id.match(flags.metrics))]) {
    const metric = task === prepared.task ? "default" : task.metric.id;
    if (results.some((done) => done.table === table && done.metric === metric)) continue;
    const environment = { engine, seed: 0, threads: 1, report(): void {} };
    const { model } = await fitModel(
      { ...prepared, task },
      choose({ preset: flags.preset }),
      environment,
      plan,
    );
    results.push({
      table,
      metric,
      ...(await judge(model, metric === "default" ? tasks : [task], prepared, test)),
    });
    appendFileSync(flags.results, `${JSON.stringify(results.at(-1))}\n`);
  }
}
console.log(comparison(results));
