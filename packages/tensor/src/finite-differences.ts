import { gradients } from "./gradients.js";
import type { HostTensor } from "./node.js";
import { input } from "./operations.js";
import { referenceEngine } from "./reference/engine.js";
import type { Tensor } from "./tensor.js";

/**
 * The largest gap between the gradient of a one-element `loss` at `point` and its central differences, in
 * float64. Each gap is divided by the slope where that is above 1. It is NaN if either side is.
 */
export function gradientError(
  loss: (...args: Tensor[]) => Tensor,
  point: readonly HostTensor[],
  step = 1e-6,
): number {
  const args = point.map(({ shape }, i) => input(String(i), shape));
  const values = point.map(({ data }) => Float64Array.from(data));
  const run = { inputs: Object.fromEntries(values.entries()) };
  const value = loss(...args);
  const engine = referenceEngine({ float64: true });
  const slopes = engine.compile({ outputs: gradients(value, args) }).runSync(run);
  const forward = engine.compile({ outputs: [value] });

  let worst = 0;
  values.forEach((data, i) => {
    data.forEach((centre, j) => {
      const [above, below] = [centre + step, centre - step].map((moved) => {
        data[j] = moved;
        return forward.runSync(run)[0][0];
      });
      data[j] = centre;
      const slope = (above - below) / (2 * step);
      worst = Math.max(worst, Math.abs(slopes[i][j] - slope) / Math.max(1, Math.abs(slope)));
    });
  });
  return worst;
}
