/** Computes constant expressions in one call, for tests, debugging and initialisation. */
import type { Engine } from "./engine.js";
import type { HostTensor } from "./node.js";
import { referenceEngine } from "./reference/engine.js";
import { type Shape, sizeOf } from "./shape.js";
import type { Nested, Tensor } from "./tensor.js";

/**
 * The value of an expression on literal values, nested as its shape says. Computed in float64.
 *
 * @example evaluate(tensor([[1, 2], [3, 4]]).sum(-1)); // [3, 7]
 */
export function evaluate(expression: Tensor): Nested {
  return nest(evaluateFlat(expression), expression.shape);
}

/** As {@link evaluate}, but as one row-major list. */
export function evaluateFlat(expression: Tensor): number[] {
  const program = referenceEngine({ float64: true }).compile({ outputs: [expression] });
  return Array.from(program.runSync()[0]);
}

/** The values of expressions on literal values, from a given engine. */
export async function evaluateOn(engine: Engine, outputs: readonly Tensor[]): Promise<HostTensor[]> {
  const program = engine.compile({ outputs });
  try {
    return (await program.run()).map((data, i) => ({ shape: outputs[i].shape, data }));
  } finally {
    program.dispose();
  }
}

function nest(values: readonly number[], [length, ...rest]: Shape): Nested {
  if (length === undefined) return values[0];
  const size = sizeOf(rest);
  return Array.from({ length }, (_, i) => nest(values.slice(i * size, (i + 1) * size), rest));
}
