/**
 * The nearest multiples of the largest power of two up to `step`, which a model file stores in a few bits each. No
 * value passes another or crosses zero. A step of 0 rounds nothing.
 */
export function roundToStep(values: Float32Array, step: number): Float32Array {
  const unit = 2 ** Math.floor(Math.log2(step));
  if (!(unit > 0 && unit < Infinity)) return values;
  const rounded = new Float32Array(values.length);
  // Adding 0 turns −0 into 0.
  for (let i = 0; i < values.length; i++) rounded[i] = Math.round(values[i] / unit) * unit + 0;
  return rounded;
}
