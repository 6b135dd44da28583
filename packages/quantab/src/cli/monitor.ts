/** The work of `quantab drift` and `quantab recalibrate`. */
import { basename } from "node:path";
import { readTable } from "@quantab/datasets";
import { describeChange, targetFigures, verdictOf } from "@quantab/report/drift/internal";
import { writeWhole } from "../files.js";
import { TITLES } from "./describe.js";
import type { ModelFlags, TableFlags } from "./flags.js";
import { openModelFile } from "./open.js";
import { aligned, print, printJson, printWarnings } from "./print.js";

interface DriftFlags extends ModelFlags, TableFlags {
  readonly ignore?: readonly string[];
  readonly check?: boolean;
  readonly out?: string;
  readonly json?: boolean;
}

/** 1 and 2 are failures. */
const DRIFTED_STATUS = 3;

export async function runDrift(path: string, data: string, flags: DriftFlags): Promise<void> {
  const model = await openModelFile(path, flags);
  const read = await readTable(data, flags);
  const { warnings: ofRows, ...found } = await model.drift(read.table, { ignore: flags.ignore });
  const drift = { ...found, warnings: [...read.warnings, ...ofRows] };
  printWarnings(drift.warnings);
  if (flags.out !== undefined) {
    const { renderDrift } = await import("@quantab/report");
    await writeWhole(flags.out, renderDrift(drift, data === "-" ? "Drift" : `Drift in ${basename(data)}`));
  }
  if (flags.check && drift.drifted) process.exitCode = DRIFTED_STATUS;
  if (flags.json) return printJson(found);
  const changes = drift.columns.flatMap(({ name, changes }) =>
    changes.map((change, i) => [i === 0 ? name : "", describeChange(change)]),
  );
  const [verdict, ...advice] = verdictOf(drift);
  print(verdict, ...aligned(changes, "  "), ...aligned(Object.entries(targetFigures(drift))), ...advice);
}

export async function runRecalibrate(
  path: string,
  data: string,
  flags: ModelFlags & TableFlags & { readonly out: string },
): Promise<void> {
  const model = await openModelFile(path, flags);
  const { table, warnings } = await readTable(data, flags);
  const fresh = await model.recalibrate(table);
  printWarnings([...warnings, ...fresh.warnings]);
  const [before, after] = [await model.evaluate(table), await fresh.evaluate(table)].map(
    ({ scores }) => new Map(Object.entries(scores)),
  );
  await writeWhole(flags.out, fresh.toBytes());
  const lines = [...after].flatMap(([key, value]) =>
    key === "rows" ? [] : [[TITLES[key], before.get(key) ?? "–", value ?? "–"]],
  );
  print(
    `${fresh.summary.notes.at(-1)} Wrote ${flags.out}. On the given rows, which flatter it:`,
    ...aligned([["", "before", "after"], ...lines], "  "),
  );
}
