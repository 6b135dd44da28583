/** Whether a share of the rows has changed, beyond chance and by enough to matter. */

/** So many rows, of so many. */
export type Share = readonly [count: number, of: number];

/** The least change that matters: in Cohen's h, as a difference, and in new rows. So 50% to 60%, 5% to 10%, or 0% to 3%. */
const LEAST = { effect: 0.2, difference: 0.03, rows: 3 };

/** Of two samples from one source, at most the share `level` pass. */
export function hasChanged(before: Share, now: Share, level: number): boolean {
  const [p, q] = [before[0] / before[1], now[0] / now[1]];
  return (
    Math.abs(p - q) >= Math.max(LEAST.difference, LEAST.rows / now[1]) &&
    2 * Math.abs(Math.asin(Math.sqrt(p)) - Math.asin(Math.sqrt(q))) >= LEAST.effect &&
    fisher(before, now) < level
  );
}

/** Fisher's exact test: twice the lesser tail of the hypergeometric distribution. Both samples' noise counts. */
export function fisher(first: Share, second: Share): number {
  const [up, down] = [tail(first, second), tail(second, first)];
  return Math.min(1, (2 * (1 + Math.min(up, down))) / (1 + up + down));
}

/** The chance of all tables with the same margins and a greater count in the second sample, over that of this table. */
function tail([a, n]: Share, [b, m]: Share): number {
  let total = 0;
  for (let i = 0, term = 1; term > 1e-12 * total; i++) {
    term *= ((a - i) * (m - b - i)) / ((b + i + 1) * (n - a + i + 1));
    total += term;
  }
  return total;
}
