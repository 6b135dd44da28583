/** Results as `rank` and `report` take them, from a study's folder or from a table. */
import { stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import type { Warning } from "@quantab/core";
import type { ReadOptions as TableOptions } from "@quantab/datasets";
import type { Score } from "@quantab/evaluation/comparison";
import type { StudyRecords } from "@quantab/study/store";

/** A method with its scores. */
export interface Entrant {
  /** Unique in its source. */
  readonly name: string;
  readonly backbone: string;
  /** Empty for a method that has none. */
  readonly objective: string;
  readonly scores: readonly Score[];
}

export interface Results {
  /** The file's or the folder's own name. */
  readonly name: string;
  readonly entrants: readonly Entrant[];
  readonly warnings: readonly Warning[];
  /** Present if the source is a study. */
  readonly study?: StudyRecords;
}

export interface ReadOptions extends TableOptions {
  /** Whether to take a study's ensembles in place of its single models. */
  readonly ensembles?: boolean;
  /** Whether to read a study's trials too. */
  readonly trials?: boolean;
}

/** Reads each path as a study if it is a folder, and otherwise as a table. */
export function readResults(paths: readonly string[], options: ReadOptions): Promise<Results[]> {
  const names = paths.map((path) => basename(resolve(path)));
  const distinct = new Set(names).size === names.length;
  return Promise.all(
    paths.map(async (path, position) => {
      const name = distinct ? names[position] : path;
      // A path that cannot be read is left to the table's reader, which says why.
      const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
      return isFolder
        ? { name, ...(await import("./from-study.js")).resultsOfStudy(path, options) }
        : { name, ...(await (await import("./from-table.js")).resultsOfTable(path, options)) };
    }),
  );
}
