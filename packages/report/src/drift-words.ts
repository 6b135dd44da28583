/** What `drift` found, in words, for its page and for the terminal. */
import type { Drift, DriftChange, DriftShare } from "@quantab/model";
import { amount, counted } from "./format.js";

/** With fewer rows, only a large change can be told from chance. */
const FEW_ROWS = 100;
const MOST_LABELS = 3;

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** The finding, in a few sentences. */
export function verdictOf({ columns, rows, biased, undercovered, warnings }: Drift): string[] {
  const moved = columns.filter(({ drifted }) => drifted).length;
  const among = `of ${counted(columns.length, "column")}`;
  const advice =
    moved > 0 || warnings.some(({ code }) => ["target_scale", "unknown_class"].includes(code))
      ? "See first whether the rows were written as in training. If so, fit the model again."
      : "Recalibrate the model, or fit it again.";
  return [
    `In ${counted(rows, "row")}, ${moved || "none"} ${among} ${moved > 1 ? "have" : "has"} drifted.`,
    ...(undercovered === undefined ? ["The rows have no target, so bias and coverage are not checked."] : []),
    ...(biased ? ["The predictions lean to one side."] : []),
    ...(undercovered ? ["Too few targets are covered."] : []),
    ...(biased || undercovered ? [advice] : []),
    ...(rows < FEW_ROWS ? ["So few rows show only a large change."] : []),
  ];
}

/** The figures of the target by their labels, if the rows have one. */
export function targetFigures({ bias, biasOf, coverage90 }: Drift): Record<string, string> {
  if (bias === undefined || coverage90 === undefined) return {};
  const sign = bias > 0 ? "+" : "";
  return biasOf === undefined
    ? { "Mean prediction minus mean target": sign + amount(bias), "In the 90% interval": percent(coverage90) }
    : {
        [`Mean probability of ${JSON.stringify(biasOf)} minus its share`]: sign + amount(bias),
        "In the 90% set": percent(coverage90),
      };
}

/** Such as "values up to 3.5: 50.0% in training, 31.2% now". */
export function describeChange(change: DriftChange): string {
  const { of, training, now } = change;
  if (of === "unseen") return `unseen labels: ${percent(training)} expected, ${percent(now)} now`;
  const rows = {
    gaps: "gaps",
    range: "outside the training range",
    values: `values ${rangeOf(change)}`,
    length: `texts of a length ${rangeOf(change)}`,
    words: "texts with certain words",
    labels: labelsOf(change),
  }[of];
  return `${rows}: ${percent(training)} in training, ${percent(now)} now`;
}

/** A cut keeps every digit, since its neighbour may differ only in the last. */
export function rangeOf({ above, upTo }: DriftShare): string {
  const [low, high] = [above, upTo].map((cut) => cut !== undefined && String(cut).replace(/^-/, "−"));
  return low && high ? `${low} to ${high}` : low ? `above ${low}` : high ? `up to ${high}` : "all";
}

function labelsOf({ labels = [] }: DriftShare): string {
  const named = labels.slice(0, MOST_LABELS).map((label) => JSON.stringify(label));
  return named.join(", ") + (labels.length > MOST_LABELS ? ` and ${labels.length - MOST_LABELS} more` : "");
}
