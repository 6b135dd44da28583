/** Installs Quantab as a user does, in an empty folder outside the checkout. The git route takes the last commit. */
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { checkPackage, createPackageFromTarballData } from "@arethetypeswrong/core";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { DATA, emptyFolder, run } from "../checks/fixtures/shell.js";
import { listEntryPoints, listPackages, ROOT } from "./workspace.js";

vi.setConfig({ testTimeout: 1_200_000, hookTimeout: 1_200_000 });

async function install(specifiers, env = {}) {
  const cwd = emptyFolder();
  writeFileSync(join(cwd, "package.json"), '{ "type": "module", "private": true }');
  await run("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", ...specifiers], { cwd, env });
  return cwd;
}

/** Fits a real table well, and gives what the command said. */
async function fitIn(cwd) {
  const quantab = (...args) => run(join(cwd, "node_modules/.bin/quantab"), args, { cwd });
  const table = join(DATA, "seattle-weather.csv");
  const config = {
    backbone: { name: "mlp", width: 32 },
    optimizer: { name: "adamw", lr: 0.01 },
    training: { epochs: 20 },
  };
  writeFileSync(join(cwd, "small.json"), JSON.stringify(config));
  const { stdout, stderr } = await quantab(
    "fit",
    table,
    "--target",
    "temp_max",
    "--time",
    "date",
    "--config",
    "small.json",
    "--out",
    "m.quantab",
  );
  expect(JSON.parse((await quantab("evaluate", "m.quantab", table, "--json")).stdout).r2).toBeGreaterThan(
    0.7,
  );
  return { said: stdout + stderr, warnings: stderr.match(/^warning: .*/gm) ?? [] };
}

/** Node can import each path, and TypeScript finds real types behind them. */
async function importAll(cwd, specifiers) {
  const lines = specifiers.map((specifier) => `import "${specifier}";`);
  writeFileSync(join(cwd, "all.js"), lines.join("\n"));
  await run("node", ["all.js"], { cwd });
  const misuse = 'import { fit } from "quantab";\n// @ts-expect-error\nvoid fit([], { target: 1 });';
  writeFileSync(join(cwd, "use.ts"), [...lines, misuse].join("\n"));
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext"];
  await run(join(ROOT, "node_modules/.bin/tsc"), [...flags, "use.ts"], { cwd });
}

const specifiers = listEntryPoints().map(({ specifier }) => specifier);

describe("the tarballs", () => {
  const folder = mkdtempSync(join(tmpdir(), "quantab-tarballs-"));
  const packages = listPackages();
  const tarballOf = (name) =>
    join(folder, `${name.replace("@", "").replace("/", "-")}-${packages[0].version}.tgz`);
  beforeAll(() =>
    run("npx", ["-y", "pnpm@10", "--filter", "./packages/*", "pack", "--pack-destination", folder]),
  );
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each(packages)("$name passes publint and Are the Types Wrong", async ({ name }) => {
    const bytes = new Uint8Array(readFileSync(tarballOf(name)));
    const { messages, pkg } = await publint({ pack: { tarball: bytes.buffer }, level: "warning" });
    expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
    const { types, problems } = await checkPackage(createPackageFromTarballData(bytes));
    // The packages are ES modules, so the two ways of resolving CommonJS do not apply.
    const relevant = ({ resolutionKind, resolutionOption }) =>
      !["node10", "node16-cjs"].includes(resolutionKind ?? resolutionOption);
    expect([types.kind, problems.filter(relevant)]).toEqual(["included", []]);
  });

  test("fit on the native engine with no install script, and on WebAssembly without the add-on", async () => {
    const cwd = await install(["--ignore-scripts", ...packages.map(({ name }) => tarballOf(name))]);
    expect(await fitIn(cwd)).toEqual({ said: expect.stringContaining("native engine"), warnings: [] });
    await importAll(cwd, specifiers);
    expect(readdirSync(join(cwd, "node_modules/@tensorflow")).filter((name) => /gpu/.test(name))).toEqual([]);

    rmSync(join(cwd, "node_modules/@quantab/engine-native/prebuilds"), { recursive: true });
    expect((await fitIn(cwd)).warnings).toEqual([expect.stringContaining("Using wasm,")]);
  });

  test("@quantab/adaqr installs with only tensor and core", async () => {
    const cwd = await install([
      "--offline",
      ...["adaqr", "core", "tensor"].map((name) => tarballOf(`@quantab/${name}`)),
    ]);
    expect(readdirSync(join(cwd, "node_modules")).filter((name) => !name.startsWith("."))).toEqual([
      "@quantab",
    ]);
    const script = 'import { adaqr } from "@quantab/adaqr"; console.log(adaqr().name);';
    expect((await run("node", ["--input-type=module", "-e", script], { cwd })).stdout).toBe("adaqr\n");
  });
});

describe("the repository", () => {
  const repository = `git+${pathToFileURL(ROOT).href.replace(/\/$/, "")}`;

  test("fits on the native engine, and offers each package as a subpath", async () => {
    const cwd = await install([repository]);
    expect(await fitIn(cwd)).toEqual({ said: expect.stringContaining("native engine"), warnings: [] });
    await importAll(
      cwd,
      specifiers.map((specifier) => specifier.replace(/^@/, "")),
    );
  });

  test("with no compiler, fits on TensorFlow.js with one warning that names both", async () => {
    const cwd = await install([repository], { CXX: "no-such-compiler", EMXX: "no-such-compiler" });
    const { said, warnings } = await fitIn(cwd);
    expect(said).toContain("on the tfjs-wasm engine");
    expect(warnings).toEqual([expect.stringMatching(/Install GCC or Clang.*Emscripten/)]);
  });
});
