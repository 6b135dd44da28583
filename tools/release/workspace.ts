/** The published packages, as their manifests describe them. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly files: readonly string[];
  readonly exports: Readonly<Record<string, { "quantab-source": string; default: string }>>;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly peerDependencies?: Readonly<Record<string, string>>;
  readonly peerDependenciesMeta?: Readonly<Record<string, object>>;
}

export interface Package extends Manifest {
  readonly folder: string;
}

export function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

/** Each package comes after those that it depends on. */
export function listPackages(): Package[] {
  const all = readdirSync(join(ROOT, "packages"))
    .map((name) => join(ROOT, "packages", name))
    .filter((folder) => existsSync(join(folder, "package.json")))
    .map((folder) => ({ ...readManifest(folder), folder }));
  const ordered = new Set<Package>();
  const visit = (entry: Package): void => {
    if (ordered.has(entry)) return;
    for (const other of all) if (entry.dependencies?.[other.name]) visit(other);
    ordered.add(entry);
  };
  all.forEach(visit);
  return [...ordered];
}

/** Every path that can be imported, such as `@quantab/backbones/mlp`, with its source and its build. */
export function listEntryPoints(): { specifier: string; owner: Package; source: string; built: string }[] {
  return listPackages().flatMap((owner) =>
    Object.entries(owner.exports).map(([subpath, targets]) => ({
      specifier: owner.name + subpath.slice(1),
      owner,
      source: join(owner.folder, targets["quantab-source"]),
      built: targets.default,
    })),
  );
}
