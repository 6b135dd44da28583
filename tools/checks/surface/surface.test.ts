import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { afterAll, expect, test } from "vitest";
import { compareCommands, readCommands } from "./commands.js";
import { compareExports } from "./compare.js";
import { readExports } from "./exports.js";

const RELEASED = `
  export interface Options { target: string; seed?: number; preset?: "fast" | "best"; onStep?(step: { done: number }): void }
  export type Column = { kind: "number"; values: number[] } | { kind: "text"; levels: string[] };
  export interface Model { rmse: number; note?: string; columns: Column[]; predict(rows: string | number[]): number[] }
  export interface Loss { loss(model: Model): number; name?: string }
  export declare function fit(data: string, options: Options): Promise<Model>;
  export declare function define(loss: Loss): void;
  export declare function save(model: Model): void;
  export class Fault { constructor(public code: string) {} }
`;
/** What is replaced, by what, and the fault that this is, if any. */
const CHANGES = {
  "a removed name": ["export declare function save", "declare function save", "lib save: is gone"],
  "a removed type": ["export interface Loss", "interface Loss", "lib Loss: is gone"],
  "a class left as a type": [
    "export class Fault",
    "export type { Fault }; class Fault",
    "lib Fault: is gone",
  ],
  "a narrowed parameter": ["data: string", 'data: "a.csv"', "lib fit(argument 1): no longer takes string"],
  "a method's narrowed parameter": [
    "string | number[]",
    "number[]",
    "predict(argument 1): no longer takes string",
  ],
  "a new required parameter": [
    "(model: Model): void",
    "(model: Model, path: string): void",
    "lib save(argument 2): is new, and required",
  ],
  "a lost result field": ["rmse: number;", "", "lib fit()[].rmse: is gone"],
  "a lost optional result field": ["note?: string;", "", "lib fit()[].note: is gone"],
  "a result that may be absent": ["rmse:", "rmse?:", ".rmse: gave number, and now undefined"],
  "a variant's lost field": ["; levels: string[]", "", ".columns[].levels: is gone"],
  "a newly required option": ["seed?:", "seed:", "lib fit(argument 2).seed: is now required"],
  "a new required option": ["seed?:", "folds: number; seed?:", ".folds: is new, and required"],
  "a removed option": ["seed?: number;", "", "lib fit(argument 2).seed: is gone"],
  "a removed choice": [' | "best"', "", '.preset: no longer takes "best"'],
  "a callback that is told less": [
    "{ done: number }",
    "{ left: number }",
    ".onStep(argument 1).done: is gone",
  ],
  "a contract's new required member": [
    "name?:",
    "mean(): number; name?:",
    "lib define(argument 1).mean: is new, and required",
  ],
  "a new export": ["export class", "export const more = 1; export class"],
  "a move by re-export": ["export declare function save", "export { store as save }; declare function store"],
  "a widened parameter": ["data: string", "data: string | number[]"],
  "a new optional parameter": ["(model: Model): void", "(model: Model, path?: string): void"],
  "a new option and a new choice": ['"best";', '"best" | "paper"; folds?: number;'],
  "an option made optional": ["target:", "target?:"],
  "a result's new member": ["rmse:", "labels(): string[]; rmse:"],
  "a result's new variant": ["Column =", 'Column = { kind: "date" } |'],
  "a contract's new optional member": ["name?:", "mean?(): number; name?:"],
  "a callback that is told more": ["{ done: number }", "{ done: number; left: number }, id: number"],
};

// One compilation serves every case.
const folder = mkdtempSync(join(tmpdir(), "quantab-"));
afterAll(() => rmSync(folder, { recursive: true }));
const sources = [RELEASED, ...Object.values(CHANGES).map(([from, to]) => RELEASED.replace(from, to))];
const paths = sources.map((_, i) => join(folder, `${i}.ts`));
for (const [i, path] of paths.entries()) writeFileSync(path, sources[i]);
const all = readExports({ ...paths }, { strict: true, lib: ["lib.es5.d.ts"], types: [] });
const only = (entries, i) =>
  Object.fromEntries(
    Object.entries(entries).flatMap(([key, shape]) =>
      key.startsWith(`${i} `) ? [[key.replace(/\d+/, "lib"), shape]] : [],
    ),
  );
const version = (i) => ({ ...all, values: only(all.values, i), types: only(all.types, i) });

for (const [i, [change, [from, , fault]]] of Object.entries(CHANGES).entries()) {
  test(`${change} ${fault ? "fails" : "passes"}`, () => {
    expect(RELEASED).toContain(from);
    const faults = compareExports(version(0), version(i + 1), ["Model"]);
    expect(faults).toEqual(fault ? expect.arrayContaining([expect.stringContaining(fault)]) : []);
  });
}

function commands(change = (fit) => fit.option("--seed <n>")) {
  const program = new Command("q");
  change(program.command("fit").argument("<data>").requiredOption("--out <file>"), program);
  return readCommands(program);
}

test.each([
  ["a removed flag", () => {}, ["q fit --seed: is gone"]],
  ["a newly required flag", (fit) => fit.requiredOption("--seed <n>"), ["q fit --seed: is now required"]],
  [
    "a flag that loses its value",
    (fit) => fit.option("--seed"),
    ["q fit --seed: takes its value in another way"],
  ],
  [
    "fewer choices",
    (fit) => fit.addOption(new Option("--seed <n>").choices(["1"])),
    ["q fit --seed: has fewer choices"],
  ],
  [
    "a new required argument",
    (fit) => fit.option("--seed <n>").argument("<more>"),
    ["q fit argument 2: is now required"],
  ],
  ["a renamed command", (fit) => fit.name("train"), expect.arrayContaining(["q fit: is gone"])],
  ["a new flag", (fit) => fit.option("--seed <n>").option("--keep <a>"), []],
  ["a new command", (fit, program) => fit.option("--seed <n>") && program.command("drift <model>"), []],
])("on the command line, %s is judged rightly", (_, change, faults) => {
  expect(compareCommands(commands(), commands(change))).toEqual(faults);
});
