/** Ways to spell a number as a fixed count of tokens. */
import { DataError, type Scaling } from "@quantab/core";
import { type Tensor, tensor } from "@quantab/tensor";

/** The tokens `from` ≤ token < `to`. */
export interface TokenRange {
  /** The first token. */
  readonly from: number;
  /** One past the last. */
  readonly to: number;
}

/** On the engine, a spelling is a list of tensors of one shape, one for each position. */
export interface Vocabulary {
  /** V, the number of tokens. */
  readonly size: number;
  /** L, the tokens in a number. */
  readonly length: number;
  /** Brings the targets within reach, or refuses them. */
  scaling(targets: Float64Array): Scaling;
  spell(value: number): number[];
  read(tokens: readonly Tensor[]): Tensor;
  /** The tokens that can stand at a position. */
  allowed(position: number): TokenRange;
  /** 1 where a higher token after these makes a greater number, and −1 where it makes a lesser. */
  direction(previous: readonly Tensor[]): Tensor;
}

/** Lifts a value such as 0.29 over the edge that its binary form lies just under. */
const NUDGE = 1 + 1e-14;
/** Greater magnitudes leave float32 no room for a sum. */
const LARGEST = 1e30;

/** The first digits of a fraction. 1 has the highest digit throughout. */
function digitsOf(fraction: number, base: number, count: number): number[] {
  let rest = fraction * NUDGE;
  return Array.from({ length: count }, () => {
    const digit = Math.min(Math.floor(rest * base), base - 1);
    rest = rest * base - digit;
    return digit;
  });
}

/** 0.d₁d₂… */
function fractionOf(digits: readonly Tensor[], base: number): Tensor {
  return digits.reduceRight((rest, digit) => digit.add(rest).div(base), tensor(0));
}

function boundsOf(values: Float64Array): [least: number, greatest: number] {
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/** For each position, the range of the tokens that these targets have there. */
export function tokensSeen({ size, length, spell }: Vocabulary, targets: Float64Array): TokenRange[] {
  const ranges = Array.from({ length }, () => ({ from: size, to: 0 }));
  for (const target of targets) {
    for (const [position, token] of spell(target).entries()) {
      const range = ranges[position];
      range.from = Math.min(range.from, token);
      range.to = Math.max(range.to, token + 1);
    }
  }
  return ranges;
}

/** The digits of the target's place in the training range. They read back as their cell's lower edge. */
export function fixedPoint(base: number, digits: number): Vocabulary {
  return {
    size: base,
    length: digits,
    scaling(targets) {
      const [least, greatest] = boundsOf(targets);
      return { offset: least, scale: greatest - least || 1 };
    },
    spell: (value) => digitsOf(Math.max(value, 0), base, digits),
    read: (tokens) => fractionOf(tokens, base),
    allowed: () => ({ from: 0, to: base }),
    direction: () => tensor(1),
  };
}

/**
 * ±m·base^E as: the sign, the sign of E, the digits of |E|, the digits of m. Token 0 is plus, token 1 is minus,
 * and token 2 + d is the digit d. A mantissa of 0 spells zero, and whatever is too small for the exponent.
 */
export function floatingPoint(base: number, exponentDigits: number, mantissaDigits: number): Vocabulary {
  const exponents = base ** exponentDigits;
  const ceiling = Math.min(base ** exponents, LARGEST);
  const floor = Math.max(base ** (1 - exponents), 1 / LARGEST);
  const mantissaStart = 2 + exponentDigits;
  const signOf = (token: Tensor): Tensor => token.mul(-2).add(1);
  return {
    size: 2 + base,
    length: mantissaStart + mantissaDigits,
    scaling(targets) {
      const largest = Math.max(...boundsOf(targets).map(Math.abs));
      if (largest * NUDGE < ceiling && (largest >= floor || largest === 0)) return { offset: 0, scale: 1 };
      throw new DataError(
        `The objective "decoder-unnormalized" spells magnitudes from ${floor.toPrecision(2)} to under ` +
          `${ceiling.toPrecision(2)}, but the target's largest is ${largest.toPrecision(3)}. Rescale the ` +
          'target, raise "exponentDigits", or use "decoder-normalized".',
        { code: "target_out_of_range", largest },
      );
    },
    spell(value) {
      const magnitude = Math.abs(value) < floor ? 0 : Math.abs(value);
      let exponent = 0;
      while (magnitude * NUDGE >= base ** (exponent + 1)) exponent++;
      while (magnitude > 0 && magnitude * NUDGE < base ** exponent) exponent--;
      const digits = [
        ...digitsOf(Math.abs(exponent) / exponents, base, exponentDigits),
        ...digitsOf(magnitude / base ** (exponent + 1), base, mantissaDigits),
      ];
      const underflows = value !== 0 && magnitude === 0;
      return [Number(value < 0), Number(exponent < 0 || underflows), ...digits.map((digit) => 2 + digit)];
    },
    read(tokens) {
      const digits = tokens.map((token) => token.sub(2));
      const exponent = fractionOf(digits.slice(2, mantissaStart), base).mul(exponents).mul(signOf(tokens[1]));
      const logPower = exponent.add(1).mul(Math.log(base));
      const power = logPower.minimum(Math.log(LARGEST * base)).exp();
      return fractionOf(digits.slice(mantissaStart), base).mul(power).mul(signOf(tokens[0]));
    },
    allowed: (position) => (position < 2 ? { from: 0, to: 2 } : { from: 2, to: 2 + base }),
    direction(previous) {
      if (previous.length === 0) return tensor(-1);
      const sign = signOf(previous[0]);
      if (previous.length === 1) return sign.neg();
      return previous.length < mantissaStart ? sign.mul(signOf(previous[1])) : sign;
    },
  };
}
