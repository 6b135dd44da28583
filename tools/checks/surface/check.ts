/**
 * Fails if something that a release offered has gone or narrowed, or if a public type mentions an internal one.
 *
 *     pnpm tool tools/checks/surface/check.ts                     compares this checkout with each record
 *     pnpm tool tools/checks/surface/check.ts --record CHECKOUT   records a release, from its installed checkout
 */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import ts from "typescript";
import { listEntryPoints, ROOT, readManifest } from "../../release/workspace.js";
import { type Commands, compareCommands, readCommands } from "./commands.js";
import { compareExports } from "./compare.js";
import { type Exports, readExports } from "./exports.js";
import { findInternalMentions } from "./internals.js";

/** Programs get these from Quantab and do not build them, so a new member breaks none. */
const LIBRARY_MADE = [
  ...["Tensor", "RandomTensors", "Generator", "Engine", "PluginDefinition"],
  ...["Model", "FreshModel", "FittedModel", "Summary", "Schema", "Encoder", "Calibration"],
];
const RECORDS = join(import.meta.dirname, "fixtures");

type Surface = Exports & { readonly commands: Commands };

function optionsOf(root: string): ts.CompilerOptions {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  return ts.parseJsonConfigFileContent(config, ts.sys, root).options;
}

async function readSurface(root: string): Promise<Surface> {
  const load = (path: string) => import(pathToFileURL(join(root, path)).href);
  const entries: ReturnType<typeof listEntryPoints> = (
    await load("tools/release/workspace.ts")
  ).listEntryPoints();
  const sources = entries
    .filter(({ specifier }) => !specifier.endsWith("/internal"))
    .map(({ specifier, source }) => [specifier, source]);
  const { createProgram } = await load("packages/quantab/src/cli/program.ts");
  return {
    commands: readCommands(createProgram()),
    ...readExports(Object.fromEntries(sources), optionsOf(root)),
  };
}

/** JSON with a line for each entry, so that it can be searched. */
function format(surface: Surface): string {
  const lines = (entries: object): string =>
    Object.entries(entries)
      .map(([key, value]) => `${JSON.stringify(key)}:${JSON.stringify(value)}`)
      .join(",\n");
  return `{${Object.entries(surface).map(([part, entries]) => `"${part}":{\n${lines(entries)}\n}`)}}\n`;
}

const { record } = parseArgs({ options: { record: { type: "string" } } }).values;
if (record) {
  writeFileSync(
    join(RECORDS, `${readManifest(record).version}.json`),
    format(await readSurface(resolve(record))),
  );
} else {
  const sources = Object.fromEntries(listEntryPoints().map(({ specifier, source }) => [specifier, source]));
  for (const fault of findInternalMentions(sources, optionsOf(ROOT))) {
    console.log(fault);
    process.exitCode = 1;
  }
  const now = await readSurface(ROOT);
  for (const name of readdirSync(RECORDS)) {
    const then: Surface = JSON.parse(readFileSync(join(RECORDS, name), "utf8"));
    const faults = [
      ...compareCommands(then.commands, now.commands),
      ...compareExports(then, now, LIBRARY_MADE),
    ];
    // One change shows along every path that leads to it, and the shortest says most.
    const ending = (fault: string): string => fault.replace(/^.*(?=\.\w+[^.]*: )/, "");
    const shortest = new Map(
      faults.toSorted((a, b) => b.length - a.length).map((fault) => [ending(fault), fault]),
    );
    console.log(
      faults.length > 0
        ? [`These break ${name}:`, ...shortest.values()].join("\n  ")
        : `All of ${name} holds.`,
    );
    if (faults.length > 0) process.exitCode = 1;
  }
}
