/**
 * The built packages outside Node's ES modules. Expected predictions are what each stored model's own release gave.
 * `.ci/setup-runtimes.sh` installs the runtimes.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../release/workspace.js";
import { projectWith } from "./fixtures/project.js";
import { run } from "./fixtures/shell.js";

const cache = process.env.QUANTAB_CI_CACHE ?? join(homedir(), ".cache/quantab-ci");
const installed = (name) => join(cache, "runtimes/node_modules/.bin", name);
const env = { DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" };

const stored = [
  ...["pack", "realmlp", "tabm", "untidy"].map((name) => `0.1.0/${name}`),
  ...["classes", "linear", "text", "trees", "untidy"].map((name) => `format-2/${name}`),
].map((name) => {
  const path = join(ROOT, "packages/quantab/src/fixtures/released", name);
  return { bytes: [...readFileSync(`${path}.quantab`)], ...JSON.parse(readFileSync(`${path}.json`, "utf8")) };
});
const QUESTIONS = JSON.stringify(stored.map(({ bytes, rows, classes }) => ({ bytes, rows, classes })));
const near = (value) => (Array.isArray(value) ? value.map(near) : expect.closeTo(value, 3));
const EXPECTED = stored.map((then) => near([then.predictions, then.probabilities ?? then.quantiles]));

const ANSWER = `
  function answer({ bytes, rows, classes }) {
    const model = loadModel(Uint8Array.from(bytes));
    return [model.predict(rows), classes ? model.probabilities(rows) : model.quantiles(rows, [0.05, 0.5, 0.95])];
  }`;
const PRINT = `${ANSWER} console.log(JSON.stringify(${QUESTIONS}.map(answer)));`;
const IMPORT = 'import { loadModel } from "@quantab/model";';

test.each([
  ["Bun", installed("bun"), ["--no-install", "main.js"]],
  ["Deno, with no permission", installed("deno"), ["run", "main.js"]],
  ["require() of @quantab/model", process.execPath, ["model.cjs"]],
  ["require() of quantab", process.execPath, ["whole.cjs"]],
])("stored models predict as they did under %s", async (_, program, args) => {
  const cwd = projectWith({
    "main.js": IMPORT + PRINT,
    "model.cjs": `const { loadModel } = require("@quantab/model"); ${PRINT}`,
    "whole.cjs": `const { loadModel } = require("quantab"); ${PRINT}`,
  });
  expect(JSON.parse((await run(program, args, { cwd, env })).stdout)).toEqual(EXPECTED);
});

test("stored models predict as they did in workerd, bundled for a neutral platform", async () => {
  const cwd = projectWith({
    "main.js": `${IMPORT} ${ANSWER}
      export default { fetch: async (request) => Response.json((await request.json()).map(answer)) };`,
    "config.capnp": `using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (
        services = [(name = "main", worker = (
          modules = [(name = "main", esModule = embed "bundle.js")], compatibilityDate = "2025-01-01"))],
        sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")]);`,
  });
  await build({
    absWorkingDir: cwd,
    entryPoints: ["main.js"],
    outfile: "bundle.js",
    bundle: true,
    platform: "neutral",
  });

  // It reports its port on the control stream.
  const server = spawn(installed("workerd"), ["serve", "config.capnp", "--control-fd=1"], {
    cwd,
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void server.kill());
  const [report] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  const { port } = JSON.parse(report);
  expect(port, "the port of workerd").toBeGreaterThan(0);
  const response = await fetch(`http://127.0.0.1:${port}`, { method: "POST", body: QUESTIONS });
  expect(await response.json()).toEqual(EXPECTED);
});

test.each([
  ["bun", ["--no-install"]],
  ["deno", ["run", "--allow-all"]],
])("%s fits on the native engine", async (name, flags) => {
  const cwd = projectWith({});
  const entryPoints = [join(import.meta.dirname, "fixtures/run-fit.ts")];
  await build({
    entryPoints,
    outfile: join(cwd, "fit.js"),
    bundle: true,
    packages: "external",
    format: "esm",
  });
  const { stdout } = await run(installed(name), [...flags, "fit.js"], { cwd, env });
  expect(JSON.parse(stdout)).toEqual({ engine: "native", warnings: [] });
});
