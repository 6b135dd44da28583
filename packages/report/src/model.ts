import type { Warning } from "@quantab/core";
import { type Effects, effectsBody } from "./effects.js";
import { amount } from "./format.js";
import { type Content, html } from "./html.js";
import { type ColumnImportance, importancesBody } from "./importances.js";
import { learningBody, type MemberSummary, membersBody } from "./learning.js";
import { page, warningList } from "./page.js";
import type { ClassPredictions, NumericPredictions } from "./prediction-data.js";
import { predictionsBody } from "./predictions.js";

/** Figures by their labels, in the order in which they are shown. */
export type Figures = Readonly<Record<string, number | string>>;

/** What the page of a model shows. A part that is absent or empty has no section. */
export interface ModelReport {
  /** The page's heading. */
  readonly title: string;
  /** Sentences on what the model is. */
  readonly description: readonly string[];
  /** On the rows that the fit held out. */
  readonly heldOut?: Figures;
  /** What the errors below are. Default "RMSE". */
  readonly metric?: string;
  /** What the curve is of, if it is another. */
  readonly curveMetric?: string;
  /** The validation error after each epoch. */
  readonly curve?: readonly number[];
  /** The networks that it averages. */
  readonly members?: readonly MemberSummary[];
  /** What the model does on a table with known targets. */
  readonly data?: {
    /** The table's name. */
    readonly name: string;
    /** Its metrics. */
    readonly figures: Figures;
    /** Its rows. */
    readonly predictions: NumericPredictions | ClassPredictions;
    /** Its columns. */
    readonly importances: readonly ColumnImportance[];
    /** The contributions in some of its rows. */
    readonly effects?: Effects;
  };
  /** From the fit, and from reading the table. */
  readonly warnings?: readonly Warning[];
}

/**
 * One HTML document that needs no script and no network. It holds up to 2,000 of the table's targets, as
 * dots.
 */
export function renderModel(report: ModelReport): string {
  const { title, description, heldOut, metric = "RMSE", curve = [], members = [], data, warnings } = report;
  return page(title, html`<p>${description.join(" ")}</p>${warningList(warnings)}`, [
    data && { title: `On ${data.name}`, body: [factList(data.figures), predictionsBody(data.predictions)] },
    data && data.importances.length > 0 && { title: "Importances", body: importancesBody(data.importances) },
    data?.effects && { title: "Contributions", body: effectsBody(data.effects) },
    heldOut && {
      title: "Held out in the fit",
      body: html`<p>The fit made its choices on these rows, so new ones may score worse.</p>
${factList(heldOut)}`,
    },
    curve.length > 0 && { title: "Learning curve", body: learningBody(curve, report.curveMetric ?? metric) },
    members.length > 0 && { title: "Members", body: membersBody(members, metric) },
  ]);
}

export function factList(figures: Figures): Content {
  const facts = Object.entries(figures).map(
    ([label, value]) =>
      html`<div><dt>${label}</dt><dd>${typeof value === "number" ? amount(value) : value}</dd></div>`,
  );
  return html`<dl class="facts">${facts}</dl>`;
}
