/**
 * How often `drift` raises an alarm for rows that have not moved, and how often it names a column that has. Columns are
 * compared without predicting, so nothing is fitted.
 *
 *     pnpm tool tools/bench/drift.ts [TABLES]
 *
 * Without TABLES the rows are made up. It holds a folder for each real table, with `train.csv` and `info.json`. Each is cut into random halves.
 */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Column, createGenerator, type Generator, selectRows, type Table } from "@quantab/core";
import { readTable } from "@quantab/datasets";
import { driftOfColumns } from "@quantab/model/internal";
import { conform, inferSchema, type SchemaOptions } from "@quantab/preprocessing";
import { countColumns } from "@quantab/preprocessing/internal";

/** Learns a table's profile, and gives the names of the columns that drift in others. */
function watch(train: Table, options: Partial<SchemaOptions>): (rows: Table) => string[] {
  const { schema } = inferSchema(train, { exclude: [], categorical: [], ...options });
  const { table } = conform(train, schema);
  const profile = { rows: table.rows, columns: countColumns(table, schema) };
  return (rows) =>
    driftOfColumns(conform(rows, schema).table, schema, profile).flatMap(({ name, drifted }) =>
      drifted ? name : [],
    );
}

/** One cell: a number, or the number of a label. */
interface Source {
  draw(generator: Generator): number;
  readonly labels?: boolean;
}

const normal: Source = { draw: (generator) => generator.normal() };
const fiveLabels: Source = { draw: (generator) => generator.integer(5), labels: true };
const SOURCES: Source[] = [
  normal,
  // Zipf's law, so that there are always labels which training has not seen.
  { draw: (generator) => Math.floor(2000 ** generator.uniform()), labels: true },
  { draw: (generator) => (generator.uniform() < 0.1 ? NaN : Math.exp(2 * generator.normal())) },
  fiveLabels,
  { draw: (generator) => Number(generator.uniform() < 0.03) },
  { draw: (generator) => generator.integer(10) },
];
const LEVELS = Array.from({ length: 2000 }, (_, code) => `label${code}`);

function draw(sources: readonly Source[], rows: number, generator: Generator): Table {
  const columns = sources.map(({ draw, labels }, i): Column => {
    const values = new Float64Array(rows).map(() => draw(generator));
    if (!labels) return { name: `x${i}`, kind: "number", values };
    const used = new Map([...new Set(values)].map((label, code) => [label, code]));
    const codes = Int32Array.from(values.map((label) => used.get(label) as number));
    return { name: `x${i}`, kind: "text", codes, levels: [...used.keys()].map((label) => LEVELS[label]) };
  });
  return { rows, columns };
}

const mixed = (count: number): Source[] =>
  Array.from({ length: count }, (_, i) => SOURCES[i % SOURCES.length]);
const categorical = (sources: readonly Source[]): string[] =>
  sources.flatMap(({ labels }, i) => (labels ? `x${i}` : []));
const generator = createGenerator(0);

function falseAlarms(): void {
  console.log("False alarms, of the tables tried, by new rows");
  const TRAINED = [30, 300, 5000];
  const SIZES = [1, 10, 100, 1000, 10_000, 100_000];
  const found: Record<string, Record<number, string>> = {};
  for (const [columns, trials] of [
    [1, 200],
    [10, 100],
    [100, 10],
    [500, 3],
  ]) {
    const sources = mixed(columns);
    const counts = TRAINED.map(() => SIZES.map(() => [0, 0]));
    for (let trial = 0; trial < trials; trial++) {
      const watches = TRAINED.map((rows) =>
        watch(draw(sources, rows, generator), { categorical: categorical(sources) }),
      );
      for (const [j, rows] of SIZES.entries()) {
        // The largest tables are drawn in only the first trials.
        if (trial * rows * columns >= 4e6) continue;
        const fresh = draw(sources, rows, generator);
        for (const [i, drifted] of watches.entries()) {
          counts[i][j][0] += Number(drifted(fresh).length > 0);
          counts[i][j][1]++;
        }
      }
    }
    for (const [i, trained] of TRAINED.entries())
      found[`${trained} × ${columns}`] = Object.fromEntries(
        SIZES.map((rows, j) => [rows, counts[i][j].join("/")]),
      );
  }
  console.table(found);
}

function changes(): void {
  console.log(
    "Of 100 tables with one of 12 columns changed, after 2,000 training rows: it is named / another is",
  );
  const sometimes = (share: number, cell: number, source: Source): Source => ({
    ...source,
    draw: (own) => (own.uniform() < share ? cell : source.draw(own)),
  });
  const CHANGES: Record<string, Source> = {
    ...Object.fromEntries(
      [0.1, 0.25, 0.5, 1].map((shift) => [
        `shift of ${shift}`,
        { draw: (own: Generator) => own.normal() + shift },
      ]),
    ),
    "spread × 1.5": { draw: (own) => 1.5 * own.normal() },
    "10% gaps": sometimes(0.1, NaN, normal),
    "10% far out": sometimes(0.1, 1000, normal),
    "a label from 20% to 40%": sometimes(0.25, 0, fiveLabels),
    "10% unseen labels": sometimes(0.1, 7, fiveLabels),
  };
  const sources = mixed(12);
  const watches = Array.from({ length: 20 }, () =>
    watch(draw(sources, 2000, generator), { categorical: categorical(sources) }),
  );
  const found = Object.entries(CHANGES).map(([name, changed]) => {
    const position = sources.indexOf(changed.labels ? fiveLabels : normal);
    const cells = [50, 200, 2000].map((rows) => {
      const named = Array.from({ length: 100 }, (_, i) =>
        watches[i % watches.length](draw(sources.with(position, changed), rows, generator)),
      );
      const count = (isMoved: boolean): number =>
        named.filter((names) => names.some((own) => (own === `x${position}`) === isMoved)).length;
      return [rows, `${count(true)} / ${count(false)}`];
    });
    return [name, Object.fromEntries(cells)];
  });
  console.table(Object.fromEntries(found));
}

async function halves(folder: string): Promise<void> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (!entry.isDirectory()) continue;
    const { target, text, categorical } = JSON.parse(
      readFileSync(join(folder, entry.name, "info.json"), "utf8"),
    );
    const { table } = await readTable(join(folder, entry.name, "train.csv"));
    const named = Array.from({ length: 5 }, () => {
      const order = generator.permutation(table.rows);
      const [first, second] = [order.subarray(0, table.rows >> 1), order.subarray(table.rows >> 1)];
      const drifted = watch(selectRows(table, first), { exclude: [target], text, categorical });
      return [second, second.subarray(0, 100)].map((rows) => drifted(selectRows(table, rows)));
    }).flat();
    const alarms = named.filter((names) => names.length > 0);
    console.log(`${entry.name}: ${alarms.length} of ${named.length}`, ...alarms.flat());
  }
}

const [folder] = process.argv.slice(2);
if (folder) await halves(folder);
else for (const measure of [falseAlarms, changes]) measure();
