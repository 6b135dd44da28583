/** The comparison on raw tables, as Markdown. */
import { mean, quantileOfSorted, type Task } from "@quantab/core";

export const PEERS = { catboost: "CatBoost", autogluon: "AutoGluon" };

export interface Info {
  readonly table: string;
  readonly suite: string;
  readonly task: Task;
  readonly target: string;
  readonly time: string | null;
  readonly categorical: string[];
}

/** One fit, scored on the test part. */
export interface Result {
  readonly table: string;
  readonly method: string;
  /** The RMSE, or the log loss. */
  readonly error: number;
  /** To read, fit and predict the test part. */
  readonly seconds?: number;
  /** Of the 90% intervals or sets. */
  readonly coverage?: number;
  readonly intervalScore?: number;
  readonly bytes?: number;
  readonly warnings?: string[];
}

const signed = (value: number): string => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(1)}%`;
const figure = (value: number): string =>
  value < 1000 ? value.toPrecision(4) : Math.round(value).toLocaleString("en");
const markdown = ([head, ...rows]: string[][]): string =>
  [head, head.map((_, i) => (i > 0 ? "---:" : "---")), ...rows]
    .map((row) => `| ${row.join(" | ")} |`)
    .join("\n");

/** Three tables: by method, `default` by kind of table, and errors by table. */
export function standings(infos: readonly Info[], results: readonly Result[]): string {
  const methods = [...new Set([...Object.keys(PEERS), ...results.map(({ method }) => method)])];
  const nameOf = (method: string): string => PEERS[method as keyof typeof PEERS] ?? `\`${method}\``;
  const of = (
    method: string,
    own: readonly Info[],
    key: "error" | "seconds" | "coverage" | "bytes",
  ): number[] =>
    own.map(({ table }) => results.find((one) => one.table === table && one.method === method)?.[key] ?? NaN);
  const gains = (method: string, peer: string, own: readonly Info[]): number[] =>
    of(method, own, "error").map((error, i) => 100 * (1 - error / of(peer, own, "error")[i]));
  const shown = (value: number, digits: number): string => (Number.isNaN(value) ? "" : value.toFixed(digits));
  const versus = (method: string, own: readonly Info[]): string[] =>
    Object.keys(PEERS).flatMap((peer) => {
      const sorted = Float64Array.from(gains(method, peer, own)).sort();
      const wins = sorted.filter((gain) => gain > 0).length;
      return method === peer ? ["", ""] : [`${wins} of ${own.length}`, signed(quantileOfSorted(sorted, 0.5))];
    });
  const heads = Object.values(PEERS).flatMap((peer) => [`Beats ${peer}`, "Median gain"]);

  const kinds: Record<string, Info[]> = {
    ...Object.fromEntries(
      [...new Set(infos.map(({ suite }) => suite))].map((suite) => [
        suite[0].toUpperCase() + suite.slice(1),
        infos.filter((info) => info.suite === suite),
      ]),
    ),
    "Independent rows": infos.filter(({ time }) => !time),
    "Tested on later rows": infos.filter(({ time }) => time),
  };
  const lead = methods.includes("default") ? "default" : methods[methods.length - 1];
  return [
    [
      ["Method", ...heads, "Seconds in all"],
      ...methods.map((method) => [
        nameOf(method),
        ...versus(method, infos),
        shown(mean(of(method, infos, "seconds")) * infos.length, 0),
      ]),
    ],
    [
      [nameOf(lead), ...heads, "Covered"],
      ...Object.entries(kinds)
        .filter(([, own]) => own.length > 0)
        .map(([kind, own]) => [kind, ...versus(lead, own), shown(mean(of(lead, own, "coverage")), 2)]),
    ],
    [
      ["Test error", ...methods.map(nameOf), `${nameOf(lead)} over CatBoost`],
      ...infos.map((info) => [
        info.time ? `${info.table} (later rows)` : info.table,
        ...methods.map((method) => figure(of(method, [info], "error")[0])),
        signed(gains(lead, "catboost", [info])[0]),
      ]),
    ],
  ]
    .map(markdown)
    .join("\n\n");
}
