/** Which columns a model leans on. */
import * as Plot from "@observablehq/plot";
import { COLOUR, charts, rowChart } from "./chart.js";
import { amount } from "./format.js";
import { html, type Markup } from "./html.js";

/** What shuffling one column does to the error. */
export interface ColumnImportance {
  /** The column's name. */
  readonly column: string;
  /** The rise in the error. */
  readonly importance: number;
}

const MOST_COLUMNS = 25;

export function importancesBody(importances: readonly ColumnImportance[]): Markup {
  const top = importances.toSorted((a, b) => b.importance - a.importance).slice(0, MOST_COLUMNS);
  const note =
    top.length < importances.length ? `The first ${top.length} of ${importances.length} columns.` : undefined;
  const names = top.map((entry) => entry.column);
  const bars = rowChart({ title: "Rise in the error when a column is shuffled", note }, names, {
    x: { label: null, nice: true, ticks: 4, tickFormat: amount },
    marks: [
      Plot.ruleY(top, { y: Plot.indexOf, x1: 0, x2: "importance", stroke: COLOUR.accent, strokeWidth: 12 }),
      Plot.ruleX([0], { stroke: COLOUR.muted }),
    ],
  });
  return html`<p>This is what the model uses, not what causes the target.
Columns that tell the same story share their importance.</p>${charts([bars])}`;
}
