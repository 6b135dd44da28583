/** k-means over sets of rows, each read as a vector of zeros and ones. */
import type { Generator } from "@quantab/core";

const STARTS = 4;
const MOST_ROUNDS = 50;

export interface Clustering {
  /** Each set's cluster. Sets that are all alike leave some clusters empty. */
  readonly labels: Int32Array;
  /** For each cluster, each set's squared distance from its centre. */
  readonly distances: readonly Float64Array[];
}

/** The best of four runs of Lloyd's method, each from a k-means++ start. */
export function clusterSets(given: readonly Int32Array[], count: number, generator: Generator): Clustering {
  // Only the rows that some set holds need a coordinate.
  const axes = new Map<number, number>();
  const sets = given.map((rows) => rows.map((row) => axes.get(row) ?? axes.set(row, axes.size).size - 1));

  /** |x − c|² = |x|² − 2·x·c + |c|², for the mean c of the members. */
  const distancesFrom = (members: readonly number[]): Float64Array => {
    const centre = new Float64Array(axes.size);
    for (const member of members) for (const axis of sets[member]) centre[axis] += 1 / members.length;
    const norm = centre.reduce((total, value) => total + value * value, 0);
    return Float64Array.from(sets, (set) => {
      let overlap = 0;
      for (let i = 0; i < set.length; i++) overlap += centre[set[i]];
      return Math.max(0, set.length - 2 * overlap + norm);
    });
  };
  const assign = (distances: readonly Float64Array[]): Int32Array =>
    Int32Array.from(sets, (_, i) =>
      distances.reduce((best, from, label) => (from[i] < distances[best][i] ? label : best), 0),
    );
  const gapsOf = (distances: readonly Float64Array[]): number[] =>
    Array.from(assign(distances), (label, i) => distances[label][i]);

  const runs = Array.from({ length: STARTS }, () => {
    let distances = [distancesFrom([generator.integer(sets.length)])];
    while (distances.length < count)
      distances.push(distancesFrom([drawByWeight(gapsOf(distances), generator)]));
    let labels = assign(distances);
    for (let round = 0, moved = true; moved && round < MOST_ROUNDS; round++) {
      const before = labels;
      distances = distances.map((old, label) => {
        const members = [...before.keys()].filter((i) => before[i] === label);
        return members.length > 0 ? distancesFrom(members) : old;
      });
      labels = assign(distances);
      moved = labels.some((label, i) => label !== before[i]);
    }
    return { labels, distances, inertia: gapsOf(distances).reduce((a, b) => a + b) };
  });
  return runs.reduce((best, run) => (run.inertia < best.inertia ? run : best));
}

function drawByWeight(weights: readonly number[], generator: Generator): number {
  let left = generator.uniform(
    0,
    weights.reduce((a, b) => a + b),
  );
  for (const [position, weight] of weights.entries()) {
    left -= weight;
    if (left < 0) return position;
  }
  return 0;
}
