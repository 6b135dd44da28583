import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findInternalMentions } from "./internals.js";

test("an internal type is a fault in a signature or a base, and not in a body or a hidden field", () => {
  const folder = mkdtempSync(join(tmpdir(), "quantab-internals-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const entries = { lib: join(folder, "index.ts"), "lib/internal": join(folder, "internal.ts") };
  writeFileSync(entries["lib/internal"], "export interface Engine {} export interface Shared {}");
  writeFileSync(
    entries.lib,
    `import type { Engine, Shared } from "./internal.js";
     export type { Shared };
     export interface Options { engines?: Engine[] }
     export interface Native extends Engine {}
     export interface Hidden {
       shared: Shared;
       /** @internal */
       engine: Engine;
     }
     export function fit(): void { let engine: Engine; }`,
  );
  expect(findInternalMentions(entries, { noLib: true, types: [] })).toEqual([
    "Options mentions Engine, which only /internal exports.",
    "Native mentions Engine, which only /internal exports.",
  ]);
});
