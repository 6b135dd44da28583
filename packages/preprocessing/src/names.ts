/** Finds columns by name. */
import { type Column, DataError, listNames, type Table, UsageError } from "@quantab/core";
import { nameKey } from "@quantab/core/rows";

/**
 * The column of that name or, failing that, the one that differs from it only in case, padding and the way its
 * words are joined. `role` says in the error what the column was wanted for, such as "target".
 */
export function findColumn(table: Table, name: string, role: string): Column {
  const exact = table.columns.filter((entry) => entry.name === name);
  const [column] = exact.length === 1 ? exact : matchColumns(table, [name]);
  if (column) return column;
  const choices = table.columns.map((entry) => entry.name);
  const advice = choices.length > 0 ? `Choose from ${listNames(choices)}.` : "The table has no columns.";
  throw new UsageError(`There is no ${role} column ${JSON.stringify(name)}. ${advice}`, {
    code: "unknown_column",
    column: name,
    choices,
  });
}

/** For each name, its column if there is one. A column that one name matches exactly serves no other. */
export function matchColumns(table: Table, names: readonly string[]): (Column | undefined)[] {
  const byName = new Map<string, Column>();
  for (const column of table.columns) {
    if (byName.has(column.name)) throw ambiguous(column.name, [column, column]);
    byName.set(column.name, column);
  }
  const exact = names.map((name) => byName.get(name));
  if (!exact.includes(undefined)) return exact;

  for (const name of names) byName.delete(name);
  const byKey = new Map<string, Column[]>();
  for (const column of byName.values()) {
    const key = nameKey(column.name);
    byKey.set(key, [...(byKey.get(key) ?? []), column]);
  }
  return names.map((name, position) => {
    if (exact[position]) return exact[position];
    const near = byKey.get(nameKey(name)) ?? [];
    if (near.length > 1) throw ambiguous(name, near);
    byKey.delete(nameKey(name));
    return near[0];
  });
}

/** The first of `others` that may be `name` mistyped, cut short or added to. */
export function nearMiss(name: string, others: readonly string[]): string | undefined {
  const wanted = nameKey(name);
  return others.find((other) => {
    const key = nameKey(other);
    const [shorter, longer] = [Math.min(key.length, wanted.length), Math.max(key.length, wanted.length)];
    let [start, end] = [0, 0];
    while (start < shorter && key[start] === wanted[start]) start++;
    while (start + end < shorter && key.at(-1 - end) === wanted.at(-1 - end)) end++;
    const shared = start + end;
    return (shared === shorter && shorter >= 3) || (longer - shared <= 2 && 2 * shared >= longer);
  });
}

function ambiguous(name: string, columns: readonly Column[]): DataError {
  const choices = columns.map((column) => column.name);
  return new DataError(
    `The name ${JSON.stringify(name)} fits the columns ${listNames(choices)}. Rename one.`,
    {
      code: "ambiguous_column",
      column: name,
      choices,
    },
  );
}
