/** Loads what `--plugin` names. */
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type HasDefinition, isPlugin, UsageError } from "@quantab/core";
import { resolve as resolveModule } from "import-meta-resolve";
import { printWarnings } from "./print.js";

/** Every plugin that the modules export, alone or in an array. A module is a file, a package's folder or its name. */
export async function loadPlugins(modules: readonly string[] = []): Promise<HasDefinition[]> {
  const plugins: HasDefinition[] = [];
  for (const name of modules) {
    let exported: object;
    try {
      exported = await import(await locate(name));
    } catch (cause) {
      const message = `Cannot load the plugin module ${JSON.stringify(name)}. ${(cause as Error).message}${adviceFor(cause as Error)}`;
      throw new UsageError(message, { code: "bad_plugin", module: name }, { cause });
    }
    const found = Object.values(exported).flat().filter(isPlugin);
    if (found.length === 0) {
      throw new UsageError(
        `${JSON.stringify(name)} exports no plugin. Export what defineObjective, defineBackbone, ` +
          "defineOptimizer, defineEstimator or defineLoader returns.",
        { code: "bad_plugin", module: name },
      );
    }
    plugins.push(...found);
  }
  if (plugins.length > 0) await warnOfTwins(plugins);
  return plugins;
}

function adviceFor({ message }: Error): string {
  if (message.startsWith("Cannot find package '@quantab/"))
    return '. If Quantab was installed from git, import "quantab/core" for "@quantab/core", and so on.';
  return /^Unknown file extension "\.[cm]?ts"/.test(message) ? ". Compile it to JavaScript first." : "";
}

/** Models and studies know a plugin by its name alone, so one that takes another's would pass for it. */
async function warnOfTwins(plugins: readonly HasDefinition[]): Promise<void> {
  const { withBuiltIns } = await import("../registry.js");
  const all = [...new Set(withBuiltIns(plugins).map(({ definition }) => definition))];
  const twins = all.filter((own, i) =>
    all.slice(0, i).some(({ kind, name }) => kind === own.kind && name === own.name),
  );
  printWarnings(
    twins.map(({ kind, name }) => ({
      code: "hidden_plugin",
      message: `A --plugin module's ${kind} "${name}" hides another of that name. Rename it, or its models and results will pass for the other's.`,
    })),
  );
}

/** Packages are looked up from the working folder, not from where Quantab is installed. */
export async function locate(name: string): Promise<string> {
  const manifest = resolve(name, "package.json");
  if (existsSync(manifest)) {
    const { name: own, exports, main = "index.js" } = JSON.parse(await readFile(manifest, "utf8"));
    return resolveModule(exports ? own : `./${main}`, pathToFileURL(manifest).href);
  }
  if (existsSync(name)) return pathToFileURL(name).href;
  if (/^[./]|\.[cm]?[jt]s$/.test(name)) throw new Error("There is no such file.");
  return resolveModule(name, pathToFileURL(resolve("package.json")).href);
}
