/** From each query's neighbours to groups of queries that share a context. */
import { type Generator, UsageError } from "@quantab/core";
import { byClass } from "../rows.js";
import type { Neighbours } from "./attention.js";
import { clusterSets } from "./clusters.js";

export interface Group {
  readonly queries: readonly number[];
  /** Its context's rows, the most wanted first. */
  readonly rows: readonly number[];
}

const MOST_GROUPS = 64;
const ROWS_OF_EACH_CLASS = 2;

/** The paper's number of clusters for `queries` rows. */
export function clusterCount(queries: number): number {
  return Math.max(4, Math.min(30, Math.floor(queries / 2000)));
}

/** A group's context is the union of its queries' rows. Past the budget, that is cut short or the group is halved. */
export function groupQueries(
  neighbours: readonly Neighbours[],
  {
    clusters,
    contextRows,
    overflow,
  }: { clusters: number; contextRows: number; overflow: "truncate" | "split" },
  generator: Generator,
): Group[] {
  const clustered = (queries: readonly number[], count: number) =>
    clusterSets(
      queries.map((query) => neighbours[query].rows),
      count,
      generator,
    );

  const gather = (queries: readonly number[]): Group[] => {
    const totals = new Map<number, number>();
    for (const { rows, weights } of queries.map((query) => neighbours[query])) {
      for (const [i, row] of rows.entries()) totals.set(row, (totals.get(row) ?? 0) + weights[i]);
    }
    if (totals.size <= contextRows || overflow === "truncate" || queries.length === 1) {
      const ranked = [...totals].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
      return [{ queries, rows: ranked.slice(0, contextRows).map(([row]) => row) }];
    }
    const [first, second] = clustered(queries, 2).distances;
    const order = [...queries.keys()]
      .sort((a, b) => first[a] - second[a] - (first[b] - second[b]))
      .map((i) => queries[i]);
    return [order.slice(0, order.length >> 1), order.slice(order.length >> 1)].flatMap(gather);
  };

  const all = [...neighbours.keys()];
  const { labels } = clustered(all, Math.min(all.length, clusters || clusterCount(all.length)));
  const groups = [...new Set(labels)].flatMap((label) =>
    gather(all.filter((query) => labels[query] === label)),
  );
  if (groups.length <= MOST_GROUPS) return groups;
  throw new UsageError(
    `These ${all.length} rows need ${groups.length} contexts of ${contextRows} rows, and the limit is ${MOST_GROUPS}. ` +
      'Predict fewer rows at a time, or fit with a larger "contextRows" or with "overflow" set to truncate.',
    { code: "too_many_contexts" },
  );
}

/** The control: the same groups and sizes, with rows drawn at random. */
export function matchedRandom(groups: readonly Group[], sourceRows: number, generator: Generator): Group[] {
  return groups.map(({ queries, rows }) => ({
    queries,
    rows: [...generator.permutation(sourceRows).subarray(0, rows.length)],
  }));
}

/** Our own addition: a class that a context lacks would get no probability, so each gets two rows of its own. */
export function withEveryClass(
  groups: readonly Group[],
  targets: Float64Array,
  budget: number,
  generator: Generator,
): Group[] {
  const spares = [...byClass(generator.permutation(targets.length), targets)];
  return groups.map(({ queries, rows }) => {
    const own = byClass(rows, targets);
    const kept = spares.flatMap(([label, others]) =>
      [...new Set([own.get(label) ?? [], others].flatMap((part) => part.slice(0, ROWS_OF_EACH_CLASS)))].slice(
        0,
        ROWS_OF_EACH_CLASS,
      ),
    );
    return {
      queries,
      rows: kept.length > budget / 2 ? rows : [...new Set([...kept, ...rows])].slice(0, budget),
    };
  });
}
