import { once } from "node:events";
import { extname } from "node:path";
import { UsageError, type Warning } from "@quantab/core";
import {
  formatRecords,
  type KeptCell,
  type RecordFormat,
  readChunksKeeping,
} from "@quantab/datasets/internal";
import type { Model } from "@quantab/model";
import { checkOutput, writeParts } from "../files.js";
import { ChunkWarnings } from "./chunk-warnings.js";
import type { ModelFlags, TableFlags } from "./flags.js";
import { openModelFile } from "./open.js";
import { printWarnings } from "./print.js";

interface PredictFlags extends ModelFlags, TableFlags {
  readonly quantiles?: readonly number[];
  readonly sets?: number;
  readonly keep?: readonly string[];
  readonly out?: string;
}

const FORMATS: Record<string, RecordFormat> = {
  ".tsv": "tsv",
  ".json": "json",
  ".jsonl": "jsonl",
  ".ndjson": "jsonl",
};
/** Extensions that promise a format which is not written. */
const UNWRITTEN =
  /^\.(xls[xmb]?|ods|parquet|pq|arrow|feather|orc|avro|xml|html?|pdf|ya?ml|sqlite|db|npy|pkl|h5|gz|bz2|xz|zst|zip)$/;

export async function runPredict(path: string, data: string, flags: PredictFlags): Promise<void> {
  const { out } = flags;
  if (out !== undefined) await checkOutput(out, [path, data]);
  const warnings: Warning[] = [];
  const format = formatOf(out ?? "", warnings);
  const model = await openModelFile(path, flags);
  const keep = [...new Set(flags.keep)];
  const names = columnsOf(model, keep, flags);
  const parts = formatRecords(format, names, predictions(model, data, { ...flags, keep }, warnings));
  if (out !== undefined) await writeParts(out, parts);
  else for await (const text of parts) if (!process.stdout.write(text)) await once(process.stdout, "drain");
  printWarnings(warnings);
}

function formatOf(out: string, warnings: Warning[]): RecordFormat {
  const extension = extname(out).toLowerCase();
  if (UNWRITTEN.test(extension)) {
    warnings.push({
      code: "misleading_extension",
      message: `${out} holds CSV, since ${extension} cannot be written. End its name in .csv, .tsv, .json or .jsonl.`,
    });
  }
  return FORMATS[extension] ?? "csv";
}

function columnsOf(
  { classes = [] }: Model,
  keep: readonly string[],
  { quantiles = [], sets }: PredictFlags,
): string[] {
  const own = [
    "prediction",
    ...classes.map((label) => `p_${label}`),
    ...quantiles.map((level) => `q${level}`),
    ...(sets === undefined ? [] : [`set${sets}`]),
  ];
  const column = keep.find((name) => own.includes(name));
  if (column === undefined) return [...keep, ...own];
  throw new UsageError(
    `Cannot keep the column ${JSON.stringify(column)}: the output has one of that name. Rename it in the input.`,
    { code: "bad_option", option: "keep", column },
  );
}

/** A chunk at a time, so that neither the table nor the result is ever held whole. Adds to `warnings`. */
async function* predictions(
  model: Model,
  data: string,
  { quantiles, sets, keep = [], sheet, encoding }: PredictFlags,
  warnings: Warning[],
): AsyncGenerator<(KeptCell | number)[][]> {
  const ofModel = new ChunkWarnings();
  for await (const { kept, ...chunk } of readChunksKeeping(data, keep, warnings, { sheet, encoding })) {
    const answer = await model.predictAsync(chunk, { quantiles, sets });
    ofModel.add(answer.warnings, chunk.firstRow + chunk.rows);
    yield answer.predictions.map((value, row) => [
      ...(kept[row] ?? []),
      answer.labels?.[row] ?? value,
      ...((answer.probabilities ?? answer.quantiles)?.[row] ?? []),
      ...(answer.sets ? [answer.sets[row].map((label) => label.replace(/[\\|]/g, "\\$&")).join("|")] : []),
    ]);
  }
  warnings.push(...ofModel.merged());
}
