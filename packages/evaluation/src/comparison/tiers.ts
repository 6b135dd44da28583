/**
 * The conservative order of Rudenko et al. (arXiv:2610.13909, Appendix B.2): a gain within the noise is none.
 */

/** An error over seeds. */
export interface Measured {
  /** The mean. */
  readonly error: number;
  /** The standard deviation. */
  readonly deviation: number;
}

/** How a method did against a reference. */
export type Outcome = "win" | "tie" | "loss";

/**
 * Published results are rounded decimals: 4.07 + 0.03 must tie with 4.10, whatever float64 makes of the sum.
 */
const ROUNDING = 1e-12;

/**
 * A tie unless the means differ by more than the reference's deviation. That deviation is the margin in both
 * directions, which is the reading that reproduces the paper's counts.
 */
export function outcomeAgainst(reference: Measured, error: number): Outcome {
  if (Math.abs(error - reference.error) <= reference.deviation + ROUNDING * reference.error) return "tie";
  return error < reference.error ? "win" : "loss";
}

/**
 * Ranks from 1. The best method leads the first tier, and the first that loses to a tier's leader opens the
 * next.
 */
export function tieredRanks(methods: readonly Measured[]): number[] {
  // Of two equal means the wider leads, so that the order of the list decides nothing.
  const order = [...methods.keys()].sort(
    (a, b) => methods[a].error - methods[b].error || methods[b].deviation - methods[a].deviation,
  );
  const ranks = new Array<number>(methods.length);
  let leader = methods[order[0]];
  let rank = 1;
  for (const position of order) {
    if (outcomeAgainst(leader, methods[position].error) === "loss") {
      leader = methods[position];
      rank++;
    }
    ranks[position] = rank;
  }
  return ranks;
}
