/** The graph's inputs, and what `conform` makes of them. */
import type { Warning } from "@quantab/core";
import { parseNumber } from "@quantab/core/rows";
import {
  type ColumnSchema,
  conform,
  type DateSchema,
  type NumberSchema,
  type Schema,
} from "@quantab/preprocessing";
import { parseDate, scaleOf } from "@quantab/preprocessing/internal";
import { slotsOf } from "./labels.js";
import type { Port } from "./protobuf.js";
import { checkKeys } from "./refusals.js";
import { concat, Value, where } from "./value.js";

/** A conformed table. */
export interface Cells {
  /** [N, width], doubles. A category has its slots, of which a gap is 0; any other gap is NaN. */
  readonly values: Value;
  readonly width: number;
  /** [N, width] */
  readonly gaps: Value;
  /** [N, 1], which gives a constant its rows. */
  readonly zeros: Value;
}

/** What `conform` does to a column of doubles. */
interface Treatment {
  readonly gapCodes: readonly number[];
  readonly scale: number;
  readonly low: number;
  readonly high: number;
}

const UNTREATED: Treatment = { gapCodes: [], scale: 1, low: -Infinity, high: Infinity };
/** How numbers and dates were written. The graph is given their values. */
const STYLES = ["mark", "unit", "otherUnits", "clock", "first"];

export function readCells(schema: Schema, warnings: Warning[]): { inputs: Port[]; cells: Cells } {
  checkKeys("schema", schema, ["columns", "reading", "gaps", "target"]);
  const { columns } = schema;
  const inputs = columns.map((column): Port => {
    checkKeys("schema", column, ["name", "kind", "levels", "low", "high", "scale", "monotone", ...STYLES]);
    const value = new Value("Input", column.kind === "category" ? "string" : "double", []);
    return { name: column.name, value, width: 1, description: describe(column) };
  });
  const given = concat(
    columns.map((column, i) =>
      column.kind === "category"
        ? slotsOf(inputs[i].value, column, schema, warnings).to("double")
        : inputs[i].value,
    ),
  );

  const treatments = columns.map((column) => ("low" in column ? treatmentOf(column, schema) : UNTREATED));
  const [scale, low, high] = (["scale", "low", "high"] as const).map((key) =>
    treatments.map((own) => own[key]),
  );
  let blanked = given;
  for (let i = 0; treatments.some(({ gapCodes }) => i < gapCodes.length); i++)
    blanked = where(given.equal(treatments.map(({ gapCodes }) => gapCodes[i] ?? NaN)), NaN, blanked);
  const values = blanked.div(scale).clamp(low, high);
  const noLevel = values.equal(columns.map(({ kind }) => (kind === "category" ? 0 : NaN)));
  const gaps = values.isNaN().apply("Or", [noLevel]);
  const zeros = gaps.gather([0], 1).to("double").mul(0);
  return { inputs, cells: { values, width: columns.length, gaps, zeros } };
}

function describe(column: ColumnSchema): string {
  if (column.kind === "date") return "Milliseconds since 1970, UTC. NaN is a gap.";
  if (column.kind !== "number") return "A label. The empty string is a gap.";
  const unit = column.clock ? "seconds" : column.unit === "%" ? "shares, so that 12% is 0.12" : column.unit;
  return `A number${unit ? `, in ${unit}` : ""}. NaN is a gap.`;
}

/** Found by trying `conform` on both infinities, and on every value that a stored gap could stand for. */
function treatmentOf(column: NumberSchema | DateSchema, schema: Schema): Treatment {
  const readings = (schema.gaps ?? []).flatMap((gap) =>
    Object.values({ ...parseNumber(gap), ...parseDate(gap) }),
  );
  const codes = [...new Set(readings)].filter(
    (code) => typeof code === "number" && !Number.isNaN(code),
  ) as number[];
  const tried = Float64Array.of(-Number.MAX_VALUE, Number.MAX_VALUE, ...codes);
  const table = { rows: tried.length, columns: [{ name: column.name, kind: column.kind, values: tried }] };
  const [found] = conform(table, { ...schema, columns: [column] }).table.columns;
  const [low, high, ...read] = (found as { values: Float64Array }).values;
  return { gapCodes: codes.filter((_, i) => Number.isNaN(read[i])), scale: scaleOf(column), low, high };
}
