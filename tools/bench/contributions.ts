/**
 * How near contributions are to the enumeration of every set of columns, and how long a row takes.
 *
 *     pnpm tool tools/bench/contributions.ts table COLUMNS > table.csv
 *     pnpm tool tools/bench/contributions.ts accuracy MODEL TRAIN
 *     pnpm tool tools/bench/contributions.ts speed MODEL TRAIN
 *
 * The table has 2,000 rows of Friedman's first function of five columns, and a sixth of three labels. Others are noise.
 */
import { readFileSync } from "node:fs";
import { createGenerator, deviation, mean, quantileOfSorted } from "@quantab/core";
import { readTable } from "@quantab/datasets";
import { labelled } from "@quantab/model/internal";
import { loadModel } from "quantab";
import { backgroundOf, enumerate } from "../../packages/quantab/src/fixtures/shapley.js";

const [command, ...args] = process.argv.slice(2);
const generator = createGenerator(0);

function writeTable(columns: number): void {
  console.log(`${Array.from({ length: columns }, (_, i) => `x${i}`)},y`);
  for (let row = 0; row < 2000; row++) {
    const x = Array.from({ length: columns }, () => generator.uniform());
    const label = Math.floor(3 * x[5]);
    const y =
      10 * Math.sin(Math.PI * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4] + 2 * label;
    console.log(
      `${x.map((cell, i) => (i === 5 ? "abc"[label] : cell.toFixed(4)))},${(y + generator.normal()).toFixed(3)}`,
    );
  }
}

async function measure(path: string, data: string): Promise<void> {
  const model = loadModel(readFileSync(path));
  const { features, targets } = labelled((await readTable(data)).table, model);
  const all = Array.from(targets, (_, row) =>
    Object.fromEntries(
      features.columns.map((column) => {
        if (column.kind === "text")
          return [
            column.name,
            column.texts?.distinct[column.texts.positions[row]] ?? column.levels[column.codes[row]],
          ];
        const cell = column.values[row];
        return [column.name, Number.isNaN(cell) ? null : column.kind === "date" ? new Date(cell) : cell];
      }),
    ),
  );
  const rows = Array.from(generator.permutation(all.length), (row) => all[row]);
  if (command === "speed") {
    const times = rows.slice(0, 41).map((row) => {
      const began = performance.now();
      model.contributions([row]);
      return performance.now() - began;
    });
    const later = times.slice(1).sort((a, b) => a - b);
    const [median, slow] = [0.5, 0.9].map((level) => quantileOfSorted(later, level).toFixed(0));
    return console.log(
      `The first row: ${times[0].toFixed(0)} ms. Later: ${median} ms in the median, 90% within ${slow}.`,
    );
  }

  const names = model.schema.columns.map(({ name }) => name);
  // For classes, the errors are in units of probability.
  const unit = model.classes ? 1 : deviation(targets);
  const backgrounds = {
    "the stored background": backgroundOf(model),
    ...(names.length <= 6 && { "all training rows": rows }),
  };
  for (const [name, background] of Object.entries(backgrounds)) {
    const errors: number[] = [];
    for (const row of rows.slice(0, background.length > 16 ? 4 : 10)) {
      const [point] = model.predict([row]);
      const answer = async (mixed: typeof rows): Promise<number[]> => {
        const { predictions, probabilities } = await model.predictAsync(mixed);
        return probabilities?.map((each) => each[point]) ?? predictions;
      };
      const exact = await enumerate(answer, row, background, names);
      const [found] = model.contributions([row]);
      errors.push(...names.map((column) => Math.abs(found[`c_${column}`] - exact[`c_${column}`]) / unit));
    }
    console.log(
      `Against ${name}: mean error ${mean(errors).toPrecision(2)}, largest ${Math.max(...errors).toPrecision(2)}`,
    );
  }
}

if (command === "table") writeTable(Number(args[0]));
else await measure(args[0], args[1]);
