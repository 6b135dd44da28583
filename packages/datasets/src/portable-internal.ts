/** The way from a file to a file of results, with nothing that needs Node. No public promise. */
export { type Chunks, chunksOfBlocks } from "./chunks.js";
export { formatRecords } from "./format-records.js";
export { type KeptCell, Literal } from "./kept.js";
export { inBlocks } from "./streams.js";
