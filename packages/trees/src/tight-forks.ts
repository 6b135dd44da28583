/**
 * A forest's forks as small numbers, which a model file packs. The trees of a forest use few distinct rules, and a
 * symmetric tree parts one leaf after the next by the same one, so most of these numbers are 0 or 1.
 */
import { damagedTrees, placeOf } from "./forest.js";

export interface TightForks {
  /** For each fork: twice the leaves that it skips since the last fork's, and 1 more if gaps go left. */
  readonly skips: Int32Array;
  /** For each fork, its rule's position less that of the last fork's. */
  readonly moves: Int32Array;
  /** For each distinct rule, its column. */
  readonly columns: Int32Array;
  /** And its threshold's bits, or its codes'. */
  readonly rules: Int32Array;
}

export function tightenForks(forks: Int32Array): TightForks {
  const [skips, moves] = [new Int32Array(forks.length / 2), new Int32Array(forks.length / 2)];
  const positions = new Map<number, number>();
  const [columns, rules]: number[][] = [[], []];
  for (let fork = 0, leaf = 0, position = 0; fork < skips.length; fork++) {
    const [place, rule] = [forks[2 * fork], forks[2 * fork + 1]];
    const key = (place >>> 13) * 2 ** 32 + (rule >>> 0);
    if (!positions.has(key)) {
      positions.set(key, rules.push(rule) - 1);
      columns.push(place >>> 13);
    }
    skips[fork] = 2 * ((place & 4095) - leaf - 1) + ((place >> 12) & 1);
    moves[fork] = (positions.get(key) as number) - position;
    leaf = place & 4095;
    position += moves[fork];
  }
  return { skips, moves, columns: Int32Array.from(columns), rules: Int32Array.from(rules) };
}

export function loosenForks({ skips, moves, columns, rules }: TightForks): Int32Array {
  const forks = new Int32Array(2 * skips.length);
  for (let fork = 0, leaf = 0, position = 0; fork < skips.length; fork++) {
    leaf += (skips[fork] >> 1) + 1;
    position += moves[fork];
    if (rules[position] === undefined || columns[position] === undefined) throw damagedTrees();
    forks[2 * fork] = placeOf(leaf, skips[fork] & 1, columns[position]);
    forks[2 * fork + 1] = rules[position];
  }
  return forks;
}
