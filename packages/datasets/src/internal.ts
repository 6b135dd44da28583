/** What the command line needs to copy a file's cells beside its results. No public promise. */
export { readChunksKeeping } from "./files.js";
export { formatRecords, type RecordFormat } from "./format-records.js";
export type { KeptCell } from "./kept.js";
export { replaceFile } from "./replace-file.js";
