/** How far predictions lean from their targets. */
import { type Estimate, mean } from "@quantab/core";

/** The mean prediction beside the mean target, or one class's mean probability beside its share. */
interface Bias {
  readonly biasOf?: string;
  readonly bias: number;
  readonly expected: number;
  readonly seen: number;
}

/** One for each class, or one for numbers. */
export function biasesOf({ values }: Estimate, targets: Float64Array, classes?: readonly string[]): Bias[] {
  return (classes ?? [undefined]).map((biasOf, output, { length }) => {
    const expected = mean(targets.map((_, row) => values[row * length + output]));
    const seen = mean(classes ? targets.map((target) => Number(target === output)) : targets);
    return { biasOf, expected, seen, bias: expected - seen };
  });
}

/** Two classes tie, and the second is mostly the one that is looked for. */
export function largestOf(biases: readonly Bias[]): Bias {
  return biases.reduce((most, own) => (Math.abs(own.bias) > Math.abs(most.bias) - 1e-9 ? own : most));
}
