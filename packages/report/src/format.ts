/** Numbers as the pages show them. The locale is fixed, so that a page does not depend on who wrote it. */

/** With a true minus sign, and no sign on what rounds to 0. */
export function signed(value: number, decimals = 2): string {
  const size = Math.abs(value).toFixed(decimals);
  return Number(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}

const plain = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 4,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
} as Intl.NumberFormatOptions);

/** Four significant digits, or the whole number if that is longer. */
export function amount(value: number): string {
  const size = Math.abs(value);
  return (size !== 0 && (size < 1e-4 || size >= 1e9) ? value.toExponential(2) : plain.format(value)).replace(
    /^-/,
    "−",
  );
}

/**
 * A mean to the second digit of its deviation: "0.098" and "± 0.010". Figures that came rounded to one digit
 * get no 0 after it: "1.90" and "± 0.05".
 */
export function plusOrMinus(mean: number, deviation: number): [mean: string, deviation?: string] {
  if (deviation <= 1e-9 * mean) return [amount(mean)];
  const spread = Number(deviation.toPrecision(2));
  if (spread < 1e-6 || spread >= 10)
    return [amount(spread < 10 ? mean : Math.round(mean)), `± ${amount(spread)}`];
  const first = -Math.floor(Math.log10(spread));
  const rounded = [mean, deviation].every((value) => Number(value.toFixed(first)) === value);
  const decimals = rounded ? first : first + 1;
  return [mean.toFixed(decimals), `± ${spread.toFixed(decimals)}`];
}

/** In the largest unit of which there are at least two. */
export function duration(seconds: number): string {
  const [size, unit] = seconds >= 7200 ? [3600, "h"] : seconds >= 120 ? [60, "min"] : [1, "s"];
  return `${amount(Number((seconds / size).toPrecision(3)))} ${unit}`;
}

/** "1 dataset", "41 datasets". */
export function counted(count: number, noun: string): string {
  return `${amount(count)} ${noun}${count === 1 ? "" : "s"}`;
}
