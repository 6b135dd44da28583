import { once } from "node:events";
import type { Warning } from "@quantab/core";
import { formatCsv, readChunks } from "@quantab/datasets";
import { checkOutput, writeWhole } from "../files.js";
import type { ModelFlags } from "./flags.js";
import { openModelFile } from "./open.js";
import { printWarnings } from "./print.js";

interface PredictFlags extends ModelFlags {
  readonly quantiles?: readonly number[];
  readonly out?: string;
}

/** Reads and predicts a chunk at a time, so that the table is never held whole. */
export async function runPredict(path: string, data: string, flags: PredictFlags): Promise<void> {
  const { quantiles: levels, out } = flags;
  if (out !== undefined) await checkOutput(out, [path, data]);
  const model = await openModelFile(path, flags);
  const { classes } = model;
  const extra = classes?.map((label) => `p_${label}`) ?? levels?.map((level) => `q${level}`) ?? [];
  // The header waits for the first rows, so that a table that is refused prints nothing.
  let header = formatCsv([["prediction", ...extra]]);
  const written: Buffer[] = [];
  const warnings = new Map<string, Warning>();
  const ofFile: Warning[] = [];
  for await (const chunk of readChunks(data, ofFile)) {
    const {
      predictions,
      quantiles,
      probabilities,
      warnings: own,
    } = await model.predictAsync(chunk, { quantiles: levels });
    for (const warning of own) {
      const about = warning.column === undefined ? warning.message : `${warning.code} ${warning.column}`;
      if (!warnings.has(about)) warnings.set(about, warning);
    }
    const lines = predictions.map((value, row) => [
      classes?.[value] ?? value,
      ...((probabilities ?? quantiles)?.[row] ?? []),
    ]);
    const text = header + (lines.length > 0 ? formatCsv(lines) : "");
    header = "";
    if (out !== undefined) written.push(Buffer.from(text));
    else if (!process.stdout.write(text)) await once(process.stdout, "drain");
  }
  if (out !== undefined) await writeWhole(out, Buffer.concat(written));
  printWarnings([...ofFile, ...warnings.values()]);
}
