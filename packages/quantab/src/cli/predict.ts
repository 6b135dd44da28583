import { once } from "node:events";
import type { Warning } from "@quantab/core";
import { formatCsv, readChunks } from "@quantab/datasets";
import type { Model } from "@quantab/model";
import { checkOutput, writeParts } from "../files.js";
import type { ModelFlags, TableFlags } from "./flags.js";
import { openModelFile } from "./open.js";
import { printWarnings } from "./print.js";

interface PredictFlags extends ModelFlags, TableFlags {
  readonly quantiles?: readonly number[];
  readonly out?: string;
}

export async function runPredict(path: string, data: string, flags: PredictFlags): Promise<void> {
  const { out } = flags;
  if (out !== undefined) await checkOutput(out, [path, data]);
  const warnings: Warning[] = [];
  const parts = predictionsAsCsv(await openModelFile(path, flags), data, flags, warnings);
  if (out !== undefined) await writeParts(out, parts);
  else for await (const text of parts) if (!process.stdout.write(text)) await once(process.stdout, "drain");
  printWarnings(warnings);
}

/** A chunk at a time, so that neither the table nor the result is ever held whole. Adds to `warnings`. */
async function* predictionsAsCsv(
  model: Model,
  data: string,
  { quantiles: levels, sheet, encoding }: PredictFlags,
  warnings: Warning[],
): AsyncGenerator<string> {
  const { classes } = model;
  const extra = classes?.map((label) => `p_${label}`) ?? levels?.map((level) => `q${level}`) ?? [];
  // The header waits for the first rows, so that a table that is refused prints nothing.
  let header = formatCsv([["prediction", ...extra]]);
  const distinct = new Map<string, Warning>();
  for await (const chunk of readChunks(data, warnings, { sheet, encoding })) {
    const answer = await model.predictAsync(chunk, { quantiles: levels });
    for (const warning of answer.warnings) {
      const about = warning.column === undefined ? warning.message : `${warning.code} ${warning.column}`;
      if (!distinct.has(about)) distinct.set(about, warning);
    }
    const lines = answer.predictions.map((value, row) => [
      classes?.[value] ?? value,
      ...((answer.probabilities ?? answer.quantiles)?.[row] ?? []),
    ]);
    yield header + (lines.length > 0 ? formatCsv(lines) : "");
    header = "";
  }
  warnings.push(...distinct.values());
}
