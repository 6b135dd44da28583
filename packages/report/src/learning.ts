/** A fit's error epoch by epoch, and the networks that it kept. */
import * as Plot from "@observablehq/plot";
import { COLOUR, chart, charts, countingAxis } from "./chart.js";
import { amount } from "./format.js";
import type { Markup } from "./html.js";
import { cell, table } from "./page.js";

/** One network of an ensemble. */
export interface MemberSummary {
  /** What it is, in a few words. */
  readonly label: string;
  /** Its weight in the mean. */
  readonly share: number;
  /** The epoch that was kept. */
  readonly epoch: number;
  /** Its own error on the held-out rows. */
  readonly error: number;
}

/** @deprecated Use {@link MemberSummary}. */
export type Member = MemberSummary;

export function learningBody(curve: readonly number[], metric: string): Markup {
  const points = curve.map((error, position) => [position + 1, error]);
  const best = points.reduce((least, point) => (point[1] < least[1] ? point : least), points[0]);
  const draw = (title: string, note: string, shown: number[][]): Markup =>
    chart(
      { title, note },
      {
        x: { ...countingAxis("Epoch", curve.length, shown[0][0]), inset: 4 },
        y: { values: shown.map(([, error]) => error), grid: true, inset: 6 },
        marks: [
          Plot.line(shown, { stroke: COLOUR.accent }),
          Plot.dot([best], { r: 4, fill: COLOUR.accent, stroke: COLOUR.paper }),
        ],
      },
    );
  // The first epochs fall so far that the rest look flat.
  const start = points.findIndex(([, error]) => error - best[1] <= (points[0][1] - best[1]) / 10);
  return charts([
    draw(
      `Validation ${metric}`,
      `Of the pack, or of the main network. It is lowest at epoch ${best[0]}.`,
      points,
    ),
    start > 0 &&
      points.length - start > 2 &&
      draw("Close up", "Once nine tenths of the fall are done.", points.slice(start)),
  ]);
}

export function membersBody(members: readonly MemberSummary[], metric: string): Markup {
  const rows = members
    .toSorted((a, b) => b.share - a.share)
    .map(({ label, share, epoch, error }) => ({
      name: label,
      cells: [cell(`${(100 * share).toFixed(1)}%`), cell(epoch || ""), cell(amount(error))],
    }));
  return table(["Member", "Share", "Epoch kept", `Held-out ${metric}`], rows, "wrap");
}
