/** Tables of fields, for the types that TypeDoc would print raw. */
import { pathToFileURL } from "node:url";
import { describeOption, type Option, type Options, type PluginDefinition } from "@quantab/core";
import { describeSearch } from "@quantab/core/internal";
import { Comment, type DeclarationReflection, ReflectionKind, type SomeType, UnknownType } from "typedoc";
import ts from "typescript";

/** Adds a table to the comment of a plugin, a declaration of options or a union of objects, and shortens its type. */
export async function tabulateFields(reflection: DeclarationReflection, node: ts.Node): Promise<void> {
  const found = (await ofDeclaredOptions(reflection, node)) ?? ofVariants(reflection.type);
  if (!found) return;
  reflection.comment ??= new Comment();
  reflection.comment.summary.push({ kind: "text", text: `\n\n${found.tables}` });
  reflection.type = new UnknownType(found.type);
}

interface Found {
  readonly tables: string;
  readonly type: string;
}

/** Options are declared as data, so their meaning is known only once their module has run. */
async function ofDeclaredOptions(
  reflection: DeclarationReflection,
  node: ts.Node,
): Promise<Found | undefined> {
  const name = reflection.kindOf(ReflectionKind.Variable)
    ? ts.getNameOfDeclaration(node as ts.Declaration)?.getText()
    : /= (?:ValuesOf<)?typeof (\w+)>?;$/.exec(node.getText())?.[1];
  if (!name) return undefined;
  const value = (await import(pathToFileURL(node.getSourceFile().fileName).href))[name];
  const plugin: PluginDefinition | undefined = value?.definition;
  const options: Options = plugin?.options ?? value ?? {};
  const declared = Object.values(options).map((option) => option?.description && "default" in option);
  if (!plugin && !(declared.length > 0 && declared.every(Boolean))) return undefined;
  const rows = optionRows(options);
  return {
    tables: rows.length > 0 ? table(["Option", "Default", "Meaning"], rows) : "It has no options.",
    type: plugin ? "PluginFactory" : node.getText().includes("ValuesOf<") ? "object" : "Options",
  };
}

function optionRows(options: Options, prefix = ""): string[][] {
  return Object.entries(options).flatMap(([name, option]: [string, Option]) => [
    [
      `\`${prefix}${name}\``,
      `\`${JSON.stringify(option.default)}\``,
      `${option.description} Takes ${describeOption(option)}.${option.search ? ` Tuned ${describeSearch(option.search)}.` : ""}`,
    ],
    ...(option.type === "list" ? optionRows(option.of, `${prefix}${name}[].`) : []),
  ]);
}

/** A table for each form of a type such as `(A | B) & C`. */
function ofVariants(type?: SomeType): Found | undefined {
  if (type?.type !== "intersection" || !type.types.some((part) => part.type === "union")) return undefined;
  const variants = variantsOf(type);
  const tags = variants.map(([{ name, type }]) => `${name}: ${type}`);
  const tables = variants.map(
    ([, ...fields], i) => `With \`${tags[i]}\`:\n\n${table(["Field", "Type", "Meaning"], fieldRows(fields))}`,
  );
  return { tables: tables.join("\n\n"), type: tags.map((tag) => `{ ${tag}, … }`).join(" | ") };
}

/** The fields of each form, its tag first. */
function variantsOf(type: SomeType): DeclarationReflection[][] {
  if (type.type === "union") return type.types.flatMap(variantsOf);
  if (type.type === "intersection")
    return type.types
      .map(variantsOf)
      .reduce((all, next) => all.flatMap((a) => next.map((b) => [...a, ...b])));
  const owner = type.type === "reference" ? type.reflection : type.type === "reflection" && type.declaration;
  return [(owner as DeclarationReflection | undefined)?.children ?? []];
}

function fieldRows(fields: readonly DeclarationReflection[], prefix = ""): string[][] {
  return fields.flatMap(({ name, flags, type, comment }) => {
    const inner = type?.type === "reflection" ? (type.declaration.children ?? []) : [];
    const row = [
      `\`${prefix}${name}${flags.isOptional ? "?" : ""}\``,
      `\`${inner.length > 0 ? "object" : type}\``,
      Comment.combineDisplayParts(comment?.summary),
    ];
    return [row, ...fieldRows(inner, `${prefix}${name}.`)];
  });
}

function table(heads: readonly string[], rows: readonly (readonly string[])[]): string {
  return [heads, heads.map(() => "---"), ...rows]
    .map((row) => `| ${row.map((cell) => cell.replaceAll("|", "\\|").replaceAll("\n", " ")).join(" | ")} |`)
    .join("\n");
}
