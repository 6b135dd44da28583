/**
 * Fewer members whose blend stays near that of all. No target is needed: with dᵢ the distance of member i from the
 * whole blend, shares s that sum to 1 miss it by ‖Σ sᵢ dᵢ‖² = sᵀ G s, where Gᵢⱼ = dᵢ · dⱼ.
 */

/** While the members cost more than `cost` in all, the blend may come to miss by `miss`. */
export interface Allowance {
  readonly cost: number;
  readonly miss: number;
}

/** How often every pair of members trades shares, once one has left. */
const SWEEPS = 3;
/** A round tries so many members: those that would be missed least if nobody traded. */
const TRIED = 10;

/** Backward elimination: each round drops the member that is missed least for what it costs. No share is negative. */
export function thinned(
  distances: readonly Float64Array[],
  shares: readonly number[],
  costs: readonly number[],
  allowances: readonly Allowance[],
): number[] {
  const gram = distances.map((a) => Float64Array.from(distances, (b) => dot(a, b)));
  const judged = (own: Float64Array): { shares: Float64Array; miss: number; cost: number } => ({
    shares: own,
    miss: dot(own, times(gram, own)),
    cost: costs.reduce((total, cost, i) => total + (own[i] > 0 ? cost : 0), 0),
  });
  for (let now = judged(Float64Array.from(shares)); ; ) {
    const kept = [...shares.keys()].filter((i) => now.shares[i] > 0);
    const price = ({ miss, cost }: typeof now): number => (miss - now.miss) / (now.cost - cost);
    const worth = (i: number): number => (now.shares[i] ** 2 * gram[i][i]) / costs[i];
    const [next] = kept
      .sort((i, j) => worth(i) - worth(j))
      .slice(0, kept.length > 1 ? TRIED : 0)
      .map((i) => judged(without(i, now.shares, gram)))
      .filter(({ miss }) => allowances.some((own) => now.cost > own.cost && miss <= own.miss))
      .sort((a, b) => price(a) - price(b));
    if (!next) return [...now.shares];
    now = next;
  }
}

/** The others take over one member's share, by trading in pairs along the least miss. */
function without(dropped: number, before: Float64Array, gram: readonly Float64Array[]): Float64Array {
  const rest = before.with(dropped, 0);
  const total = rest.reduce((sum, share) => sum + share);
  const shares = rest.map((share) => share / total);
  const kept = [...shares.keys()].filter((i) => shares[i] > 0);
  const slopes = times(gram, shares);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const i of kept) {
      for (let j = 0; j < i; j++) {
        const curvature = gram[i][i] + gram[j][j] - 2 * gram[i][j];
        if (!(rest[j] > 0 && curvature > 0)) continue;
        const move = Math.min(Math.max((slopes[j] - slopes[i]) / curvature, -shares[i]), shares[j]);
        shares[i] += move;
        shares[j] -= move;
        for (let k = 0; k < slopes.length; k++) slopes[k] += move * (gram[i][k] - gram[j][k]);
      }
    }
  }
  return shares;
}

function times(matrix: readonly Float64Array[], vector: Float64Array): Float64Array {
  return Float64Array.from(matrix, (row) => dot(row, vector));
}

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}
