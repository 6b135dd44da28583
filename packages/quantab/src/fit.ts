import { readTable } from "@quantab/datasets";
import type { AnyRow, Rows } from "@quantab/model";
import { lazyEmbedder } from "./embedder.js";
import { resolveEngine } from "./engines.js";
import { writeWhole } from "./files.js";
import { type FreshModel, fitOn, type Platform, readRows } from "./fit/fit.js";
import { checkOptions, type FitOptions } from "./fit/options.js";
import type { Checked, Features, IfOpen, Names } from "./fit/typed.js";
import { withBuiltIns } from "./registry.js";

/** What `fit` gives in Node. */
export interface FittedModel<Input = AnyRow> extends FreshModel<Input> {
  /** Writes the model file in one step, so that a failure leaves an earlier file whole. */
  save(path: string): Promise<void>;
}

const NODE: Platform<string | Rows> = {
  read: (source, { sheet, encoding }) =>
    typeof source === "string" ? readTable(source, { sheet, encoding }) : readRows(source),
  embedder: ({ textModel, threads, signal }, onProgress) =>
    lazyEmbedder({ textModel, threads, signal, onProgress }),
  startEngine: ({ engine, threads }) => resolveEngine(engine, threads),
};

/**
 * Fits a model with calibrated uncertainty to rows, or to a CSV, TSV, JSON, JSON Lines, Parquet or xlsx file.
 * It prints nothing, leaves the event loop free while it trains, and never changes the rows.
 *
 * @example
 * const model = await fit("sales.csv", { target: "revenue" });
 * model.quantiles(rows, [0.05, 0.95]);
 */
export function fit<
  Data extends AnyRow = AnyRow,
  Target extends string = string,
  Unused extends string = never,
  Used extends string = never,
  Name extends string = never,
  Plugins extends FitOptions["plugins"] = undefined,
>(
  data: string | Rows<Data>,
  options: Checked<FitOptions, Names<Data, Target, Unused, Used, Name, Plugins>>,
): Promise<IfOpen<Data, FittedModel, FittedModel<Features<Data, Target | Unused>>>>;
export async function fit(data: string | Rows, options: FitOptions): Promise<FittedModel> {
  checkOptions(options);
  const model = await fitOn(NODE, data, { ...options, plugins: withBuiltIns(options.plugins) });
  return { ...model, save: (path) => writeWhole(path, model.toBytes()) };
}
