/**
 * From a table to a network's inputs. A schema says what each column means, `conform` makes any table follow
 * it, and an encoder turns the result into numbers and codes.
 *
 * @module
 */
export { readLabels } from "./categories.js";
export { conform } from "./conform.js";
export { readTimes } from "./dates.js";
export { checkEncoder, encode } from "./encode.js";
export { type EncoderOptions, fitEncoder } from "./fit-encoder.js";
export { type InferredSchema, inferSchema, type SchemaOptions } from "./infer-schema.js";
export { findColumn } from "./names.js";
export { readNumbers } from "./numbers.js";
export {
  type CategorySchema,
  type ClockLead,
  type ColumnSchema,
  checkSchema,
  type DateSchema,
  type DayOrder,
  type Monotone,
  type NumberSchema,
  type Schema,
  type TextModelSchema,
  type TextSchema,
} from "./schema.js";
export type { Embedder } from "./text/embed.js";
