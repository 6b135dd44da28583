/** What a program can branch on: `code` names the cause, and other fields locate it. */
export interface ErrorDetails {
  /** The cause, in snake case, such as `"missing_column"`. */
  readonly code: string;
  /** The valid values, where the mistake was a name. */
  readonly choices?: readonly string[];
  /** Whatever else locates the cause: a column, a line, a path. */
  readonly [field: string]: unknown;
}

/** Every error that Quantab raises on purpose. Recognise one with {@link isQuantabError}. */
export class QuantabError extends Error {
  /** The class's name, which holds across two copies of this package. */
  override readonly name: string = "QuantabError";
  /** Whether the caller can mend it, by changing the call or the input; otherwise the run itself failed. */
  readonly blame: "input" | "run" = "run";
  /** The cause, in snake case. */
  readonly code: string;
  /** The code, and whatever locates the cause. */
  readonly details: ErrorDetails;

  /** Takes a message that says what is wrong, where, and what to do next. */
  constructor(message: string, details: ErrorDetails, options?: ErrorOptions) {
    super(message, options);
    this.code = details.code;
    this.details = details;
  }
}

/** A wrong call: an unknown name, or an option out of range. */
export class UsageError extends QuantabError {
  override readonly name: string = "UsageError";
  override readonly blame = "input";
}

/** A table, model file or checkpoint that cannot be used. */
export class DataError extends QuantabError {
  override readonly name: string = "DataError";
  override readonly blame = "input";
}

/** True for our errors, even those from another copy of this package. */
export function isQuantabError(error: unknown): error is QuantabError {
  return typeof error === "object" && error !== null && "blame" in error && "details" in error;
}

/** Something that the user should know, though the work went on. The library returns it; the CLI prints it. */
export interface Warning {
  /** The cause, in snake case. */
  readonly code: string;
  /** One or two sentences, in the user's column names. */
  readonly message: string;
  /** The column that it concerns, if any. */
  readonly column?: string;
  /** Where it arose. */
  readonly details?: WarningDetails;
}

/** The rows and columns that a warning means. */
export interface WarningDetails {
  /** Their names. */
  readonly columns?: readonly string[];
  /** Counted from 1, without the header. At most the first 1,000. */
  readonly rows?: readonly number[];
  /** How many rows there are in all. */
  readonly count?: number;
  /** Whatever else locates the cause, such as a file's lines. */
  readonly [field: string]: unknown;
}

const MOST_NAMED_ROWS = 1000;

/** Positions from 0, as a warning names them: a `phrase` such as "rows 3, 8 and 21", and its `details`. */
export function nameRows(
  positions: ArrayLike<number>,
  firstRow = 0,
): { phrase: string; details: { rows: number[]; count: number } } {
  const count = positions.length;
  const rows = Array.from(
    { length: Math.min(count, MOST_NAMED_ROWS) },
    (_, i) => firstRow + positions[i] + 1,
  );
  const shown = count > 6 ? [...rows.slice(0, 5), `${count - 5} more`] : rows;
  const phrase = count === 1 ? `row ${rows[0]}` : `rows ${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
  return { phrase, details: { rows, count } };
}

/** Quotes names for a message, and cuts a long list short. */
export function listNames(names: readonly string[], most = 40): string {
  const shown = names.slice(0, most).map((name) => JSON.stringify(name));
  return names.length > most ? `${shown.join(", ")} and ${names.length - most} more` : shown.join(", ");
}

/** The error for a name that is not among `choices`. `what` is a noun, such as "objective". */
export function unknownName(what: string, name: string, choices: readonly string[]): UsageError {
  const advice = choices.length > 0 ? `Choose from ${listNames(choices)}.` : "There are none to choose from.";
  return new UsageError(`There is no ${what} ${JSON.stringify(name)}. ${advice}`, {
    code: "unknown_name",
    what,
    name,
    choices,
  });
}
