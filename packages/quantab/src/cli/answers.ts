/** The columns and rows of a file of predictions. The playground writes them too, so nothing here needs Node. */
import { UsageError, type Warning } from "@quantab/core";
import type { Chunks, KeptCell } from "@quantab/datasets/portable/internal";
import type { Model, Prediction } from "@quantab/model";
import { ChunkWarnings } from "./chunk-warnings.js";

/** What is wanted beside the prediction. */
export interface Asked {
  readonly quantiles?: readonly number[];
  readonly sets?: number;
  readonly contributions?: boolean;
}

/** A chunk's prediction, and its rows' kept cells if any column is kept. */
type Answered = Prediction & { readonly kept: readonly (readonly KeptCell[])[] };

export function columnsOf(
  { classes = [], schema }: Model,
  keep: readonly string[],
  { quantiles = [], sets, contributions }: Asked,
): string[] {
  const own = [
    "prediction",
    ...classes.map((label) => `p_${label}`),
    ...quantiles.map((level) => `q${level}`),
    ...(sets === undefined ? [] : [`set${sets}`]),
    ...(contributions ? ["base", ...schema.columns.map(({ name }) => `c_${name}`)] : []),
  ];
  const column = keep.find((name) => own.includes(name));
  if (column === undefined) return [...keep, ...own];
  throw new UsageError(
    `Cannot keep the column ${JSON.stringify(column)}: the output has one of that name. Rename it in the input.`,
    { code: "bad_option", option: "keep", column },
  );
}

/** A chunk at a time, so that neither the table nor the result is ever held whole. Adds to `warnings`. */
export async function* predictions(
  model: Model,
  chunks: Chunks,
  { quantiles, sets, contributions }: Asked,
  warnings: Warning[],
): AsyncGenerator<Answered> {
  const ofModel = new ChunkWarnings();
  for await (const { kept, ...chunk } of chunks) {
    const answer = await model.predictAsync(chunk, { quantiles, sets, contributions });
    ofModel.add(answer.warnings, chunk.firstRow + chunk.rows);
    yield { ...answer, kept };
  }
  warnings.push(...ofModel.merged());
}

export async function* rowsOf(answers: AsyncIterable<Answered>): AsyncGenerator<(KeptCell | number)[][]> {
  for await (const { kept, predictions, labels, probabilities, quantiles, sets, contributions } of answers) {
    yield predictions.map((value, row) => {
      const rest = (probabilities ?? quantiles)?.[row] ?? [];
      // A spread would take three times the memory.
      const cells = new Array<KeptCell | number>(1 + rest.length);
      cells[0] = labels ? labels[row] : value;
      for (let i = 0; i < rest.length; i++) cells[1 + i] = rest[i];
      if (sets) cells.push(sets[row].map((label) => label.replace(/[\\|]/g, "\\$&")).join("|"));
      if (contributions) cells.push(...Object.values(contributions[row]));
      return kept.length > 0 ? [...kept[row], ...cells] : cells;
    });
  }
}
