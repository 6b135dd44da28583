/** What the page and its worker say to each other. The worker keeps nothing, so ending it cancels any request. */
import type { Importance, RegressionScores } from "@quantab/model";

export type Request =
  | { readonly kind: "read"; readonly file: File }
  | { readonly kind: "train"; readonly file: File; readonly target: string };

export interface Preview {
  readonly rows: number;
  /** Each with its first few cells, as text. */
  readonly columns: readonly { name: string; numeric: boolean; cells: string[] }[];
}

/** A row that was kept back, with its 90% interval. */
export interface Point {
  readonly actual: number;
  readonly predicted: number;
  readonly low: number;
  readonly high: number;
}

export interface Result {
  readonly scores: RegressionScores;
  /** The RMSE of predicting the training mean. */
  readonly baseline: number;
  readonly points: readonly Point[];
  readonly importances: readonly Importance[];
  readonly warnings: readonly string[];
  readonly bytes: Uint8Array<ArrayBuffer>;
}

export type Reply =
  | { readonly kind: "preview"; readonly preview: Preview }
  | { readonly kind: "epoch"; readonly epoch: number; readonly error: number }
  | { readonly kind: "testing" }
  | { readonly kind: "result"; readonly result: Result }
  | { readonly kind: "error"; readonly message: string };
