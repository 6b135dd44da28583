/** A model's row and labels as TypeScript. The user's text appears in string literals, and nowhere else. */
import type { Model } from "@quantab/model";
import { readModel } from "@quantab/model/internal";
import type { ColumnSchema } from "@quantab/preprocessing";
import { readBytes } from "../files.js";
import { print } from "./print.js";

/** A category with more levels is declared as any text. */
const MOST_LEVELS = 50;

/** It opens no member, so it needs none of the model's plugins or checkpoints. */
export async function runTypes(path: string): Promise<void> {
  print(...declare(readModel(await readBytes(path, "model"))));
}

export function declare({ target, classes, schema }: Pick<Model, "target" | "classes" | "schema">): string[] {
  const truth = classes
    ? ["Label", ...unquoted(classes)]
    : schema.target
      ? cellsOf(schema.target)
      : ["number"];
  return [
    "// Written by `quantab types`. Write it again after each fit.",
    "",
    "/** What the model reads. `null` is a gap. Only scoring needs the last field, the target. */",
    "export interface Row {",
    ...schema.columns.map((column) => `  ${literal(column.name)}: ${cellsOf(column).join(" | ")} | null;`),
    `  ${literal(target)}?: ${truth.join(" | ")} | null;`,
    "}",
    ...(classes ? ["", `export type Label = ${classes.map(literal).join(" | ")};`] : []),
  ];
}

function cellsOf(column: ColumnSchema): string[] {
  if (column.kind === "text") return ["string"];
  if (column.kind === "date") return ["Date", "string"];
  if (column.kind === "number")
    return column.unit || column.clock || column.mark === "," ? ["number", "string"] : ["number"];
  const { levels } = column;
  // An unseen label is allowed. `string & {}` says so, and an editor still offers the known ones.
  const texts = levels.length > MOST_LEVELS ? ["string"] : [...levels.map(literal), "(string & {})"];
  return [...texts, ...unquoted(levels)];
}

/** The types that a program may hold such labels in, beside text. */
function unquoted(labels: readonly string[]): string[] {
  return [
    ...(labels.some((label) => Number.isFinite(Number(label))) ? ["number"] : []),
    ...(labels.some((label) => /^(true|false)$/i.test(label)) ? ["boolean"] : []),
  ];
}

/** Beyond JSON's escapes, those of what an editor or a terminal would hide or act on. */
function literal(text: string): string {
  return JSON.stringify(text).replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`,
  );
}
