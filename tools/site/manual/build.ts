/**
 * Builds the site: the manual, the reference for every package, and the playground. A dead link or a warning
 * from TypeDoc fails it. `--base` is the path under which it will be served.
 *
 *     pnpm site [FOLDER] [--base /quantab/]
 */
import { rmSync, writeFileSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { parseArgs } from "node:util";
import { build } from "vitepress";
import { buildPlayground } from "../bundle.js";
import { findDeadLinks } from "../links.js";
import { copyManual } from "../pages.js";
import { writeReference } from "./reference.js";

const { values, positionals } = parseArgs({ options: { base: { type: "string" } }, allowPositionals: true });
const outDir = resolve(positionals[0] ?? "build/site");
const base = posix.join("/", values.base ?? "", "/");
const source = join(import.meta.dirname, "build");

rmSync(source, { recursive: true, force: true });
const sidebar = { "/": copyManual(source), "/reference/": await writeReference(join(source, "reference")) };
writeFileSync(join(source, "sidebar.json"), JSON.stringify(sidebar));
await build(import.meta.dirname, { base, outDir });
await buildPlayground(join(outDir, "playground"));

const dead = findDeadLinks(outDir, base);
if (dead.length > 0) throw new Error(["These links lead nowhere:", ...dead].join("\n  "));
console.log(`The site is in ${outDir}.${base === "/" ? " See it with: pnpm site:serve" : ""}`);
