import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadModel } from "@quantab/model";
import ts from "typescript";
import { expect, test } from "vitest";
import { BUILT_IN } from "../fit/typed.js";
import { quantab } from "../fixtures/command.js";
import { declare } from "./types.js";

const stored = (name) => join(import.meta.dirname, `../fixtures/released/${name}.quantab`);

/** The fields and labels, as TypeScript itself reads them. */
function parse(text) {
  const file = ts.createSourceFile("model.d.ts", text, ts.ScriptTarget.Latest);
  expect(file.parseDiagnostics).toEqual([]);
  const [row, label, ...others] = file.statements;
  expect(others).toEqual([]);
  return {
    fields: row.members.map(({ name }) => name.text),
    labels: label?.type.types.map(({ literal }) => literal.text),
  };
}

test.each(["0.1.0/untidy", "format-2/classes", "format-2/text"])(
  "declares the row and labels of %s",
  async (name) => {
    const { schema, target, classes } = loadModel(readFileSync(stored(name)));
    const { status, stdout } = await quantab("types", stored(name));
    expect(status).toBe(0);
    expect(parse(stdout)).toEqual({
      fields: [...schema.columns.map(({ name }) => name), target],
      labels: classes,
    });
  },
);

test("gives each kind of column the types that a program may hold it in", () => {
  const columns = [
    { name: "size", kind: "number" },
    { name: "fee", kind: "number", unit: "$" },
    { name: "sold", kind: "date" },
    { name: "zone", kind: "category", levels: ["1", "b"] },
    { name: "lift", kind: "category", levels: ["false", "true"] },
    { name: "street", kind: "category", levels: Array.from({ length: 51 }, (_, i) => `s${i}`) },
    { name: "notes", kind: "text" },
  ];
  expect(declare({ target: "price", schema: { columns } }).slice(4)).toEqual([
    '  "size": number | null;',
    '  "fee": number | string | null;',
    '  "sold": Date | string | null;',
    '  "zone": "1" | "b" | (string & {}) | number | null;',
    '  "lift": "false" | "true" | (string & {}) | boolean | null;',
    '  "street": string | null;',
    '  "notes": string | null;',
    '  "price"?: number | null;',
    "}",
  ]);
});

test("names and labels stay text, whatever they hold", () => {
  const texts = ['a"; } let b; //', "*/ c", "d\\", "e\nf", "g\u2028h", "\u202ei\u009b", "__proto__", "größe"];
  const columns = texts.map((name) => ({ name, kind: "category", levels: texts }));
  const text = declare({ target: "`y`", classes: texts, schema: { columns } }).join("\n");
  expect(parse(text)).toEqual({ fields: [...texts, "`y`"], labels: texts });
  expect(text).toMatch(/^[ -~\nöß]*$/);
});

test("needs no checkpoint, and refuses a file that is no model", async () => {
  expect((await quantab("types", stored("0.1.0/tabicl-classifier"))).stdout).toContain("export type Label");
  expect(await quantab("types", import.meta.filename)).toMatchObject({ status: 2, stdout: "" });
});

test("the compiler knows every built-in plugin, and no other", async () => {
  const listed = JSON.parse((await quantab("list", "--json")).stdout);
  for (const [kind, names] of Object.entries(BUILT_IN))
    expect(names.toSorted(), "Bring BUILT_IN in fit/typed.ts up to date").toEqual(
      listed[`${kind}s`].toSorted(),
    );
});
