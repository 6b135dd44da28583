/**
 * The ticks of an axis, their labels and the margin that those need, at any scale and length. It imports
 * nothing, so that a page can use it too. No public promise: it may change in any release.
 */

export interface AxisOptions {
  /** What the axis must cover. Values that are not finite are ignored. */
  readonly values: Iterable<number>;
  /** Logarithmic, unless a value is 0 or less. */
  readonly log?: boolean;
  /** Only whole numbers are ticks. */
  readonly whole?: boolean;
  /** The values are shares: 0.5 reads "50%". */
  readonly percent?: boolean;
  /** Rising ticks to take in place of round ones, if all fit. */
  readonly ticks?: readonly number[];
  /** Pixels left free within each end. */
  readonly inset?: number;
}

/** In the form in which Observable Plot takes a scale. */
export interface Scale {
  readonly type: "linear" | "log";
  readonly domain: readonly [number, number];
  readonly inset: number;
  readonly ticks: readonly number[];
  readonly tickFormat: (tick: number) => string;
}

export interface Axis {
  readonly scale: Scale;
  /** In pixels: to the left of a vertical axis, and at each end of a horizontal one. */
  readonly margin: number;
}

/** The size of text, in pixels, for which room is made. */
export const FONT_SIZE = 12;
/** Between a vertical axis and its labels: Plot's tick and its padding. */
const TICK_ROOM = 9;
/** Ticks are at least this far apart, however short their labels. */
const LEAST_SPACING = { x: 36, y: 28 };
/** A range narrower than this share of its values is rounding noise. */
const RESOLUTION = 1e-12;

/**
 * Labels differ, give their tick's every digit and do not touch. `length` is in pixels, and for a horizontal
 * axis includes both margins. Where two labels do not fit, there is one.
 */
export function axis(direction: "x" | "y", length: number, options: AxisOptions): Axis {
  const { inset = 0, whole = false, percent = false } = options;
  const domain = domainOf(options);
  const log = Boolean(options.log) && domain[0] > 0;
  const [start, end] = log ? domain.map(Math.log) : domain;
  const share = (tick: number): number => ((log ? Math.log(tick) : tick) - start) / (end - start);

  const lay = (ticks: number[]): Axis => {
    const tickFormat = formatOf(ticks, log, percent);
    const widest = Math.max(...ticks.map((tick) => textWidth(tickFormat(tick))));
    return {
      scale: { type: log ? "log" : "linear", domain, inset, ticks, tickFormat },
      margin: Math.ceil(direction === "x" ? widest / 2 : widest + TICK_ROOM),
    };
  };
  const fits = ({ scale: { ticks, tickFormat }, margin }: Axis): boolean => {
    const span = length - 2 * inset - (direction === "x" ? 2 * margin : 0);
    const half = (tick: number): number => (direction === "x" ? textWidth(tickFormat(tick)) / 2 : 0);
    return ticks.slice(1).every((tick, before) => {
      const needed = Math.max(LEAST_SPACING[direction], half(ticks[before]) + half(tick) + FONT_SIZE);
      return (share(tick) - share(ticks[before])) * span >= needed;
    });
  };

  const choices = [options.ticks ?? [], ...(log ? logarithmicTicks(domain) : []), ...evenTicks(domain)]
    .map((ticks) => ticks.filter((tick) => !whole || Number.isInteger(tick)))
    .filter((ticks) => ticks.length > 1);
  const ends = choices.map((ticks) => [ticks[0], ticks[ticks.length - 1]]).reverse();
  for (const ticks of [...choices, ...ends]) {
    const laid = lay(ticks);
    if (fits(laid)) return laid;
  }
  return lay([ends[0]?.[1] ?? domain[1]]);
}

/** Both axes of a chart and its margins, to spread into Plot's options. */
export function axes(
  size: { width: number; height: number; marginTop: number; marginBottom: number },
  x: AxisOptions,
  y: AxisOptions,
): typeof size & { marginLeft: number; marginRight: number; x: Scale; y: Scale } {
  const upright = axis("y", size.height - size.marginTop - size.marginBottom, y);
  const level = axis("x", size.width - upright.margin, x);
  return {
    ...size,
    marginLeft: Math.max(upright.margin, level.margin),
    marginRight: level.margin,
    x: level.scale,
    y: upright.scale,
  };
}

