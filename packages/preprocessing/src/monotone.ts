/** The columns in which a prediction may move only one way. */
import { type Column, listNames, type Table, UsageError, type Warning } from "@quantab/core";
import type { InferredSchema } from "./infer-schema.js";
import { findColumn } from "./names.js";
import type { Monotone, Schema } from "./schema.js";
import type { TargetRules } from "./target.js";

/** Writes the user's two lists into the schema, or refuses them. */
export function withMonotone(
  inferred: InferredSchema,
  table: Table,
  lists: { readonly [Way in Monotone]?: readonly string[] },
  { target, classes }: TargetRules,
): InferredSchema {
  const { schema, dropped } = inferred;
  const ways = new Map<string, Monotone>();
  const warnings: Warning[] = [];
  for (const way of ["increasing", "decreasing"] as const) {
    for (const given of lists[way] ?? []) {
      const { name } = findColumn(table, given, way);
      const refusal = (why: string): UsageError =>
        new UsageError(`Column ${JSON.stringify(name)} cannot be ${way}, since ${why}`, {
          code: "bad_option",
          option: way,
          column: name,
        });
      const kind = schema.columns.find((column) => column.name === name)?.kind;
      const reason = dropped.find((column) => column.name === name)?.reason;
      if ((ways.get(name) ?? way) !== way)
        throw refusal("it is also named as increasing. Keep one of the two.");
      if (classes && classes.length > 2)
        throw refusal(
          `${JSON.stringify(target)} has ${classes.length} classes. It needs a number or two classes.`,
        );
      if (kind === "category" || kind === "text")
        throw refusal(
          `it is ${kind === "text" ? "text" : "a category"}, which has no order. Write it as numbers.`,
        );
      if (!kind && !reason)
        throw refusal("it is no feature, but the target, the weight, the group or ignored.");
      if (reason) {
        const message = `Column ${JSON.stringify(name)} is dropped, because ${reason}. So it is not ${way}, but has no effect.`;
        warnings.push({ code: "monotone_dropped", message, column: name, details: { columns: [name] } });
      }
      ways.set(name, way);
    }
  }
  const columns = schema.columns.map((column) =>
    ways.has(column.name) ? { ...column, monotone: ways.get(column.name) } : column,
  );
  return { dropped, schema: { ...schema, columns }, warnings: [...inferred.warnings, ...warnings] };
}

/** 1 if a prediction may only rise with the column, −1 if it may only fall, and otherwise 0. */
export function directionOf(column: Column): number {
  return (column.kind !== "text" && column.direction) || 0;
}

/** A sentence for each direction that some column has. */
export function describeMonotone({
  schema,
  classes,
}: {
  schema: Schema;
  classes?: readonly string[];
}): string[] {
  const what = classes ? `The probability of ${JSON.stringify(classes.at(-1))}` : "The prediction";
  const verbs = { increasing: ["falls", "rises"], decreasing: ["rises", "falls"] };
  return Object.entries(verbs).flatMap(([way, [verb, opposite]]) => {
    const names = schema.columns
      .filter((column) => "monotone" in column && column.monotone === way)
      .map(({ name }) => name);
    // The user may have had the other class in mind.
    const other = classes ? `, so that of ${JSON.stringify(classes[0])} never ${opposite}` : "";
    return names.length > 0 ? `${what} never ${verb} with ${listNames(names, Infinity)}${other}.` : [];
  });
}
