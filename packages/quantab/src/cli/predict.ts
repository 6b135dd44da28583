import { once } from "node:events";
import { extname } from "node:path";
import type { Warning } from "@quantab/core";
import { formatRecords, type RecordFormat } from "@quantab/datasets/internal";
import { checkOutput, writeParts } from "../files.js";
import { type Asked, columnsOf, predictions, rowsOf } from "./answers.js";
import { chunksOf } from "./chunks.js";
import type { ModelFlags, TableFlags } from "./flags.js";
import { oneAhead } from "./one-ahead.js";
import { printWarnings } from "./print.js";
import { inSlices } from "./slices.js";

interface PredictFlags extends ModelFlags, TableFlags, Asked {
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
  const keep = [...new Set(flags.keep)];
  const { sheet, encoding, threads } = flags;
  const chunks = await chunksOf(data, keep, warnings, { sheet, encoding, threads });
  // Imported only now, so that a large file is being read meanwhile.
  const model = await (await import("./open.js")).openModelFile(path, flags);
  const names = columnsOf(model, keep, flags);
  const pieces = flags.contributions ? inSlices(chunks) : chunks;
  // While the engine's threads work on a chunk, this one writes the chunk before and reads the chunk after.
  const answers = oneAhead(predictions(model, oneAhead(pieces), flags, warnings), { sourceFirst: true });
  const parts = formatRecords(format, names, rowsOf(answers));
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
