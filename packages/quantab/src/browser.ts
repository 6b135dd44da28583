/**
 * `fit` for browsers and Web Workers: rows in, a model out, and no `node:` import.
 *
 * @module
 */
import { UsageError } from "@quantab/core";
import type { AnyRow, Rows } from "@quantab/model";
import { browserEngine } from "./browser-engine.js";
import { type FreshModel, fitOn, type Platform, readRows } from "./fit/fit.js";
import type { FitOptions } from "./fit/options.js";
import type { Checked, Features, IfOpen, Names } from "./fit/typed.js";

const BROWSER: Platform<Rows> = {
  read: readRows,
  embedder() {
    throw new UsageError('The option "textModel" needs Node.', { code: "bad_option", option: "textModel" });
  },
  startEngine: browserEngine,
};

/** Fits a model to rows, by default on WebAssembly. Call it in a Web Worker, and save it with `toBytes`. */
export function fit<
  Data extends AnyRow = AnyRow,
  Target extends string = string,
  Unused extends string = never,
  Used extends string = never,
  Name extends string = never,
  Plugins extends FitOptions["plugins"] = undefined,
>(
  rows: Rows<Data>,
  options: Checked<FitOptions<Rows>, Names<Data, Target, Unused, Used, Name, Plugins>>,
): Promise<IfOpen<Data, FreshModel, FreshModel<Features<Data, Target | Unused>>>>;
export function fit(rows: Rows, options: FitOptions<Rows>): Promise<FreshModel> {
  return fitOn(BROWSER, rows, options);
}
