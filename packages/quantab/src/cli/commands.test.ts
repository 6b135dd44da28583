/** The built executable, as a user runs it. */
import { execFile } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { formatCsv } from "@quantab/datasets";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { MASS, penguins } from "../fixtures/penguins.js";
import { loadModel } from "../index.js";

const cwd = mkdtempSync(join(tmpdir(), "quantab-"));
const at = (name) => join(cwd, name);
const executable = fileURLToPath(new URL("../../bin/quantab.js", import.meta.url));
function quantab(...args) {
  const running = promisify(execFile)(process.execPath, [executable, ...args], { cwd });
  const ended = running
    .catch((error) => error)
    .then(({ code = 0, stdout, stderr }) => ({ status: code, stdout, stderr }));
  return Object.assign(ended, { child: running.child });
}
const csvOf = (rows) =>
  formatCsv([Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map((cell) => cell ?? ""))]);

const { train, test: unseen } = penguins();
const FIT = ["fit", "train.csv", "--target", MASS, "--out"];
const backbone = { name: "mlp", width: 24 };
let fitted = { stdout: "", stderr: "" };

beforeAll(async () => {
  writeFileSync(at("train.csv"), csvOf(train));
  writeFileSync(at("test.csv"), csvOf(unseen));
  writeFileSync(at("narrow.csv"), csvOf(unseen.map(({ Island, ...rest }) => rest)));
  writeFileSync(at("empty.csv"), `${MASS},Island\n`);
  writeFileSync(
    at("small.json"),
    JSON.stringify({ preset: "paper", backbone, objective: { name: "huber", delta: 2 }, seed: 3 }),
  );
  writeFileSync(at("diverging.json"), JSON.stringify({ backbone, optimizer: { name: "adamw", lr: 1e30 } }));
  writeFileSync(
    at("endless.json"),
    JSON.stringify({ backbone, training: { epochs: 1e9, earlyStopping: false } }),
  );
  fitted = await quantab(...FIT, "model", "--config", "small.json", "--objective", "quantile");
  writeFileSync(at("cut"), readFileSync(at("model")).subarray(0, -10));
});
afterAll(() => rmSync(cwd, { recursive: true }));

test("fit prints the error beside the baseline, and plain progress to a pipe", () => {
  expect(fitted.stdout).toMatch(/this model +\d+.*\n.*predicting the mean +\d+/);
  expect(fitted.stdout).toContain('Categories: "Species", "Island", "Sex"');
  expect(fitted.stderr).toMatch(/^training: epoch 1, validation error [\d,.]+, [\d.]+ s$/m);
  expect(fitted.stderr).not.toContain("\r");
});

test("flags override the configuration file, and the file the preset", async () => {
  const { summary } = JSON.parse((await quantab("inspect", "model", "--json")).stdout);
  expect(summary).toMatchObject({
    preset: "paper",
    seed: 3,
    members: [{ label: "quantile on mlp, width 24" }],
  });
});

test("evaluate's figures follow from predict's lines", async () => {
  const [header, ...lines] = (
    await quantab("predict", "model", "test.csv", "--quantiles", "0.05,0.95")
  ).stdout
    .trim()
    .split("\n");
  expect([header, lines.length]).toEqual(["prediction,q0.05,q0.95", unseen.length]);
  let [squares, inside] = [0, 0];
  lines.forEach((line, row) => {
    const [[prediction, low, high], actual] = [line.split(",").map(Number), unseen[row][MASS]];
    squares += (prediction - actual) ** 2;
    inside += Number(low <= actual && actual <= high);
  });
  const scores = JSON.parse((await quantab("evaluate", "model", "test.csv", "--json")).stdout);
  expect(Object.keys(scores)).toEqual([
    "rows",
    "rmse",
    "mae",
    "r2",
    "crps",
    "coverage90",
    "intervalScore90",
    "bias",
  ]);
  expect(scores).toMatchObject({
    rmse: expect.closeTo(Math.sqrt(squares / lines.length), 6),
    coverage90: inside / lines.length,
  });
});

