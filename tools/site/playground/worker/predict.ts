/** `quantab predict`, and `quantab evaluate` if the file has the target. */
import { isQuantabError, type Table } from "@quantab/core";
import { chunksOfBlocks, formatRecords, inBlocks } from "@quantab/datasets/portable/internal";
import type { Model } from "@quantab/model";
import { columnsOf, predictions, rowsOf } from "quantab/internal";
import { type Note, noteOf } from "./note.js";
import { openModel } from "./open.js";
import { bytesOf, type Source, tableOf } from "./read.js";

const SHOWN = { rows: 5, columns: 12 };
/** The codes of a file without the target, and of one where it is all blank. */
const UNLABELLED = ["unknown_column", "no_targets"];

export interface Predicted {
  readonly csv: Blob;
  readonly rows: number;
  /** A corner of the file, with its header, and without the columns that were copied. */
  readonly corner: readonly (readonly (string | number)[])[];
  readonly scores?: Readonly<Record<string, number | null>>;
  readonly notes: readonly Note[];
}

export async function predict(input: {
  bytes: Uint8Array;
  source: Source;
  copies: boolean;
}): Promise<Predicted> {
  const { file, ...options } = input.source;
  const [model, { table }] = await Promise.all([openModel(input.bytes), tableOf(input.source)]);
  const keep = input.copies ? table.columns.map(({ name }) => name) : [];
  const asked = model.classes ? { sets: 0.9 } : { quantiles: [0.05, 0.95] };
  const names = columnsOf(model, keep, asked);
  const notes: Note[] = [];
  const chunks = chunksOfBlocks(inBlocks(await bytesOf(file)), file.name, keep, notes, options);

  const top: (readonly unknown[])[] = [names];
  async function* batches(): ReturnType<typeof rowsOf> {
    for await (const rows of rowsOf(predictions(model, chunks, asked, notes))) {
      top.push(...rows.slice(0, 1 + SHOWN.rows - top.length));
      yield rows;
    }
  }
  const parts: string[] = [];
  for await (const part of formatRecords("csv", names, batches())) parts.push(part);
  const { scores, warnings } = await evaluate(model, table);
  return {
    csv: new Blob(parts, { type: "text/csv" }),
    rows: table.rows,
    corner: top.map((cells) => cells.slice(keep.length, keep.length + SHOWN.columns) as (string | number)[]),
    scores,
    notes: [...notes, ...warnings.filter(({ code }) => !notes.some((note) => note.code === code))],
  };
}

async function evaluate(
  model: Model,
  table: Table,
): Promise<Pick<Predicted, "scores"> & { warnings: Note[] }> {
  try {
    const { scores, warnings } = await model.evaluate(table);
    return { scores: { ...scores }, warnings };
  } catch (error) {
    if (!isQuantabError(error)) throw error;
    const message = `The predictions are not scored. ${error.message}`;
    return { warnings: UNLABELLED.includes(error.code) ? [] : [{ ...noteOf(error), message }] };
  }
}
