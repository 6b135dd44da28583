/** Scores predictions for the held-out rows; lower is better. */
export type ErrorOf = (predictions: Float64Array) => number;

/** The same share for every member. */
export function uniform(members: readonly Float64Array[]): number[] {
  return members.map(() => 1 / members.length);
}

/** All the weight on the member with the lowest error; the first, at a tie. */
export function bestSingle(members: readonly Float64Array[], errorOf: ErrorOf): number[] {
  return greedy(members, errorOf, { rounds: 1 });
}

/** How {@link greedy} picks. */
export interface GreedyOptions {
  /** The most picks. */
  readonly rounds: number;
  /**
   * With replacement, a member can be picked again, every round is played, and the best round's ensemble is
   * kept. Without, the default, picking ends as soon as no member lowers the error.
   */
  readonly replacement?: boolean;
}

/**
 * Forward selection (Caruana et al., 2004): each round adds the member that gives the plain mean of the picks
 * its lowest error. A tie goes to the member that is better alone. Returns each member's share.
 */
export function greedy(
  members: readonly Float64Array[],
  errorOf: ErrorOf,
  { rounds, replacement = false }: GreedyOptions,
): number[] {
  const alone = members.map((member) => errorOf(member));
  const order = [...members.keys()]
    .filter((i) => Number.isFinite(alone[i]))
    .sort((i, j) => alone[i] - alone[j]);
  if (order.length === 0) throw new RangeError("A reducer needs at least one member with a finite error.");

  const picks = members.map((_, i) => Number(i === order[0]));
  const total = members[order[0]].slice();
  const trial = new Float64Array(total.length);
  let best = { error: alone[order[0]], shares: [...picks] };
  for (let size = 2; size <= rounds; size++) {
    let pick = { error: Infinity, member: -1 };
    for (const member of order) {
      if (picks[member] > 0 && !replacement) continue;
      const predictions = members[member];
      for (let i = 0; i < trial.length; i++) trial[i] = (total[i] + predictions[i]) / size;
      const error = errorOf(trial);
      if (error < pick.error) pick = { error, member };
    }
    if (pick.member < 0 || (pick.error >= best.error && !replacement)) break;
    picks[pick.member]++;
    for (let i = 0; i < total.length; i++) total[i] += members[pick.member][i];
    if (pick.error < best.error) best = { error: pick.error, shares: picks.map((count) => count / size) };
  }
  return best.shares;
}

/**
 * Forward selection as Ning et al. (arXiv:2610.12005) run it: members may repeat, every round counts even if it
 * raises the error, and a tie goes to the first member. If no error is finite, that is member 0.
 */
export function greedyRounds(members: readonly Float64Array[], errorOf: ErrorOf, rounds: number): number[] {
  const picks = members.map(() => 0);
  const total = new Float64Array(members[0].length);
  for (let size = 1; size <= rounds; size++) {
    const errors = members.map((member) => errorOf(total.map((sum, i) => (sum + member[i]) / size)));
    const pick = Math.max(0, errors.indexOf(Math.min(...errors.filter(Number.isFinite))));
    picks[pick]++;
    for (let i = 0; i < total.length; i++) total[i] += members[pick][i];
  }
  return picks.map((count) => count / rounds);
}

/** The ensemble's predictions: the members' mean under `shares`. */
export function blend(members: readonly Float64Array[], shares: readonly number[]): Float64Array {
  const total = new Float64Array(members[0].length);
  members.forEach((predictions, member) => {
    if (shares[member] === 0) return;
    for (let i = 0; i < total.length; i++) total[i] += shares[member] * predictions[i];
  });
  return total;
}
