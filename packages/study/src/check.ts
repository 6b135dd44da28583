/** Options from a caller, checked by their shapes. */
import { UsageError, unknownName } from "@quantab/core";
import * as z from "zod/mini";

/** `what` is a noun, such as "analysis option". Each shape's own message says what its value must be. */
export function checkShape<Shapes extends z.core.$ZodLooseShape>(
  what: string,
  given: Readonly<Record<string, unknown>>,
  shapes: Shapes,
): z.output<z.ZodMiniObject<Shapes, z.core.$strict>> {
  const { data, error } = z.strictObject(shapes).safeParse(given);
  if (!error) return data;
  const [issue] = error.issues;
  if (issue.code === "unrecognized_keys") throw unknownName(what, issue.keys[0], Object.keys(shapes));
  const option = String(issue.path[0]);
  const shown = typeof given[option] === "number" ? given[option] : JSON.stringify(given[option]);
  throw new UsageError(`The ${what} "${option}" must be ${issue.message}, not ${shown}.`, {
    code: "bad_option",
    option,
  });
}

/** A whole number from 1 to `most`. */
export function count(most = 1024): z.ZodMiniInt {
  const expected = `a whole number from 1 to ${most}`;
  return z.int(expected).check(z.gte(1, expected), z.lte(most, expected));
}
