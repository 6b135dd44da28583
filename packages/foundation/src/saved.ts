/** An in-context model as a file holds it: the context's rows, and what identifies the checkpoint. */
import { type Column, DataError, type Labelled, listNames, type Stored } from "@quantab/core";
import type { Provenance } from "./checkpoint/locate.js";
import { cellsOf } from "./context/features.js";

export const MOST_VIEWS = 1024;

export interface Saved {
  readonly context: Labelled;
  /** 0 in regression. */
  readonly classes: number;
  readonly seed: number;
  readonly views: number;
  readonly checkpoint: Provenance;
}

export function toStored({ context: { table, targets }, ...state }: Saved): Stored {
  const cells = new Float64Array(table.columns.length * table.rows);
  for (const [position, column] of table.columns.entries()) cells.set(cellsOf(column), position * table.rows);
  return {
    state: { ...state, kinds: table.columns.map(({ kind }) => kind) },
    tensors: {
      cells: { shape: [table.columns.length, table.rows], data: cells },
      targets: { shape: [table.rows], data: targets },
    },
  };
}

export function fromStored({ state, tensors }: Stored): Saved {
  const { classes, seed, views, checkpoint, kinds, ...others } = (state ?? {}) as unknown as Saved & {
    kinds: Column["kind"][];
  };
  // A test-time recipe is stored beside these.
  const keys = Object.keys(others).filter((key) => key !== "recipe");
  if (keys.length > 0) {
    const message = `The model holds ${listNames(keys)}, which this Quantab does not know. Upgrade Quantab.`;
    throw new DataError(message, { code: "unknown_key", keys });
  }
  const [cells, targets] = [tensors.cells, tensors.targets].map(
    (tensor) => new Float64Array(tensor?.data ?? []),
  );
  const rows = targets.length;
  const below = (value: number, end: number): boolean => Number.isInteger(value) && value >= 0 && value < end;
  const sound =
    Array.isArray(kinds) &&
    kinds.every((kind) => ["number", "date", "text"].includes(kind)) &&
    rows > 0 &&
    cells.length === kinds.length * rows &&
    below(classes, 2 ** 24) &&
    below(views - 1, MOST_VIEWS) &&
    typeof seed === "number" &&
    [checkpoint?.sha256, checkpoint?.path, checkpoint?.option].every((field) => typeof field === "string") &&
    targets.every((target) => (classes > 0 ? below(target, classes) : Number.isFinite(target)));
  if (!sound)
    throw new DataError("The model file's context is damaged. Fit the model again.", { code: "bad_model" });

  // Features are read by position and by code, so the names and levels need not be kept twice.
  const columns = kinds.map((kind, position): Column => {
    const values = cells.subarray(position * rows, (position + 1) * rows);
    return kind === "text"
      ? { kind, name: "", levels: [], codes: new Int32Array(values) }
      : { kind, name: "", values };
  });
  return { context: { table: { rows, columns }, targets }, classes, seed, views, checkpoint };
}
