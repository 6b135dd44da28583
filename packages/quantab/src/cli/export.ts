/** `export`: a model as ONNX, or a study's records. */
import { UsageError } from "@quantab/core";
import type { StudyRecords } from "@quantab/study/store";
import { isModelFile, readBytes, statsOf, writeWhole } from "../files.js";
import type { PluginFlags } from "./flags.js";
import { loadPlugins } from "./plugins.js";
import { printWarnings } from "./print.js";

interface ExportFlags extends PluginFlags {
  readonly list: "results" | "ensembles" | "trials" | "failures";
  readonly json?: boolean;
  readonly quantiles?: readonly number[];
  readonly out?: string;
}

export async function runExport(source: string, flags: ExportFlags): Promise<void> {
  // A path that is missing or holds something else gets the error of what the flags ask for.
  const asksForOnnx = flags.quantiles !== undefined || /\.onnx$/i.test(flags.out ?? "");
  const isModel = (await isModelFile(source)) || (asksForOnnx && !(await statsOf(source))?.isDirectory());
  await (isModel ? exportModel(source, flags) : exportStudy(source, flags));
}

async function exportModel(path: string, { list, json, quantiles, plugin, out }: ExportFlags): Promise<void> {
  if (json || list !== "results") misuse("A model is written as ONNX. --json and --list are for a study.");
  if (out === undefined) misuse("A model is written as ONNX. Name the file, as in --out model.onnx.");
  const { toOnnx } = await import("@quantab/onnx");
  const model = await readBytes(path, "model");
  const { bytes, warnings } = toOnnx(model, { quantiles, plugins: await loadPlugins(plugin) });
  printWarnings(warnings);
  await writeWhole(out, bytes);
}

async function exportStudy(folder: string, { list, json, quantiles, out }: ExportFlags): Promise<void> {
  if (quantiles) misuse(`--quantiles is for a model file, and ${folder} is a folder.`);
  const { studyToCsv } = await import("@quantab/study");
  const { readStudy, studyToJson } = await import("@quantab/study/store");
  const study = readStudy(folder, { trials: json || list === "trials" });
  const text = json ? studyToJson(study) : studyToCsv(study, list);
  if (!json) printWarnings(surprises(study, list, out).map((message) => ({ code: "export", message })));
  if (out === undefined) process.stdout.write(text);
  else await writeWhole(out, text);
}

function surprises({ methods }: StudyRecords, list: string, out = ""): string[] {
  const tuned = list === "results" && methods[0]?.seeds === 0;
  return [
    ...(tuned ? ['A study of "tune" has no results. Ask for its trials with --list trials.'] : []),
    ...(/\.json$/i.test(out) ? [`${out} is written as CSV. Add --json for JSON.`] : []),
  ];
}

function misuse(message: string): never {
  throw new UsageError(message, { code: "bad_option" });
}
