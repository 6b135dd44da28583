/** Repeated folds, in place of a loader's one split. */
import { type Column, createGenerator, DataError, type Dataset, selectRows, type Table } from "@quantab/core";
import { asWritten, WritingRecorder } from "@quantab/core/rows";
import { makeFolds } from "@quantab/datasets/portable";
import { asText } from "@quantab/preprocessing/internal";

/**
 * Split number `position`, which is repeat × count + fold. All the rows are shuffled anew for each repeat.
 * The fold is the test part, and a fifth of the rest is the validation part, as in the paper.
 */
export function foldOf(dataset: Dataset, count: number, position: number): Dataset {
  const all = stack([dataset.train, dataset.validation, dataset.test], dataset.name);
  if (all.rows < 5 * count) {
    throw new DataError(
      `"${dataset.name}" has ${all.rows} rows, too few for ${count} folds. Use fewer folds.`,
      {
        code: "too_few_rows",
      },
    );
  }
  const generator = createGenerator("folds").fork(Math.floor(position / count));
  const outer = makeFolds({ rows: all.rows, folds: count, generator })[position % count];
  const rest = selectRows(all, outer.train);
  const [inner] = makeFolds({ rows: rest.rows, folds: 1, generator: generator.fork(position) });
  return {
    ...dataset,
    train: selectRows(rest, inner.train),
    validation: selectRows(rest, inner.validation),
    test: selectRows(all, outer.validation),
  };
}

/** The rows of all the tables, under the first one's columns. */
function stack(tables: readonly Table[], dataset: string): Table {
  const columns = tables[0].columns.map(({ name }): Column => {
    const parts = tables.map((table) => {
      const part = table.columns.find((column) => column.name === name);
      if (part) return part;
      throw new DataError(
        `Not every part of "${dataset}" has the column "${name}", so its rows cannot be pooled.`,
        {
          code: "missing_column",
          column: name,
        },
      );
    });
    const common = { name, ...writtenOf(parts) };
    if (parts.every((part) => part.kind !== "text")) {
      return {
        ...common,
        kind: parts[0].kind,
        values: Float64Array.from(parts.flatMap(({ values }) => [...values])),
      };
    }
    // A column of codes may read as numbers in one file and as text in another.
    const cells = parts.flatMap((part) =>
      part.kind === "text"
        ? Array.from(part.codes, (code) => part.levels[code])
        : Array.from(part.values, (value) => (Number.isNaN(value) ? undefined : String(value))),
    );
    const levels = [...new Set(cells)].filter((cell) => cell !== undefined);
    const codes = new Map<string | undefined, number>(levels.map((level, code) => [level, code]));
    return {
      ...common,
      kind: "text",
      levels,
      codes: Int32Array.from(cells, (cell) => codes.get(cell) ?? -1),
    };
  });
  return { rows: tables.reduce((rows, table) => rows + table.rows, 0), columns };
}

/** How the parts' files wrote their cells, which tells the label 3.10 from 3.1, and NA from a blank. */
function writtenOf(parts: readonly Column[]): Pick<Column, "written"> {
  const known = parts.flatMap((part) => part.written ?? []);
  if (known.length === 0) return {};
  const [mark, rival] = new Set(known.flatMap((written) => written.mark ?? []));
  const marked = mark && !rival ? { mark, proven: known.some(({ proven }) => proven) } : { proven: false };
  const { decimals } = known[0];
  if (parts.every(({ written }) => written?.decimals === decimals && !written.forms)) {
    return { written: { ...marked, decimals, words: [] } };
  }
  const recorder = new WritingRecorder(".");
  let row = 0;
  for (const part of parts.map(asText)) {
    const { codes, levels } = asWritten(part);
    for (const [own, code] of codes.entries()) {
      if (code >= 0 && (part.codes[own] < 0 || /^\d+e\d+$/i.test(levels[code])))
        recorder.word(row, levels[code]);
      else if (code >= 0) recorder.text(row, levels[code]);
      row++;
    }
  }
  return { written: { ...marked, ...recorder.finish(row) } };
}
