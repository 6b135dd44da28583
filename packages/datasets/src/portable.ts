/**
 * Bytes to tables, tables to folds, and results to CSV, with nothing that needs Node.
 *
 * @module
 */
export { type Fold, type FoldOptions, makeFolds } from "./folds.js";
export { formatCsv } from "./format-csv.js";
export { type ParsedTable, parseTable } from "./formats.js";
export type { ReadOptions } from "./reading.js";
