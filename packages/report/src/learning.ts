/** A fit's error, epoch by epoch. */
import * as Plot from "@observablehq/plot";
import { COLOUR, chart, charts, countingAxis } from "./chart.js";
import { amount } from "./format.js";
import type { Markup } from "./html.js";

/** How one epoch ended. */
export interface EpochFigures {
  /** Counted from 1. */
  readonly epoch: number;
  /** The objective's mean over the epoch's batches, in its own units. */
  readonly trainingLoss?: number;
  /** RMSE in the target's units. */
  readonly validationError?: number;
}

export function learningBody(history: readonly EpochFigures[], bestEpoch?: number): Markup {
  const curve = (field: "trainingLoss" | "validationError", title: string, note: string): Markup | false => {
    const points = history.filter((entry) => Number.isFinite(entry[field]));
    const kept = points.filter((entry) => entry.epoch === bestEpoch);
    return (
      points.length > 0 &&
      chart(
        { title, note },
        {
          marginTop: 10,
          x: countingAxis("Epoch", points[points.length - 1].epoch),
          y: { label: null, grid: true, nice: true, ticks: 5, tickFormat: amount },
          marks: [
            Plot.line(points, {
              x: "epoch",
              y: field,
              stroke: COLOUR.accent,
              marker: points.length === 1 ? "dot" : undefined,
            }),
            Plot.dot(kept, { x: "epoch", y: field, r: 4, fill: COLOUR.accent, stroke: COLOUR.paper }),
          ],
        },
      )
    );
  };
  const best = bestEpoch === undefined ? "" : ` The dot is the best epoch, ${bestEpoch}.`;
  return charts([
    curve("validationError", "Validation RMSE", `In the target's units.${best}`),
    curve("trainingLoss", "Training loss", "In the objective's own units."),
  ]);
}
