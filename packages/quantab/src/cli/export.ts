import { join } from "node:path";
import { studyToCsv } from "@quantab/study";
import { readStudy, studyToJson } from "@quantab/study/store";
import { checkOutput, writeWhole } from "../files.js";
import type { ExportFlags } from "./study-commands.js";

export async function runExport(folder: string, { list, json, out }: ExportFlags): Promise<void> {
  if (out !== undefined) await checkOutput(out, [join(folder, "study.sqlite")]);
  const study = readStudy(folder, { trials: json || list === "trials" });
  const text = json ? studyToJson(study) : studyToCsv(study, list);
  if (out === undefined) process.stdout.write(text);
  else await writeWhole(out, text);
}