/** Widths in em, rounded up from DejaVu Sans, the widest of the usual system fonts. */
const WIDTHS: readonly [RegExp, number][] = [
  [/[ .,:;'|ijlIJ/]/, 0.34],
  [/[-()[\]!frt]/, 0.42],
  [/[\da-ln-vx-z_$]/, 0.64],
  [/[A-LN-VX-Z]/, 0.79],
  [/[w+−±=<>]/, 0.84],
  [/\p{Emoji_Presentation}/u, 1.3],
];

/** The most pixels that a line of text is likely to take. */
export function textWidth(text: string): number {
  let width = 0;
  for (const letter of text) width += WIDTHS.find(([kind]) => kind.test(letter))?.[1] ?? 1;
  return width * FONT_SIZE;
}

/** On one line of at most `width` pixels. The middle goes, since names often differ only at their end. */
export function shorten(text: string, width: number): string {
  const letters = [...text.replace(/\s+/g, " ")];
  let shown = letters.join("");
  for (let kept = Math.min(letters.length - 1, Math.floor(width)); kept >= 0; kept--) {
    if (textWidth(shown) <= width) break;
    const tail = Math.floor(kept / 2);
    shown = `${letters.slice(0, kept - tail).join("")}…${letters.slice(letters.length - tail).join("")}`;
  }
  return shown;
}

/** The values' range, widened if it is a single point. */
function domainOf({ values, log, whole }: AxisOptions): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  if (low > high) return [0, 1];
  if (whole) [low, high] = [Math.floor(low), Math.ceil(high)];
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (size < 1e-300) return [0, 1];
  if (high - low > RESOLUTION * size) return [low, high];
  if (log && low > 0) return [low / 2, high * 2];
  const reach = whole ? Math.ceil(size / 1000) : size / 10;
  return [low - reach, high + reach];
}

/** Parsing gives the double nearest to the decimal, which multiplying does not. */
const decimal = (digits: number, exponent: number): number => Number(`${digits}e${exponent}`);

const within = (ticks: number[], [low, high]: readonly number[]): number[] =>
  ticks.filter((tick) => tick >= low && tick <= high);

const integers = (low: number, high: number): number[] =>
  Array.from({ length: Math.ceil(high) - Math.floor(low) + 1 }, (_, step) => Math.floor(low) + step);

/** The multiples of 1, 2 or 5 times a power of ten, finest first, and never more than ten. */
function evenTicks([low, high]: readonly number[]): number[][] {
  const exponent = Math.floor(Math.log10(high - low)) - 1;
  return [1, 2, 5, 10, 20, 50]
    .map((digits) => {
      const step = decimal(digits, exponent);
      const ticks = integers(low / step, high / step).map((count) => decimal(count * digits, exponent));
      return within(ticks, [low, high]);
    })
    .filter((ticks) => ticks.length <= 10);
}

/** 1, 2 and 5 in each decade, then the powers of ten ever further apart. */
function logarithmicTicks([low, high]: readonly number[]): number[][] {
  const exponents = integers(Math.log10(low), Math.log10(high));
  const each = (digits: number[], stride: number): number[] =>
    exponents.flatMap((power) => (power % stride ? [] : digits.map((digit) => decimal(digit, power))));
  return [each([1, 2, 5], 1), each([1, 3], 1), ...[1, 2, 3, 5, 10, 50].map((stride) => each([1], stride))]
    .map((ticks) => within(ticks, [low, high]))
    .filter((ticks) => ticks.length <= 10);
}

/** One notation for the whole of a linear axis. Numbers of four digits have no comma, as they may be years. */
function formatOf(ticks: readonly number[], log: boolean, percent: boolean): (tick: number) => string {
  if (log) return (tick) => formatOf([tick], false, percent)(tick);
  const largest = Math.max(...ticks.map(Math.abs)) * (percent ? 100 : 1);
  const writer = (options: Intl.NumberFormatOptions): ((tick: number) => string) => {
    const style = percent ? "percent" : "decimal";
    const { format } = new Intl.NumberFormat("en", { style, useGrouping: largest >= 1e4, ...options });
    const zero = percent ? "0%" : "0";
    return (tick) => (tick === 0 ? zero : format(tick).replace("E", "e").replaceAll("-", "−"));
  };
  const exact = { maximumSignificantDigits: 15 };
  if (largest >= 1e15 || largest < 1e-4) return writer({ ...exact, notation: "scientific" });

  const plain = ticks.map(writer(exact));
  const compact = writer({ ...exact, notation: "compact" });
  // 2.5M, but not 1.000002M.
  if (largest >= 1e4 && !percent && ticks.every((tick) => !/\.\d{3}/.test(compact(tick)))) return compact;
  const decimals = Math.max(...plain.map((label) => /\.(\d+)/.exec(label)?.[1].length ?? 0));
  if (decimals > 20) return writer({ ...exact, notation: "scientific" });
  return writer({ minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}
