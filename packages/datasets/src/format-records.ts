/** Results as CSV, TSV, JSON or JSON Lines, a part at a time. */
import Papa from "papaparse";
import { type KeptCell, Literal, toJson } from "./kept.js";

/** The formats that can be written. */
export type RecordFormat = "csv" | "tsv" | "json" | "jsonl";

type Cells = readonly (KeptCell | number)[];

/** What a spreadsheet would run. A sign before a plain amount, such as -1.50, -1e-5, -12 % or -1:30, runs nothing. */
const FORMULA = /^(?![+-](?:[\d.,:'\p{Zs}\p{Sc}%]*(?:(?<=\d)[eE][+-]?\d+)?|[iI]nf(?:inity)?)$)[=+\-@\t\r]/u;

/** The text of a file with these columns. Nothing comes before the first batch, so a refused input writes nothing. */
export async function* formatRecords(
  format: RecordFormat,
  names: readonly string[],
  batches: AsyncIterable<readonly Cells[]>,
): AsyncGenerator<string> {
  const keys = names.map((name) => `${JSON.stringify(name)}:`);
  const object = (cells: Cells): string => `{${cells.map((cell, i) => keys[i] + toJson(cell))}}`;
  if (format === "jsonl") {
    for await (const rows of batches) yield rows.map((cells) => `${object(cells)}\n`).join("");
  } else if (format === "json") {
    let count = 0;
    for await (const rows of batches)
      yield rows.map((cells) => `${count++ ? "," : "["}\n${object(cells)}`).join("");
    yield count > 0 ? "\n]\n" : "[]\n";
  } else {
    const config = { delimiter: format === "tsv" ? "\t" : ",", newline: "\n", escapeFormulae: FORMULA };
    let header: Cells[] = [names];
    for await (const rows of batches) {
      const lines = [...header, ...rows].map((cells) =>
        cells.map((c) => (c instanceof Literal ? c.text : c)),
      );
      if (lines.length > 0) yield `${Papa.unparse(lines, config)}\n`;
      header = [];
    }
  }
}
