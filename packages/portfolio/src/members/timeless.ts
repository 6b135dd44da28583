/**
 * A member that is not told how late a row is. In under a year of rows a season looks like a trend, and no split in time
 * can tell them apart. Such a member must put the level down to the other columns, which may know when it comes back.
 */
import type { Column, Labelled } from "@quantab/core";
import type { Learnt, Member } from "../member.js";

/** The members share these rows, and so their encoders. */
const hidden = new WeakMap<Labelled, Labelled>();

export function timeless(member: Member, clocks: readonly number[]): Member {
  const hide = (rows: Labelled): Labelled => {
    const columns = rows.table.columns.map((column, i) => (clocks.includes(i) ? stopped(column) : column));
    const own = hidden.get(rows) ?? { ...rows, table: { ...rows.table, columns } };
    hidden.set(rows, own);
    return own;
  };
  return {
    ...member,
    async learn(fold, context) {
      const offers = await member.learn({ ...fold, train: hide(fold.train) }, context);
      return offers.map(
        ({ parts, refit, ...rest }): Learnt => ({
          ...rest,
          parts: parts.map((part) => ({ ...part, label: `${part.label}, without the time` })),
          refit: refit && ((rows, own) => refit(hide(rows), own)),
        }),
      );
    },
  };
}

/** No encoder makes an input of a constant. */
function stopped(column: Column): Column {
  if (column.kind === "date") return { ...column, cyclesOnly: true };
  return column.kind === "number" ? { ...column, values: new Float64Array(column.values.length) } : column;
}
