/** RealMLP's preparation of its columns, among which the codes of categories count as numbers. */
import { type Inputs, type Parameters, parameter, quantileOfSorted, type Weights } from "@quantab/core";
import { concat, full, type Tensor } from "@quantab/tensor";
import { sortedColumn } from "./embeddings/embedding.js";

/** The same rows with the codes after the numbers. A table with no column gets one of zeros. */
export function codesAsNumbers(inputs: Inputs): Inputs {
  const { rows, numericCount, categorical } = inputs;
  const codeCount = inputs.cardinalities.length;
  const columns = Math.max(1, numericCount + codeCount);
  const numeric = new Float32Array(rows * columns);
  for (let row = 0; row < rows; row++) {
    numeric.set(inputs.numeric.subarray(row * numericCount, (row + 1) * numericCount), row * columns);
    numeric.set(categorical.subarray(row * codeCount, (row + 1) * codeCount), row * columns + numericCount);
  }
  return { rows, numericCount: columns, numeric, cardinalities: [], categorical: new Int32Array(0) };
}

/** {@link codesAsNumbers} for a batch. */
export function joinColumns(numeric: Tensor, categorical: Tensor): Tensor {
  const joined = concat([numeric, categorical.toFloat()], -1);
  return joined.length(-1) > 0 ? joined : full(joined.shape.with(-1, 1), 0);
}

/** Each column's median, and 1 / its interquartile range; failing that, 2 / its range; failing that, 0. */
export function fitRobustScaling(inputs: Inputs): Parameters {
  const tags = { shape: [inputs.numericCount], role: "frozen" } as const;
  const [median, factor] = [parameter(tags, 0), parameter(tags, 0)];
  for (let column = 0; column < inputs.numericCount; column++) {
    const sorted = sortedColumn(inputs, column);
    const at = (level: number): number => quantileOfSorted(sorted, level);
    const spread = at(0.75) - at(0.25) || (at(1) - at(0)) / 2;
    median.data[column] = at(0.5);
    factor.data[column] = spread > 0 ? 1 / spread : 0;
  }
  return { "input.median": median, "input.factor": factor };
}

/** Centres and scales […, F], and clips smoothly to ±3 with x / √(1 + x²/9). */
export function scaleRobustly(columns: Tensor, weights: Weights): Tensor {
  const x = columns.sub(weights["input.median"]).mul(weights["input.factor"]);
  return x.div(x.square().div(9).add(1).sqrt());
}
