/** The small table that the checks learn from. */
import { createGenerator, type Inputs, type Stored, type Table } from "@quantab/core";
import { conform, encode, fitEncoder, inferSchema, type Schema } from "@quantab/preprocessing";

interface Part {
  readonly table: Table;
  readonly inputs: Inputs;
  readonly targets: Float64Array;
}

export interface Problem {
  readonly schema: Schema;
  readonly encoder: Stored;
  readonly train: Part;
  readonly validation: Part;
}

/** Two numbers and a category. The target is in the thousands, and a line in them but for a little noise. */
export function makeProblem(): Problem {
  const generator = createGenerator("problem");
  const draw = (rows: number): Omit<Part, "inputs"> => {
    const [signal, noise] = [0, 1].map(() => Float64Array.from({ length: rows }, generator.normal));
    const codes = Int32Array.from({ length: rows }, (_, row) => row % 3);
    const table: Table = {
      rows,
      columns: [
        { name: "signal", kind: "number", values: signal },
        { name: "noise", kind: "number", values: noise },
        { name: "group", kind: "text", codes, levels: ["a", "b", "c"] },
      ],
    };
    const targets = signal.map(
      (value, row) => 4500 + 1000 * value + 500 * codes[row] + 50 * generator.normal(),
    );
    return { table, targets };
  };
  const [train, validation] = [96, 24].map(draw);
  const { schema } = inferSchema(train.table, { exclude: [], categorical: [], literal: true });
  const { encoder, inputs } = fitEncoder(conform(train.table, schema).table, train.targets, {
    recipe: "paper",
  });
  return {
    schema,
    encoder,
    train: { ...train, inputs },
    validation: { ...validation, inputs: encode(conform(validation.table, schema).table, encoder) },
  };
}
