/**
 * Results from several places as one comparison, so that a new method meets published ones without rerunning them.
 */
import { listNames, type Warning } from "@quantab/core";
import { cellKey, describeCell, groupBy, type Score } from "./scores.js";

/** The scores of one study or one publication. */
export interface Source {
  /** Tells its methods from those of the same name elsewhere. */
  readonly name: string;
  /** Its results. */
  readonly scores: readonly Score[];
}

/**
 * Joins sources on the cells that every method had the chance to enter: a study of 13 datasets meets a
 * paper's 41 on those 13. A hole within a source stays a hole.
 *
 * Names that differ only in case are one method. If two sources ran it in the same cell both are kept, the
 * later as "method (source)".
 */
export function mergeSources(sources: readonly Source[]): { scores: Score[]; warnings: Warning[] } {
  const fields = new Map<string, { method: string; cells: Set<string> }>();
  const merged = sources.flatMap(({ name, scores }) => {
    const cells = [...new Set(scores.map(cellKey))];
    return [...groupBy(scores, (score) => score.method)].flatMap(([given, own]) => {
      const clashes = cells.some((cell) => fields.get(given.toLowerCase())?.cells.has(cell));
      const method = clashes ? `${given} (${name})` : given;
      const field = fields.get(method.toLowerCase()) ?? { method, cells: new Set() };
      fields.set(method.toLowerCase(), field);
      for (const cell of cells) field.cells.add(cell);
      return own.map((score) => ({ ...score, method: field.method }));
    });
  });

  const entrants = [...fields.values()];
  const scores: Score[][] = [];
  const apart: string[] = [];
  for (const [key, cell] of groupBy(merged, cellKey)) {
    if (entrants.every((field) => field.cells.has(key))) scores.push(cell);
    else apart.push(describeCell(cell[0]));
  }
  const message = `Left out, because not every source has them: ${listNames(apart, 5)}.`;
  return {
    scores: scores.flat(),
    warnings: apart.length > 0 ? [{ code: "unshared_datasets", message }] : [],
  };
}
