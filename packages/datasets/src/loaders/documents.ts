/** The JSON files that describe a dataset. */
import { DataError } from "@quantab/core";
import type { ZodMiniType } from "zod/mini";

/** Parses JSON of a known shape. `source` is the file or address, for the message. */
export function parseDocument<Value>(bytes: Uint8Array, shape: ZodMiniType<Value>, source: string): Value {
  let document: unknown;
  try {
    document = JSON.parse(new TextDecoder().decode(bytes));
  } catch (cause) {
    throw new DataError(`${source} is not valid JSON.`, { code: "bad_json", path: source }, { cause });
  }
  const { data, error } = shape.safeParse(document);
  if (!error) return data;
  const field = error.issues[0].path.join(".");
  throw new DataError(
    `In ${source}, ${field ? `"${field}"` : "the content"} is missing or of the wrong type.`,
    {
      code: "bad_metadata",
      path: source,
    },
  );
}
