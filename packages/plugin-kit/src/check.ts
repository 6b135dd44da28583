/** What a check is, and how one fails. */
import { isDeepStrictEqual } from "node:util";
import { QuantabError } from "@quantab/core";
import type { Shape, Tensor } from "@quantab/tensor";
import { sameShape, showShape } from "@quantab/tensor/internal";

/** One claim about a plugin. Hand both fields to a test runner: `test(check.name, check.run)`. */
export interface Check {
  /** The claim, such as "scores each member alone". */
  readonly name: string;
  /** Rejects, with what went wrong and how to mend it, if the claim does not hold. */
  readonly run: () => Promise<void>;
}

/** Checks by name, before they know their subject. */
export type Claims<Subject> = Readonly<Record<string, (subject: Subject) => void | Promise<void>>>;

/** `subject` is called inside each check, so a plugin that throws fails checks and not their listing. */
export function checksOf<Subject>(
  claims: Claims<Subject>,
  subject: () => Subject | Promise<Subject>,
): Check[] {
  return Object.entries(claims).map(([name, claim]) => ({ name, run: async () => claim(await subject()) }));
}

export function demand(holds: boolean, message: string): asserts holds {
  if (!holds) throw new QuantabError(message, { code: "check_failed" });
}

export function demandSame(first: unknown, second: unknown, message: string): void {
  demand(isDeepStrictEqual(first, second), message);
}

export function demandShape(what: string, value: Tensor | undefined, ...allowed: Shape[]): void {
  const found = value?.shape ? `has shape ${showShape(value.shape)}` : "is no tensor";
  const fits = allowed.some((shape) => value?.shape && sameShape(value.shape, shape));
  demand(fits, `${what} ${found}. It must be ${allowed.map(showShape).join(" or ")}.`);
}

export function demandFinite(what: string, values: Iterable<number>, advice: string): void {
  for (const value of values) demand(Number.isFinite(value), `${what} holds ${value}. ${advice}`);
}

/** Equal but for rounding in float64. */
export function demandClose(first: readonly number[], second: readonly number[], message: string): void {
  const close = (value: number, i: number): boolean =>
    Math.abs(value - second[i]) <= 1e-9 * Math.max(1, Math.abs(value));
  demand(first.length === second.length && first.every(close), message);
}
