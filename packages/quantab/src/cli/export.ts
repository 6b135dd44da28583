import { studyToCsv } from "@quantab/study";
import { readStudy, type StudyRecords, studyToJson } from "@quantab/study/store";
import { writeWhole } from "../files.js";
import { printWarnings } from "./print.js";

interface ExportFlags {
  readonly list: "results" | "ensembles" | "trials" | "failures";
  readonly json?: boolean;
  readonly out?: string;
}

export async function runExport(folder: string, { list, json, out }: ExportFlags): Promise<void> {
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
