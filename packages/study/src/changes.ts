/** A study may grow, but nothing that has runs may change, or old and new results would be compared as one. */

import { DataError, type Json, listNames, UsageError, type Warning } from "@quantab/core";
import { isRecord } from "@quantab/core/rows";
import type { DatasetRecord, MethodRecord } from "./records.js";
import type { Writer } from "./writer.js";

const ADVICE = "Undo the change, or use another --study folder";

/** Records what is about to run, after checking it against what has run. The warnings tell how the plan differs. */
export function register(
  writer: Writer,
  folder: string,
  planned: { datasets: readonly DatasetRecord[]; methods: readonly MethodRecord[] },
): Warning[] {
  const datasets = writer.select("datasets").filter(({ name }) => hasRuns(writer, { dataset: name }));
  const methods = writer.select("methods").filter(({ name }) => hasRuns(writer, { method: name }));
  for (const was of datasets) {
    const now = planned.datasets.find(({ name }) => name === was.name) ?? was;
    if (now.hash !== was.hash) {
      throw new DataError(
        `The dataset "${was.name}" has changed since the study in ${folder} ran on it: its SHA-256 began ` +
          `${was.hash.slice(0, 12)} and now begins ${now.hash.slice(0, 12)}. ${ADVICE}.`,
        { code: "dataset_changed", dataset: was.name },
      );
    }
  }
  checkMethods(folder, methods, planned.methods);
  const warnings: Warning[] = [];
  const merge = <Named extends { name: string }>(
    what: string,
    ran: Named[],
    due: readonly Named[],
  ): Named[] => {
    const dropped = ran.filter((record) => !due.some(({ name }) => name === record.name));
    if (dropped.length > 0) {
      warnings.push({
        code: "plan_differs",
        message: `The study also has runs of the ${what} ${listNames(dropped.map(({ name }) => name))}, which the plan does not name. They are kept.`,
      });
    }
    return [...dropped, ...due];
  };
  const all = {
    datasets: merge("datasets", datasets, planned.datasets),
    methods: merge("methods", methods, planned.methods),
  };
  writer.transaction(() => {
    // What never got past failing starts afresh, since it may have been mended.
    for (const { name } of writer.select("methods")) {
      if (!methods.some((method) => method.name === name)) writer.remove("trials", { method: name });
    }
    writer.remove("failures", {});
    for (const table of ["datasets", "methods"] as const) {
      writer.remove(table, {});
      writer.insert(table, all[table]);
    }
  });
  return warnings;
}

/** Refuses a method that is not what it was when it `ran`. */
export function checkMethods(
  folder: string,
  ran: readonly MethodRecord[],
  planned: readonly MethodRecord[],
): void {
  for (const was of ran) {
    const now = planned.find(({ name }) => name === was.name) ?? was;
    const changes = differences(was.definition, now.definition);
    if (changes.length > 0) {
      const more = changes.length > 3 ? `; and ${changes.length - 3} more` : "";
      throw new UsageError(
        `"${was.name}" has changed since the study in ${folder} ran it: ${changes.slice(0, 3).join("; ")}${more}. ${ADVICE}.`,
        { code: "plan_changed", method: was.name, changes },
      );
    }
  }
}

/** Keeps a single search and a plan out of each other's folders. A search's one method has no seeds. */
export function checkKind(writer: Writer, folder: string, command: "tune" | "bench"): void {
  const [method] = writer.select("methods");
  const owner = method?.seeds === 0 ? "tune" : "bench";
  if (method && owner !== command) {
    throw new UsageError(
      `The study in ${folder} belongs to "${owner}". Give "${command}" another --study folder.`,
      {
        code: "plan_changed",
      },
    );
  }
}

function hasRuns(writer: Writer, where: { dataset: string } | { method: string }): boolean {
  return (
    writer.has("results", where) ||
    writer.has("trials", { ...where, state: "complete" }) ||
    writer.has("trials", { ...where, state: "diverged" })
  );
}

/** In words, each leaf in which two values differ: "config.backbone.width was 64 and is now 128". */
export function differences(was: Json | undefined, now: Json | undefined, path = ""): string[] {
  if (isRecord(was) && isRecord(now)) {
    const names = Object.keys({ ...was, ...now });
    return names.flatMap((name) => differences(was[name], now[name], path ? `${path}.${name}` : name));
  }
  const [before, after] = [was, now].map((value) => JSON.stringify(value ?? null));
  const show = (text: string): string => (text === "null" ? "unset" : text.replace(/(?<=^.{60}).+/, "…"));
  return before === after ? [] : [`${path} was ${show(before)} and is now ${show(after)}`];
}
