/** Functions of doubles that ONNX lacks, or has for float32 alone. */
import { normalQuantile } from "@quantab/core";
import { constant, type Value, where } from "./value.js";

const CHEBYSHEV_TERMS = 32;

/** A table of numbers for each of G columns. Positions and values are [N, G]. */
export interface Tables {
  at(positions: Value): Value;
  /** For rising tables: how many entries lie below each value, which for NaN is 0. */
  countBelow(values: Value): Value;
}

export function tablesOf(tables: readonly (readonly number[])[]): Tables {
  const [flat, lengths] = [constant(tables.flat()), tables.map(({ length }) => length)];
  let end = 0;
  const starts = lengths.map((length) => {
    end += length;
    return end - length;
  });
  const at = (positions: Value): Value => flat.gather(positions.add(starts), 0);
  return {
    at,
    countBelow(values) {
      // A bisection, which finds the count's bits from the highest down.
      let count = constant(0, "int64");
      for (let bit = 2 ** Math.floor(Math.log2(Math.max(...lengths))); bit >= 1; bit /= 2) {
        const more = count.add(bit).min(lengths);
        count = where(at(more.sub(1)).less(values), more, count);
      }
      return count;
    },
  };
}

/** The remainder, from 0 up to the divisor whatever the sign. */
export function modulo(x: Value, divisor: number): Value {
  return x.sub(x.div(divisor).floor().mul(divisor));
}

/** From 1 to 31, for whole days since 1970. The Gregorian calendar is counted in eras of 400 years, from March. */
export function dayOfMonth(days: Value): Value {
  const over = (x: Value, divisor: number): Value => x.div(divisor).floor();
  const ofEra = modulo(days.add(719_468), 146_097);
  const year = over(ofEra.sub(over(ofEra, 1460)).add(over(ofEra, 36_524)).sub(over(ofEra, 146_096)), 365);
  const ofYear = ofEra.sub(year.mul(365).add(over(year, 4)).sub(over(year, 100)));
  const month = over(ofYear.mul(5).add(2), 153);
  return ofYear.sub(over(month.mul(153).add(2), 5)).add(1);
}

/**
 * sin(x + quarters · π/2), right to its last digits near a zero too. A network can learn to tell noon from midnight by
 * the 10⁻¹⁶ of sin π, which runtimes round as they like. So π/2 is taken off in two parts, after Cody and Waite.
 */
export function sine(x: Value, quarters: 0 | 1): Value {
  const halves = x
    .div(Math.PI)
    .add((quarters + 1) / 2)
    .floor();
  const taken = halves.mul(2).sub(quarters);
  const rest = x.sub(taken.mul(1.5707963267341256)).sub(taken.mul(6.077100506506192e-11));
  return rest.apply("Sin").mul(modulo(halves, 2).mul(-2).add(1));
}

export function asinh(x: Value): Value {
  const size = x.apply("Abs");
  return size.add(size.mul(size).add(1).apply("Sqrt")).apply("Log").mul(x.apply("Sign"));
}

/**
 * Φ⁻¹(p), with p held within `edge` of 0 and 1. For q = min(p, 1 − p), the ratio Φ⁻¹(q) / (q − ½) is a smooth function of
 * t = √(−2 ln q). It is interpolated at Chebyshev's points, and summed by Clenshaw's rule.
 */
export function probit(unbounded: Value, edge: number): Value {
  const [least, most] = [0.5, edge].map((q) => Math.sqrt(-2 * Math.log(q)));
  const [centre, radius] = [(most + least) / 2, (most - least) / 2];
  const angles = Array.from({ length: CHEBYSHEV_TERMS }, (_, j) => (Math.PI * (j + 0.5)) / CHEBYSHEV_TERMS);
  const ratios = angles.map((angle) => {
    const q = Math.exp(-((centre + radius * Math.cos(angle)) ** 2) / 2);
    return normalQuantile(q) / (q - 0.5);
  });
  const coefficient = (k: number): number =>
    (2 / CHEBYSHEV_TERMS) * ratios.reduce((total, ratio, j) => total + ratio * Math.cos(k * angles[j]), 0);

  const p = unbounded.clamp(edge, 1 - edge);
  const x = p.min(p.mul(-1).add(1)).apply("Log").mul(-2).apply("Sqrt").sub(centre).div(radius);
  const twice = x.mul(2);
  let [next, afterNext] = [constant(0), constant(0)];
  for (let k = CHEBYSHEV_TERMS - 1; k > 0; k--)
    [next, afterNext] = [twice.mul(next).sub(afterNext).add(coefficient(k)), next];
  return x
    .mul(next)
    .sub(afterNext)
    .add(coefficient(0) / 2)
    .mul(p.sub(0.5));
}
