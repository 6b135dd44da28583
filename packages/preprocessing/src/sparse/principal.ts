/** Principal directions by randomised subspace iteration (Halko, Martinsson & Tropp, 2011). */
import { createGenerator } from "@quantab/core";
import { type Matrix, multiplyLines, sumLines } from "./design.js";
import type { Steps } from "./steps.js";

const OVERSAMPLING = 8;
const ITERATIONS = 3;

/**
 * The unit directions in which these lines vary most, [width, count], the greatest first. There are fewer than `most`
 * if the lines span fewer.
 */
export function* principalDirections(
  matrix: Matrix,
  lines: Int32Array,
  most: number,
): Steps<{ directions: Float64Array; count: number }> {
  const L = most + OVERSAMPLING;
  const generator = createGenerator("principal directions");
  let basis: Float64Array = new Float64Array(); // Q [lines, L]
  let loadings: Float64Array = new Float64Array(); // Aᵀ Q
  let image: Float64Array = new Float64Array(lines.length * L).map(() => generator.uniform(-1, 1)); // A Aᵀ Q
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    // Columns of Q that sum to zero see A as if it were centred.
    basis = centredBasis(image, L);
    loadings = sumLines(matrix, lines, basis, L);
    yield;
    image = multiplyLines(matrix, lines, loadings, L);
    yield;
  }
  const gram = new Float64Array(L * L);
  for (let row = 0; row < lines.length; row++) {
    for (let a = 0; a < L; a++)
      for (let b = 0; b < L; b++) gram[a * L + b] += basis[row * L + a] * image[row * L + b];
  }
  const vectors = diagonalise(gram, L);
  const variance = (a: number): number => gram[a * L + a];
  const order = Array.from({ length: L }, (_, a) => a).sort((a, b) => variance(b) - variance(a));
  const kept = order.slice(0, most).filter((a) => variance(a) > 1e-6 * Math.max(variance(order[0]), 1e-6));
  const directions = new Float64Array(matrix.width * kept.length);
  for (const [k, a] of kept.entries()) {
    const scale = 1 / Math.sqrt(variance(a));
    for (let j = 0; j < matrix.width; j++) {
      let sum = 0;
      for (let b = 0; b < L; b++) sum += loadings[j * L + b] * vectors[b * L + a];
      directions[j * kept.length + k] = scale * sum;
    }
  }
  return { directions, count: kept.length };
}

/** Gram-Schmidt on the centred columns of [rows, L], in place. One that adds nothing becomes zero. */
function centredBasis(values: Float64Array, L: number): Float64Array {
  const rows = values.length / L;
  const done = [new Float64Array(rows).fill(1 / Math.sqrt(rows))];
  const dot = (a: Float64Array, b: Float64Array): number => {
    let sum = 0;
    for (let row = 0; row < rows; row++) sum += a[row] * b[row];
    return sum;
  };
  for (let a = 0; a < L; a++) {
    const column = new Float64Array(rows).map((_, row) => values[row * L + a]);
    const before = dot(column, column);
    for (const other of done) {
      const share = dot(column, other);
      for (let row = 0; row < rows; row++) column[row] -= share * other[row];
    }
    const after = dot(column, column);
    const scale = after > 1e-14 * before ? 1 / Math.sqrt(after) : 0;
    for (let row = 0; row < rows; row++) {
      column[row] *= scale;
      values[row * L + a] = column[row];
    }
    done.push(column);
  }
  return values;
}

/** Jacobi's rotations leave a symmetric [L, L] matrix with its eigenvalues on the diagonal. Gives the vectors, as columns. */
function diagonalise(matrix: Float64Array, L: number): Float64Array {
  const vectors = new Float64Array(L * L).map((_, i) => Number(i % (L + 1) === 0));
  for (let sweep = 0; sweep < 10; sweep++) {
    for (let a = 0; a < L; a++) {
      for (let b = a + 1; b < L; b++) {
        const angle = Math.atan((2 * matrix[a * L + b]) / (matrix[a * L + a] - matrix[b * L + b])) / 2;
        if (!(Math.abs(angle) > 1e-12)) continue;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        const rotate = (values: Float64Array, i: number, j: number): void => {
          const first = values[i];
          values[i] = cos * first + sin * values[j];
          values[j] = cos * values[j] - sin * first;
        };
        for (let c = 0; c < L; c++) rotate(matrix, c * L + a, c * L + b);
        for (let c = 0; c < L; c++) rotate(matrix, a * L + c, b * L + c);
        for (let c = 0; c < L; c++) rotate(vectors, c * L + a, c * L + b);
      }
    }
  }
  return vectors;
}
