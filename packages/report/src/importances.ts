/** Which columns a model leans on. */
import { barChart, charts } from "./chart.js";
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
  const bars = barChart(
    { title: "Rise in the error when a column is shuffled", note },
    top.map(({ column, importance }) => ({ name: column, value: importance })),
    amount,
  );
  return html`<p>This is what the model uses, not what causes the target.
Columns that tell the same story share their importance.</p>${charts([bars])}`;
}
