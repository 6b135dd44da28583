/** The error function and its complement, to about 1e-14 of their value. */

/** Below this the series is quick; above it the continued fraction is. */
const CROSSOVER = 2;

/** erf x = (2/√π) · ∫₀ˣ exp(−t²) dt */
export function erf(x: number): number {
  if (Math.abs(x) >= CROSSOVER) return Math.sign(x) * (1 - tail(Math.abs(x)));
  // Abramowitz and Stegun's 7.1.6, whose terms all have one sign.
  let total = x;
  for (let term = x, n = 1; Math.abs(term) > 1e-17 * Math.abs(total); n++) {
    term *= (2 * x * x) / (2 * n + 1);
    total += term;
  }
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * total;
}

/** 1 − erf x, without cancellation far out. */
export function erfc(x: number): number {
  return x >= CROSSOVER ? tail(x) : 1 - erf(x);
}

/** Laplace's continued fraction (Abramowitz and Stegun's 7.1.14), from the inside out. */
function tail(x: number): number {
  let fraction = x;
  for (let n = Math.ceil(8 + 220 / (x * x)); n > 0; n--) fraction = x + n / 2 / fraction;
  return Math.exp(-x * x) / Math.sqrt(Math.PI) / fraction;
}
