import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { emptyFolder, run } from "../checks/fixtures/shell.js";
import { listPackages } from "../release/workspace.js";

test("one command builds the site without a warning, with a page for every package and no dead link", async () => {
  const out = emptyFolder();
  await run("node_modules/.bin/tsx", ["--conditions=quantab-source", "tools/site/build.ts", out]);

  const home = readFileSync(join(out, "modules.html"), "utf8").replaceAll("<wbr/>", "");
  for (const { name } of listPackages()) expect(home).toContain(`>${name}<`);
  expect(home).toContain('href="playground/index.html"');

  const pages = readdirSync(out, { recursive: true }).filter((name) => name.endsWith(".html"));
  const dead = pages.flatMap((page) => {
    const links = [...readFileSync(join(out, page), "utf8").matchAll(/ (?:href|src)="([^"#:]+)["#]/g)];
    return links
      .filter(([, link]) => !existsSync(join(out, dirname(page), link)))
      .map(([, link]) => `${page}: ${link}`);
  });
  expect(dead).toEqual([]);
}, 300_000);
