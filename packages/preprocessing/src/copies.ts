/** Finds rows that are copies of each other. Held out, a copy of a training row would be predicted from memory. */
import type { Column, Labelled } from "@quantab/core";
import { concatenate } from "@quantab/core/internal";
import { mix } from "@quantab/tensor/internal";
import { hashesOf } from "./text/cells.js";

type Cells = Float64Array | Int32Array;

/** A value that this share of the rows has is a common one. */
const COMMON = 0.01;
/** Rows that repeat more often than this, and are common, are a kind of row and not copies. */
const MOST_COPIES = 16;
/** A column of more numbers than this is a measurement, in which rows do not agree by chance. */
const FEW_NUMBERS = 32;

/**
 * For each row of the parts, end to end: a number that it shares with its copies, or −1. Undefined if there are none.
 *
 * Equal rows are not always copies. Where features take few values and so does the target, rows agree by chance, and
 * new rows will too; holding them out together would hide their target from training. So rows with a common target
 * are left free if their features also occur with other targets, or are common, or would meet as often by chance.
 */
export function findCopies(parts: readonly Labelled[]): Int32Array | undefined {
  const targets = join(parts.map((part) => part.targets));
  const rows = targets.length;
  const sources = parts[0].table.columns;
  const columns = sources.map((_, position) =>
    join(parts.map(({ table }) => cellsOf(table.columns[position]))),
  );
  const features = equalRows(columns, rows);
  if (features.distinct === rows) return undefined;
  const whole = equalRows([features.first, targets], rows);
  if (whole.distinct === rows) return undefined;

  const chance = new Float64Array(rows).fill(rows);
  for (const [position, cells] of columns.entries()) {
    const { counts, distinct } = equalRows([cells], rows);
    if (sources[position].kind !== "text" && distinct > FEW_NUMBERS) {
      chance.fill(0);
      break;
    }
    for (let row = 0; row < rows; row++) chance[row] *= counts[row] / rows;
  }
  const ofTarget = equalRows([targets], rows).counts;
  const copies = whole.first.map((first, row) => {
    const [same, alike] = [whole.counts[row], features.counts[row]];
    const usual = alike > same || alike > Math.max(MOST_COPIES, COMMON * rows) || 4 * chance[row] >= alike;
    return same === 1 || (usual && ofTarget[row] >= COMMON * rows) ? -1 : first;
  });
  // A handful of distinct rows cannot be shared out among folds.
  const units = copies.reduce((count, first, row) => count + Number(first < 0 || first === row), 0);
  return units >= 5 && units < rows ? copies : undefined;
}

/** A column of text has one code for all texts that do not recur, so those are told apart by their hashes. */
function cellsOf(column: Column): Cells {
  if (column.kind !== "text") return column.values;
  const { codes, texts, levels } = column;
  if (!texts) return codes;
  const hashes = hashesOf(texts.distinct);
  return codes.map((code, row) => (code === levels.length - 1 ? hashes[texts.positions[row]] : code));
}

/** For each row, the first that equals it in every column, and how many do. */
function equalRows(
  columns: readonly Cells[],
  rows: number,
): { first: Int32Array; counts: Int32Array; distinct: number } {
  const hashes = new Int32Array(rows);
  const number = new Float64Array(1);
  const words = new Int32Array(number.buffer);
  for (const cells of columns) {
    for (let row = 0; row < rows; row++) {
      // Gaps differ in their bits, and so do 0 and −0.
      number[0] = cells[row] || 0;
      hashes[row] = mix(mix(hashes[row] + words[0]) + words[1]);
    }
  }
  const equal = (a: number, b: number): boolean =>
    hashes[a] === hashes[b] &&
    columns.every((cells) => cells[a] === cells[b] || Object.is(cells[a], cells[b]));
  const slots = new Int32Array(2 * rows + 1).fill(-1);
  const sizes = new Int32Array(rows);
  let distinct = 0;
  const first = hashes.map((hash, row) => {
    let slot = (hash >>> 0) % slots.length;
    while (slots[slot] >= 0 && !equal(slots[slot], row)) slot = (slot + 1) % slots.length;
    if (slots[slot] < 0) [slots[slot], distinct] = [row, distinct + 1];
    sizes[slots[slot]]++;
    return slots[slot];
  });
  return { first, counts: first.map((row) => sizes[row]), distinct };
}

function join(parts: readonly Cells[]): Cells {
  return parts.length === 1 ? parts[0] : concatenate(parts);
}
