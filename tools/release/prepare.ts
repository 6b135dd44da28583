/**
 * Makes the repository's root a package of its own, for `npm install git+…`. npm clones the repository,
 * installs the root's dependencies and runs this; it knows nothing of the pnpm workspace.
 *
 * Each package is built and copied whole into dist/node_modules, where they find each other as they would
 * after any install. One-line modules in dist/entry offer `@quantab/model` as `quantab/model`, and so on.
 */
import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { listEntryPoints, listPackages, ROOT } from "./workspace.js";

const DIST = join(ROOT, "dist");
const EXECUTABLE = join(DIST, "bin.js");

function write(file: string, text: string, mode?: number): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${text}\n`, { mode });
}

function assemble(): void {
  for (const { name, folder, files } of listPackages()) {
    execSync("npm run --silent build", { cwd: folder, stdio: "inherit" });
    // Later packages need this one's declarations to write their own.
    const link = join(ROOT, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(folder, link, "junction");

    const filter = (path: string): boolean => !/(\.test\.ts|[\\/]fixtures)$/.test(path);
    for (const entry of ["package.json", ...files].filter((file) => existsSync(join(folder, file)))) {
      cpSync(join(folder, entry), join(DIST, "node_modules", name, entry), { recursive: true, filter });
    }
  }
  for (const { specifier, owner, built } of listEntryPoints()) {
    const subpath = specifier.replace(/^@?quantab\/?/, "") || "index";
    // Not dist/index.js: TypeScript takes two files with one path, package name and version for the same file.
    const file = posix.join("entry", subpath);
    const target = posix.relative(posix.dirname(file), posix.join("node_modules", owner.name, built));
    for (const ending of [".js", ".d.ts"]) write(join(DIST, file + ending), `export * from "${target}";`);
  }
  write(EXECUTABLE, '#!/usr/bin/env node\nimport "./node_modules/quantab/bin/quantab.js";', 0o755);
}

// pnpm runs this too, in a checkout, where there is nothing to do. npm runs it twice.
if (!existsSync(join(ROOT, "node_modules/.pnpm")) && !existsSync(EXECUTABLE)) assemble();
