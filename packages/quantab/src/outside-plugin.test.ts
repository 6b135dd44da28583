/** A loss in a package outside the repository, with its own copies of ours, as after an npm install. */
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { MASS, penguins } from "./fixtures/penguins.js";
import { loadModel } from "./index.js";

const LAPLACE = `
import { defineObjective } from "@quantab/core";
import { softplus } from "@quantab/tensor";

const levels = [0.05, 0.25, 0.5, 0.75, 0.95];
const standard = levels.map((p) => (p < 0.5 ? Math.log(2 * p) : -Math.log(2 - 2 * p)));

export const laplace = defineObjective({
  name: "laplace",
  description: "The negative log-likelihood of a Laplace distribution.",
  options: { floor: { type: "number", default: 0.01, above: 0, description: "The least scale." } },
  create({ floor }) {
    const scale = (output) => softplus(output.at(-1, 1)).add(floor);
    return {
      outputs: 2,
      loss: ({ output, target }) => output.at(-1, 0).sub(target).abs().div(scale(output)).add(scale(output).log()),
      predict: ({ output }) => output.at(-1, 0),
      distribution: ({ output }) => ({
        kind: "quantiles",
        levels,
        values: scale(output).expand(-1).mul(standard).add(output.slice(-1, 0, 1)),
      }),
    };
  },
});
`;

const KIT = `
import { objectiveChecks } from "@quantab/plugin-kit";
import { laplace } from "./index.js";

for (const check of objectiveChecks(laplace)) {
  await check.run();
  console.log(check.name);
}
`;

const packages = fileURLToPath(new URL("../..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "quantab-outside-"));
const node = (...args: string[]) => spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
const quantab = (...args: string[]) => node(join(packages, "quantab/bin/quantab.js"), ...args);
const PLUGIN = ["--plugin", "./index.js"];

beforeAll(() => {
  const installed = join(folder, "node_modules/@quantab");
  for (const part of ["core/package.json", "core/dist", "tensor/package.json", "tensor/dist"]) {
    cpSync(join(packages, part), join(installed, part), { recursive: true });
  }
  symlinkSync(join(packages, "plugin-kit"), join(installed, "plugin-kit"), "junction");
  const { train, test: unseen } = penguins();
  const files = {
    "package.json": '{ "name": "laplace-loss", "type": "module" }',
    "index.js": LAPLACE,
    "kit.js": KIT,
    "twin.js": LAPLACE.replace('"laplace"', '"mse"'),
    "misspelt.js": LAPLACE.replace("above: 0,", 'search: { kind: "loguniform", low: 1, high: 2 },'),
    "lost.js": 'import "@quantab/model";',
    "config.json": JSON.stringify({
      backbone: { name: "mlp", width: 32 },
      objective: { name: "laplace", floor: 0.1 },
    }),
    "train.json": JSON.stringify(train),
    "test.json": JSON.stringify(unseen),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const flags = ["--config", "config.json", "--engine", "native", "--threads", "1", "--out", "mass.quantab"];
  const fitted = quantab("fit", "train.json", "--target", MASS, ...flags, ...PLUGIN);
  expect(fitted.status, fitted.stderr).toBe(0);
});
afterAll(() => rmSync(folder, { recursive: true }));

test("it passes the kit", () => {
  const { status, stdout, stderr } = node("kit.js");
  expect(status, stderr).toBe(0);
  expect(stdout).toContain("has the gradients that finite differences give");
});

test("its saved model loads, and has learnt", () => {
  const { status, stdout, stderr } = quantab("evaluate", "mass.quantab", "test.json", "--json", ...PLUGIN);
  expect(status, stderr).toBe(0);
  const { r2, coverage90 } = JSON.parse(stdout);
  expect(r2).toBeGreaterThan(0.7);
  expect(coverage90).toBeGreaterThan(0.75);
});

test("without the plugin, loading names what is missing", () => {
  const { status, stdout, stderr } = quantab("predict", "mass.quantab", "test.json");
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(/objective "laplace".*--plugin/);
  expect(() => loadModel(readFileSync(join(folder, "mass.quantab")))).toThrow(/objective "laplace"/);
});

test("list shows search spaces, and warns of a plugin that hides a built-in one", () => {
  const { stdout, stderr } = quantab("list", "muon", "--plugin", "./twin.js", ...PLUGIN, ...PLUGIN);
  expect(stderr).toMatch(/^[^\n]*objective "mse" hides another[^\n]*\n$/);
  expect(stdout).toMatch(/muonLr = .* Tuned from 0\.0001 to 0\.03, on a log scale\./);
});

test("tuning refuses a search space of an unknown kind", () => {
  const flags = ["--objective", "laplace", "--trials", "1", "--study", "study", "--out", "tuned.quantab"];
  const { status, stderr } = quantab(
    "tune",
    "train.json",
    "--target",
    MASS,
    ...flags,
    "--plugin",
    "./misspelt.js",
  );
  expect([status, stderr]).toEqual([2, expect.stringMatching(/"objective.floor" is wrong.*"loguniform"/)]);
});

test("an import that a git install spells otherwise gets that advice", () => {
  expect(quantab("list", "--plugin", "./lost.js").stderr).toContain('import "quantab/core"');
});
