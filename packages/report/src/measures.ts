/** What the charts of gain put on their vertical axis. */
import type { Comparison, Standing } from "@quantab/evaluation/comparison";
import type { ChartAxis } from "./chart.js";

/** With its 95% interval, if it has one. */
export interface Gain {
  readonly gain: number;
  readonly least?: number;
  readonly most?: number;
}

export interface Measure {
  /** Begins a chart's title. */
  readonly name: string;
  readonly axis: string;
  readonly note: string;
  /** Nothing for a method that has no such figure. */
  of(standing: Standing): Gain | undefined;
}

/** The fall in error and, where the methods were rated among published entries, the gain in Elo. */
export function measuresOf({ baseline, standings }: Comparison): Measure[] {
  const error: Measure = {
    name: "Gain",
    axis: "Gain, %",
    note: `The fall in error against ${baseline}, with its 95% interval.`,
    of: ({ changePercent, changeInterval: [low, high] }) => ({
      gain: -changePercent,
      least: -high,
      most: -low,
    }),
  };
  const rivals = new Set(standings.flatMap(({ inField }) => inField?.over ?? []));
  const elo: Measure = {
    name: "ΔElo",
    axis: "ΔElo",
    note: `The gain in Elo over the published ${[...rivals].join(" or ")}.`,
    of: ({ inField }) => (inField?.eloGain === undefined ? undefined : { gain: inField.eloGain }),
  };
  return rivals.size > 0 ? [error, elo] : [error];
}

/** It covers 0 and every interval. */
export function gainAxis(label: string, gains: readonly Gain[]): ChartAxis {
  const values = gains.flatMap(({ gain, least = 0, most = 0 }) => [0, gain, least, most]);
  return { label, values, grid: true, inset: 10 };
}

/** A chart's title, with the backbone that it is about. */
export function titled(title: string, backbone?: string): string {
  return backbone ? `${backbone}: ${title}` : title;
}
