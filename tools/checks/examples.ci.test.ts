/**
 * Runs the documentation against the built packages. Each page gets an empty folder with `quantab` on the
 * PATH, the packages importable and in `packages/`, ONNX Runtime, and vega-datasets as `data/`. In page order, a
 * block fenced `sh` or `ts` is run, and one fenced `LANGUAGE file=NAME` is written to that file.
 */
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { RUNTIME_FOLDER } from "../../packages/onnx/src/fixtures/runtime.js";
import { listPackages, ROOT } from "../release/workspace.js";
import { DATA, emptyFolder, run } from "./fixtures/shell.js";

function blocksOf(markdown) {
  return [...markdown.matchAll(/^( *)(`{3,})(.*)\n([\s\S]*?)^\1\2$/gm)].map((match) => ({
    info: match[3].trim(),
    file: /\bfile=(\S+)/.exec(match[3])?.[1],
    code: match[4].replaceAll(new RegExp(`^${match[1]}`, "gm"), ""),
    line: markdown.slice(0, match.index).split("\n").length,
  }));
}

const isRun = ({ info }) => info === "sh" || info === "ts";

async function runPage(page, markdown) {
  const cwd = emptyFolder();
  const place = (name) => {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    return join(cwd, name);
  };
  for (const { name, folder } of listPackages()) symlinkSync(folder, place(`node_modules/${name}`));
  symlinkSync(RUNTIME_FOLDER, place("node_modules/onnxruntime-node"));
  symlinkSync(DATA, place("data"));
  symlinkSync(join(ROOT, "packages"), place("packages"));
  writeFileSync(place("package.json"), '{ "type": "module" }');
  const executable = join(ROOT, "packages/quantab/bin/quantab.js");
  writeFileSync(place("node_modules/.bin/quantab"), `#!/bin/sh\nexec node "${executable}" "$@"\n`, {
    mode: 0o755,
  });
  const env = { PATH: [join(cwd, "node_modules/.bin"), process.env.PATH].join(delimiter) };

  for (const { info, file, code, line } of blocksOf(markdown)) {
    const options = { cwd, env, label: `${page}:${line}` };
    if (file) writeFileSync(place(file), code);
    else if (info === "sh") await run("bash", ["-euo", "pipefail", "-c", code], options);
    else if (info === "ts") {
      writeFileSync(place(`line-${line}.ts`), code);
      await run(join(ROOT, "node_modules/.bin/tsx"), [`line-${line}.ts`], options);
    }
  }
}

const manual = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));

for (const page of ["README.md", ...manual.map((name) => `docs/${name}`)]) {
  const markdown = readFileSync(join(ROOT, page), "utf8");
  if (blocksOf(markdown).some(isRun))
    test(`the examples in ${page} run`, () => runPage(page, markdown), 300_000);
}

test("an example that fails is reported with its line, and other fences are left alone", async () => {
  const fence = (info, code) => `\`\`\`${info}\n${code}\n\`\`\`\n`;
  const good =
    fence("text file=a/b.txt", "hello") + fence("sh checkout", "false") + fence("sh", "grep hello a/b.txt");
  await expect(runPage("page.md", good + fence("sh", "false\ntrue"))).rejects.toThrow("page.md:10");
  await expect(runPage("page.md", fence("ts", "throw new Error('broken' as string);"))).rejects.toThrow(
    "broken",
  );
});
