/** A table after preprocessing: all that a network sees. Every number is finite, except a gap for trees. */
export interface Inputs {
  /** How many rows there are. */
  readonly rows: number;
  /** F, the number of numeric columns. */
  readonly numericCount: number;
  /** [rows, F] */
  readonly numeric: Float32Array;
  /** [F], in training, if any is not 0: 1 where a prediction may only rise with the number, and −1 where it may only fall. */
  readonly directions?: readonly number[];
  /** The number of levels in each of the C categorical columns. */
  readonly cardinalities: readonly number[];
  /** [rows, C]. A code equal to the column's cardinality is a level that training did not see. */
  readonly categorical: Int32Array;
}

/** The given rows of a row-major array with `width` values in each. */
export function takeRows<Values extends Float32Array | Float64Array | Int32Array>(
  values: Values,
  rows: ArrayLike<number>,
  width = 1,
): Values {
  const taken = new (values.constructor as new (length: number) => Values)(rows.length * width);
  for (let i = 0; i < rows.length; i++) {
    for (let j = 0; j < width; j++) taken[i * width + j] = values[rows[i] * width + j];
  }
  return taken;
}

/** The given rows, in the given order. */
export function selectInputs(inputs: Inputs, rows: ArrayLike<number>): Inputs {
  return {
    ...inputs,
    rows: rows.length,
    numeric: takeRows(inputs.numeric, rows, inputs.numericCount),
    categorical: takeRows(inputs.categorical, rows, inputs.cardinalities.length),
  };
}

/** The parts, end to end. */
export function concatenate(parts: readonly ArrayLike<number>[]): Float64Array {
  const all = new Float64Array(parts.reduce((total, part) => total + part.length, 0));
  let filled = 0;
  for (const part of parts) {
    all.set(part, filled);
    filled += part.length;
  }
  return all;
}
