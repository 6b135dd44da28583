import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";

test("a cycle and an import from a later row fail the check, and two ways to one file do not", () => {
  const cwd = mkdtempSync(join(tmpdir(), "quantab-imports-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const source = join("packages", "core", "src");
  mkdirSync(join(cwd, source), { recursive: true });
  writeFileSync(join(cwd, source, "../package.json"), "{}");
  const files = {
    a: 'import "./b.js"; import "./leaf.js";',
    b: 'import type { C } from "./c.js"; import "./leaf.js";',
    c: 'await import("./a.js");',
    leaf: 'import "@quantab/study";',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, source, `${name}.ts`), text);

  const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
  const check = join(import.meta.dirname, "import-order.ts");
  const { status, stdout } = spawnSync(process.execPath, ["--import", tsx, check], { cwd, encoding: "utf8" });
  expect(stdout.replaceAll(join(source, "/"), "").trim().split("\n")).toEqual([
    'leaf.ts: "@quantab/study" is not in an earlier row',
    "A cycle: a.ts → b.ts → c.ts → a.ts",
  ]);
  expect(status).toBe(1);
});
