/** Delimited text, parsed block by block. */
import { DataError, type Table, type Warning } from "@quantab/core";
import { checkTableSize, parseNumber } from "@quantab/core/rows";
import Papa from "papaparse";
import { cellReader } from "./csv-cells.js";
import { Grid } from "./grid.js";
import { commonest } from "./header.js";
import { LINE_LIMIT, peek } from "./streams.js";

/** The separator, the header and the decimal mark are decided from this many characters. */
const SAMPLE_LENGTH = 2 ** 18;

/** In order of preference: a semicolon that splits every line evenly is no accident, but a comma may be. */
const SEPARATORS = ["\t", ";", "|", ","];

/** CSV or TSV as tables of about `chunkCells` cells. */
export async function* readCsv(
  texts: AsyncGenerator<string>,
  chunkCells: number,
  warnings: Warning[],
): AsyncGenerator<Table> {
  const { first, all } = await peek(texts, SAMPLE_LENGTH);
  const opening = first.join("").slice(0, SAMPLE_LENGTH);
  // Excel takes the separator from a first line such as "sep=;".
  const declared = /^"?sep=(.)"?\n/i.exec(opening);
  const delimiter = declared?.[1] ?? findSeparator(opening);
  const sample = parse(opening, delimiter, opening.length === SAMPLE_LENGTH).data;
  const grid = new Grid("line", cellReader(sample, delimiter, warnings), warnings);

  let [pending, line, tried] = ["", 1, 0];
  const consume = (more: boolean): void => {
    const { data, errors, meta } = parse(pending, delimiter, more);
    const broken = errors.find(({ row = 0 }) => row < data.length)?.row;
    const quoted = pending.includes('"');
    for (let i = 0; i < data.length; i++) {
      if (i === broken)
        throw badLine(line, "has a quotation mark that is not closed, or text after the closing one");
      if (line > 1 || !declared) grid.add(data[i], line);
      line++;
      if (quoted) for (const cell of data[i]) if (cell.includes("\n")) line += cell.split("\n").length - 1;
    }
    pending = pending.slice(meta.cursor);
    tried = pending.length;
    if (tried > LINE_LIMIT) {
      if (!quoted) checkTableSize(0, pending.split(delimiter).length);
      throw badLine(line, `runs on for more than ${LINE_LIMIT} characters, which is the limit`);
    }
  };
  for await (const text of all) {
    pending += text;
    // A long line is parsed again only once it has doubled, which keeps the work linear.
    if (pending.length >= Math.min(2 * tried, LINE_LIMIT)) consume(true);
    if (grid.cells >= chunkCells) yield grid.take();
  }
  consume(false);
  yield* grid.finish();
}

/** With `more` to come, the last line is left unread. */
function parse(text: string, delimiter: string, more: boolean, preview = 0): Papa.ParseResult<string[]> {
  return new Papa.Parser({ delimiter, newline: "\n", preview }).parse(text, 0, more);
}

/**
 * The separator that gives the most lines the same number of cells. Papa's own guess reads ten lines, and a title
 * or decimal commas mislead it.
 */
function findSeparator(text: string): string {
  // One name above numbers such as 1,5 is one column with decimal commas.
  const [name, ...values] = text.trim().split("\n", 200);
  if (!/[,;\t|]/.test(name) && values.every((value) => !value.includes("\t") && parseNumber(value)))
    return ";";
  // A quote opens a cell only right after the separator, so in `a, "b"` the space must be part of it.
  const candidates = SEPARATORS.flatMap((mark) => (text.includes(`${mark} "`) ? [`${mark} `, mark] : [mark]));
  const lines = (delimiter: string): number[] =>
    parse(text, delimiter, false, 200)
      .data.filter((cells) => cells.join("").trim() !== "")
      .map((cells) => cells.length);
  const scores = candidates.map((delimiter) => {
    const widths = lines(delimiter);
    const width = commonest(widths);
    return width > 1 ? widths.filter((other) => other === width).length / widths.length : 0;
  });
  const best = Math.max(...scores);
  return best > 0 ? candidates[scores.indexOf(best)] : ",";
}

function badLine(line: number, fault: string): DataError {
  return new DataError(
    `line ${line} ${fault}. Put a cell with quotes in it between quotes, and double those inside: "5"" nail".`,
    { code: "bad_csv", line },
  );
}
