import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { copiedFields } from "./root-manifest.js";
import { listEntryPoints, listPackages, ROOT, readManifest } from "./workspace.js";

test("the root's manifest has the packages' version and dependencies", () => {
  const { version, dependencies, peerDependencies, peerDependenciesMeta } = readManifest(ROOT);
  const remedy = "Run `pnpm tool tools/release/sync-root.ts`, then `pnpm install`";
  expect({ version, dependencies, peerDependencies, peerDependenciesMeta }, remedy).toEqual(copiedFields());
});

test("the packages have one version, and each has a README and the sources that it exports", () => {
  const packages = listPackages();
  expect(new Set(packages.map(({ version }) => version)).size).toBe(1);
  const files = [
    ...packages.map(({ folder }) => join(folder, "README.md")),
    ...listEntryPoints().map(({ source }) => source),
  ];
  expect(files.filter((file) => !existsSync(file))).toEqual([]);
});