test("list names the plugins and engines", async () => {
  const names = JSON.parse((await quantab("list", "--json")).stdout);
  expect(names.objectives).toHaveLength(26);
  expect(names).toMatchObject({
    backbones: ["mlp", "tabm", "realmlp", "tabpack", "trees", "linear", "tabicl", "tabpfn", "tabfm"],
    optimizers: ["muon", "adamw"],
    engines: ["native", "reference", "tfjs-node-gpu", "tfjs-webgpu", "tfjs-wasm", "wasm"],
  });
});

test.concurrent.each([
  [["fit", "absent.csv", "--target", "y", "--out", "m"], /absent\.csv.*no such file/],
  [["fit", "train.csv", "--target", "Mass", "--out", "m"], /"Mass".*"Body Mass \(g\)"/],
  [["fit", "empty.csv", "--target", MASS, "--out", "m"], /no rows/],
  [[...FIT, "m", "--objective", "adaq"], /no objective "adaq".*"adaqr".*needs --plugin/],
  [[...FIT, "m", "--treads", "2"], /unknown option '--treads'[\s\S]*--threads, /],
  [[...FIT, "m", "--plugin", "./absent.js"], /absent\.js.*no such file/],
  [[...FIT, "train.csv"], /it is also an input/],
  [[...FIT, "nowhere/m"], /Cannot write nowhere/],
  [["predict", "model", "narrow.csv"], /"Island"/],
  [["predict", "cut", "test.csv"], /cut.*truncated/],
  [["predict", "test.csv", "test.csv"], /no Quantab model/],
])("%j exits 2 with one message", async (args, message) => {
  const { status, stdout, stderr } = await quantab(...args);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(message);
  expect(stderr.match(/^error: /gm)).toHaveLength(1);
  expect(stderr).not.toMatch(/^\s+at /m);
});

describe("an earlier file at --out", () => {
  /** Sends the signal once training is under way. */
  const interrupted = (out, signal) => {
    copyFileSync(at("model"), at(out));
    const done = quantab(...FIT, out, "--config", "endless.json");
    done.child.stderr.on(
      "data",
      (text) => /training: epoch/.test(text) && !done.child.killed && done.child.kill(signal),
    );
    return done;
  };
  const isUntouched = (name) => readFileSync(at(name)).equals(readFileSync(at("model")));

  test("survives a failed fit", async () => {
    copyFileSync(at("model"), at("failed"));
    expect((await quantab(...FIT, "failed", "--config", "diverging.json")).status).toBe(1);
    expect(isUntouched("failed")).toBe(true);
  });

  test("survives a refused prediction, and is replaced by a sound one", async () => {
    copyFileSync(at("model"), at("answers"));
    expect((await quantab("predict", "model", "narrow.csv", "--out", "answers")).status).toBe(2);
    expect(isUntouched("answers")).toBe(true);
    await quantab("predict", "model", "test.csv", "--out", "answers");
    expect(readFileSync(at("answers"), "utf8")).toBe((await quantab("predict", "model", "test.csv")).stdout);
    expect(readdirSync(at(".")).filter((name) => name.startsWith("answers"))).toEqual(["answers"]);
  });

  test("survives Ctrl-C during a prediction, which leaves nothing beside it", async () => {
    const beside = () => readdirSync(cwd).filter((name) => name.startsWith("halted"));
    copyFileSync(at("model"), at("halted"));
    writeFileSync(
      at("long.csv"),
      csvOf(unseen) +
        csvOf(unseen)
          .replace(/.*\r?\n/, "")
          .repeat(5000),
    );
    const done = quantab("predict", "model", "long.csv", "--out", "halted");
    await vi.waitUntil(() => beside().length === 2, { timeout: 20_000, interval: 10 });
    done.child.kill("SIGINT");
    await done;
    expect([done.child.signalCode, beside(), isUntouched("halted")]).toEqual(["SIGINT", ["halted"], true]);
  });

  test("survives a killed fit", async () => {
    await interrupted("killed", "SIGKILL");
    expect(isUntouched("killed")).toBe(true);
  });

  test("is replaced after Ctrl-C by the best model so far", async () => {
    const { status, stderr } = await interrupted("stopped", "SIGINT");
    expect([status, stderr]).toEqual([0, expect.stringContaining("best model so far")]);
    expect(loadModel(readFileSync(at("stopped"))).summary.preset).toBe("default");
    expect(readdirSync(cwd).filter((name) => name.startsWith("stopped"))).toEqual(["stopped"]);
  });
});
