/**
 * Fails if a package imports from its own row of the architecture or a later one, or from one it does not declare,
 * or if its files import each other in a cycle. Imports of types and dynamic imports count too.
 */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

const ROWS = [
  ["tensor"],
  ["engine-native", "engine-tfjs"],
  ["engine-wasm"],
  ["core"],
  ["objectives", "adaqr", "backbones", "optimizers"],
  ["datasets", "preprocessing", "ensembles"],
  ["evaluation", "trees", "linear", "embeddings"],
  ["training", "model"],
  ["portfolio", "foundation", "onnx"],
  ["test-time"],
  ["study", "report", "plugin-kit"],
  ["quantab"],
];
/** The built-in plugins use no door that an outside plugin lacks. */
const PLUGINS = ROWS.find((row) => row.includes("objectives")) ?? [];

const rowOf = (name: string): number => ROWS.findIndex((row) => row.includes(name));

function faultOf(
  from: string,
  file: string,
  specifier: string,
  declared: readonly string[],
): string | undefined {
  if (specifier.startsWith(".")) {
    return join(file, "..", specifier).startsWith(join("packages", from, "/"))
      ? undefined
      : "leaves its package";
  }
  const [, name] = /^(?:@quantab\/|(?=quantab(?:\/|$)))([\w-]+)/.exec(specifier) ?? [];
  if (!name) return undefined;
  if (rowOf(name) < 0 || rowOf(name) >= rowOf(from)) return "is not in an earlier row";
  if (!declared.includes(`@quantab/${name}`)) return "is not among the package's dependencies";
  return PLUGINS.includes(from) && specifier.endsWith("/internal") ? "is closed to plugins" : undefined;
}

/** One cycle for each import that leads back up a depth-first search. `imports` gives each file's specifiers. */
function cyclesOf(imports: ReadonlyMap<string, readonly string[]>): string[][] {
  const seen = new Set<string>();
  const visit = (file: string, path: readonly string[]): string[][] => {
    if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file]];
    if (seen.has(file)) return [];
    seen.add(file);
    return [...new Set(imports.get(file))]
      .filter((specifier) => specifier.startsWith("."))
      .flatMap((specifier) => visit(join(file, "..", specifier.replace(/\.js$/, ".ts")), [...path, file]));
  };
  return [...imports.keys()].flatMap((file) => visit(file, []));
}

const faults = readdirSync("packages").flatMap((from) => {
  const manifest = join("packages", from, "package.json");
  if (!existsSync(manifest)) return [];
  if (rowOf(from) < 0) return [`${from} has no row in ${import.meta.filename}`];
  const declared = Object.keys(JSON.parse(readFileSync(manifest, "utf8")).dependencies ?? {});
  const imports = new Map(
    readdirSync(join("packages", from, "src"), { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(".ts") && !/\.test\.ts$|fixtures/.test(path))
      .map((path) => join("packages", from, "src", path))
      .map((file) => [
        file,
        ts.preProcessFile(readFileSync(file, "utf8")).importedFiles.map(({ fileName }) => fileName),
      ]),
  );
  const misplaced = [...imports].flatMap(([file, specifiers]) =>
    specifiers.flatMap((specifier) => {
      const fault = faultOf(from, file, specifier, declared);
      return fault ? `${file}: "${specifier}" ${fault}` : [];
    }),
  );
  return [...misplaced, ...cyclesOf(imports).map((cycle) => `A cycle: ${cycle.join(" → ")}`)];
});
console.log(faults.length > 0 ? faults.join("\n") : "Imports follow the package order, without a cycle.");
process.exitCode = faults.length > 0 ? 1 : 0;
