/**
 * Files as tables, in Node. `@quantab/datasets/portable` holds the part that runs anywhere.
 *
 * @module
 */
export { readChunks, readTable } from "./files.js";
export {
  type Fold,
  type FoldOptions,
  formatCsv,
  makeFolds,
  type ParsedTable,
  parseTable,
  type ReadOptions,
} from "./portable.js";
