/** Probabilities from logits / temperature, on the host. */
export function softmax(logits: Float32Array | Float64Array, temperature: number): Float64Array {
  const weights = new Float64Array(logits);
  const top = weights.reduce((a, b) => Math.max(a, b));
  let total = 0;
  for (let i = 0; i < weights.length; i++) {
    weights[i] = Math.exp((weights[i] - top) / temperature);
    total += weights[i];
  }
  return weights.map((weight) => weight / total);
}
