/** The comparison of presets and peers, as Markdown. */
import { mean, quantileOfSorted } from "@quantab/core";

/** One fit, scored on the test part. */
export interface Result {
  readonly method: string;
  readonly dataset: string;
  readonly seed: number;
  readonly rmse: number;
  /** To fit and to predict the test part. */
  readonly seconds: number;
  readonly coverage90?: number;
  readonly intervalScore90?: number;
  readonly bytes?: number;
}

type Measure = Exclude<keyof Result, "method" | "dataset" | "seed">;

export function tables(results: readonly Result[]): string {
  const methods = [...new Set(results.map(({ method }) => method))];
  const datasets = [...new Set(results.map(({ dataset }) => dataset))];
  /** For each dataset, the mean over seeds; NaN where there is none. Times are those of seed 0, run beside the peers. */
  const of = (method: string, measure: Measure): number[] =>
    datasets.map((dataset) => {
      const own = results.filter((result) => result.method === method && result.dataset === dataset);
      return mean(
        own
          .filter(({ seed }) => measure !== "seconds" || seed === 0)
          .map((result) => result[measure] ?? Number.NaN),
      );
    });
  const gains = (method: string, peer: string, measure: Measure = "rmse"): number[] =>
    of(peer, measure).map((theirs, i) => 100 * (1 - of(method, measure)[i] / theirs));
  const show = (value: number, digits: number): string => (Number.isNaN(value) ? "" : value.toFixed(digits));
  const wins = (values: number[]): string =>
    values.every(Number.isNaN) || values.every((value) => value === 0)
      ? ""
      : `${values.filter((value) => value > 0).length}`;

  const lines: Record<string, (method: string) => string> = {
    Seeds: (method) =>
      String(new Set(results.filter((result) => result.method === method).map(({ seed }) => seed)).size),
    "Lower RMSE than CatBoost, sets": (method) => wins(gains(method, "catboost")),
    "Median gain over CatBoost, %": (method) =>
      show(quantileOfSorted(Float64Array.from(gains(method, "catboost")).sort(), 0.5), 1),
    "Least gain, %": (method) => show(Math.min(...gains(method, "catboost")), 1),
    "Lower RMSE than RealMLP-TD, sets": (method) => wins(gains(method, "realmlp")),
    "Mean coverage of the 90% interval": (method) => show(mean(of(method, "coverage90")), 3),
    "Lower interval score than CatBoost, sets": (method) =>
      wins(gains(method, "catboost", "intervalScore90")),
    "Seconds in all": (method) => show(mean(of(method, "seconds")) * datasets.length, 0),
    "Largest model, MB": (method) => show(Math.max(...of(method, "bytes")) / 1e6, 1),
  };
  const cell = (method: string, i: number): string => {
    const gain = gains(method, "catboost")[i];
    const rmse = of(method, "rmse")[i].toPrecision(4);
    return gain ? `${rmse} (${gain > 0 ? "+" : "−"}${Math.abs(gain).toFixed(1)}%)` : rmse;
  };
  const table = (corner: string, rows: string[][]): string =>
    [[corner, ...methods], ["---", ...methods.map(() => "---:")], ...rows]
      .map((row) => `| ${row.join(" | ")} |`)
      .join("\n");
  return [
    table(
      `${datasets.length} sets`,
      Object.entries(lines)
        .map(([title, line]) => [title, ...methods.map(line)])
        .filter((row) => row.slice(1).some(Boolean)),
    ),
    table(
      "Test RMSE (gain)",
      datasets.map((dataset, i) => [dataset, ...methods.map((method) => cell(method, i))]),
    ),
  ].join("\n\n");
}
