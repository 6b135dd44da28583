/** The fields that the root's manifest copies from the packages', so that it can be installed from git. */
import { listPackages, type Manifest } from "./workspace.js";

type Copied = Pick<Manifest, "version" | "dependencies" | "peerDependencies" | "peerDependenciesMeta">;

export function copiedFields(): Copied {
  const packages = listPackages();
  // Of two ranges for one name, the one that starts later comes last, and stays.
  const merge = <Value>(fields: (Readonly<Record<string, Value>> | undefined)[]): Record<string, Value> =>
    Object.fromEntries(
      fields
        .flatMap((field) => Object.entries(field ?? {}))
        .filter(([name]) => !name.startsWith("@quantab/"))
        .sort((a, b) => a.join(" ").localeCompare(b.join(" "), "en", { numeric: true })),
    );
  return {
    version: packages[0].version,
    dependencies: merge(packages.map((entry) => entry.dependencies)),
    peerDependencies: merge(packages.map((entry) => entry.peerDependencies)),
    peerDependenciesMeta: merge(packages.map((entry) => entry.peerDependenciesMeta)),
  };
}
