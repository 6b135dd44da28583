import { isQuantabError, type Warning } from "@quantab/core";

/** A warning or an error, in the command's words. */
export type Note = Warning;

/** An error loses its fields on its way to the page, and a note does not. */
export function noteOf(error: unknown): Note {
  if (!isQuantabError(error)) return { code: "failed", message: String((error as Error)?.message ?? error) };
  const { code, message, details } = error;
  return { code, message, details, column: details.column as string | undefined };
}
