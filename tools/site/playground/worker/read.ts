/** All that a fit would say of a table before it trains. */
import { type Column, DataError, selectRows } from "@quantab/core";
import { asWritten } from "@quantab/core/rows";
import { type ParsedTable, parseTable, type ReadOptions } from "@quantab/datasets/portable";
import type { ColumnSchema } from "@quantab/preprocessing";
import { asText, type Prepared } from "@quantab/preprocessing/internal";
import { describeDropped, type FitOptions, readRows, readTables } from "quantab/internal";
import { type Note, noteOf } from "./note.js";

/** How many different cells of each column are shown, and how much of each. */
const EXAMPLES = { count: 4, letters: 60 };

export interface Source extends ReadOptions {
  readonly file: File;
}

/** Options of `fit`, each of which is a flag of the command. */
export type Settings = Pick<
  FitOptions,
  "target" | "task" | "time" | "gaps" | "preset" | "numeric" | "categorical" | "dates" | "text" | "ignore"
> & { readonly engine?: string };

export interface ColumnView {
  readonly name: string;
  readonly examples: readonly string[];
  /** How it is read, if it is a feature. */
  readonly kind?: ColumnSchema["kind"];
  /** Why it is none, as a clause. */
  readonly dropped?: string;
}

export interface Reading {
  readonly rows: number;
  readonly columns: readonly ColumnView[];
  /** The one that was asked for, or else the last column. */
  readonly target: string;
  readonly task?: "regression" | "classification";
  readonly notes: readonly Note[];
  /** What a fit would fail with. */
  readonly error?: Note;
}

export async function bytesOf(file: File): Promise<Uint8Array> {
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch (cause) {
    const message = `Cannot read ${file.name}: it is a folder, or has changed since it was opened. Open it again.`;
    throw new DataError(message, { code: "unreadable_file" }, { cause });
  }
}

export async function tableOf({ file, ...options }: Source): Promise<ParsedTable> {
  return parseTable(await bytesOf(file), file.name, options);
}

export const prepareAsFit = ({ table }: ParsedTable, settings: Settings): Promise<Prepared> =>
  readTables({ read: readRows }, table, settings, false);

export function droppedNotes(dropped: readonly { name: string; reason: string }[]): Note[] {
  return describeDropped({ summary: { dropped } }).map((message) => ({ code: "dropped", message }));
}

export async function read({ source, settings }: { source: Source; settings: Settings }): Promise<Reading> {
  const parsed = await tableOf(source);
  const { table, warnings } = parsed;
  const columns = table.columns.map((column) => ({
    name: column.name,
    examples: examplesOf(column, table.rows),
  }));
  const own = within(settings, columns);
  const seen = { rows: table.rows, columns, target: own.target, notes: warnings };
  try {
    const { schema, dropped, task, warnings: ofRows } = await prepareAsFit(parsed, own);
    const kinds = new Map(schema.columns.map(({ name, kind }) => [name, kind]));
    const reasons = new Map(dropped.map(({ name, reason }) => [name, reason]));
    return {
      ...seen,
      columns: columns.map((view) => ({
        ...view,
        kind: kinds.get(view.name),
        dropped: reasons.get(view.name),
      })),
      task: task.classes ? "classification" : "regression",
      notes: [...warnings, ...ofRows, ...droppedNotes(dropped)],
    };
  } catch (error) {
    return { ...seen, error: noteOf(error) };
  }
}

/** Settings outlive a change of sheet or encoding, and the columns that they name may not. */
function within(settings: Settings, columns: readonly ColumnView[]): Settings {
  const names = new Set(columns.map(({ name }) => name));
  const has = (name?: string): name is string => name !== undefined && names.has(name);
  const { target, time, numeric, categorical, dates, text, ignore } = settings;
  const lists = Object.entries({ numeric, categorical, dates, text, ignore });
  return {
    ...settings,
    ...Object.fromEntries(lists.map(([option, list]) => [option, list?.filter(has)])),
    target: has(target) ? target : (columns.at(-1)?.name ?? ""),
    time: has(time) ? time : undefined,
  };
}

function examplesOf(column: Column, rows: number): string[] {
  const firstRows = new Map<number, number>();
  for (let row = 0; row < rows && firstRows.size < EXAMPLES.count; row++) {
    const cell = column.kind === "text" ? column.codes[row] : column.values[row];
    if (column.kind === "text" ? cell >= 0 : !Number.isNaN(cell)) firstRows.set(cell, row);
  }
  const [few] = selectRows({ rows, columns: [column] }, [...firstRows.values()]).columns;
  const { codes, levels } = asWritten(asText(few));
  const cells = [...codes].map((code) => levels[code]);
  return cells.map((cell) => cell.replace("T00:00:00.000Z", "").slice(0, EXAMPLES.letters));
}
