/** Members of different kinds in one model, from the configuration to the file and back. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { readModel, writeModel } from "../../model/src/file.js";
import { main } from "./cli/main.js";
import { MASS, penguins } from "./fixtures/penguins.js";
import { type FittedModel, fit, loadModel } from "./index.js";

const folder = mkdtempSync(join(tmpdir(), "quantab-members-"));
const at = (name: string) => join(folder, name);
const { train, test: unseen } = penguins();
const checkpoint = fileURLToPath(
  new URL("../../foundation/src/fixtures/tiny-regressor.ckpt", import.meta.url),
);
const MLP = {
  backbone: { name: "mlp", layers: 1, width: 32 },
  optimizer: { name: "adamw", lr: 0.02 },
  training: { epochs: 20 },
};
const CONFIGURATION = {
  preset: "fast",
  members: [MLP, { backbone: { name: "tabicl", checkpoint, views: 1 } }],
};
const LEVELS = [0.05, 0.95];
let model: FittedModel;

beforeAll(async () => {
  model = await fit(train, { target: MASS, threads: 1, ...CONFIGURATION });
  await model.save(at("model"));
  writeFileSync(at("train.json"), JSON.stringify(train));
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});
afterAll(() => rmSync(folder, { recursive: true }));

async function quantab(...args: string[]) {
  const spies = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, "write").mockReturnValue(true),
  );
  const status = await main(args);
  const [stdout, stderr] = spies.map(({ mock }) => mock.calls.map(([text]) => text).join(""));
  return { status, stdout, stderr };
}

/** The model's bytes after a change to its description. */
function changed(change) {
  const contents = readModel(model.toBytes());
  change(contents);
  return writeModel(contents);
}

describe("an MLP and TabICL as one ensemble", () => {
  test("both have a share, and their intervals cover", async () => {
    expect(model.summary.members.map(({ share }) => share > 0)).toEqual([true, true]);
    const { scores } = await model.evaluate(unseen);
    expect(scores.r2).toBeGreaterThan(0.7);
    expect(scores.coverage90).toBeGreaterThan(0.75);
  });

  test("predict the same after loading, for a row alone too", () => {
    const loaded = loadModel(readFileSync(at("model")));
    const expected = model.quantiles(unseen, LEVELS);
    expect([loaded.quantiles(unseen, LEVELS), loaded.warnings]).toEqual([expected, []]);
    expect(loaded.quantiles([unseen[40]], LEVELS)).toEqual([expected[40]]);
  });

  test("both show in inspect", async () => {
    const { stdout } = await quantab("inspect", at("model"));
    expect(stdout).toMatch(/Members:\n.*\n +0\.\d+ .* adaqr on mlp.*\n +0\.\d+ .* tabicl\n/);
  });

  test("come out the same from fit --config, whose help names the key", async () => {
    writeFileSync(at("config.json"), JSON.stringify(CONFIGURATION));
    const flags = ["--target", MASS, "--config", at("config.json"), "--out", at("again")];
    expect((await quantab("fit", at("train.json"), ...flags)).status).toBe(0);
    expect(loadModel(readFileSync(at("again"))).predict(unseen)).toEqual(model.predict(unseen));
    expect((await quantab("fit", "--help")).stdout).toMatch(/--config[^-]*members/);
  });
});

test.each([
  [[], /"members" must be a list of 1 to 100/],
  [["mlp"], /"members" must be a list/],
  [[{ bakbone: "mlp" }], /"bakbone".*"backbone"/],
])("the members %j are refused", async (members, message) => {
  await expect(fit(train, { target: MASS, members })).rejects.toThrow(message);
});

test("a plugin whose version has changed is named on loading, and by a command", async () => {
  const bytes = changed(({ plugins }) => {
    plugins.find(({ name }) => name === "adaqr").version = "0.5";
  });
  expect(loadModel(bytes).warnings).toMatchObject([
    { code: "plugin_changed", details: { kind: "objective", name: "adaqr", fitted: "0.5" } },
  ]);
  writeFileSync(at("older"), bytes);
  expect(await quantab("predict", at("older"), at("train.json"), "--out", at("p.csv"))).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/version 0\.5 of the objective "adaqr"/),
  });
});

test.each([
  ["a part", ({ parts }) => parts[1]],
  ["a plugin's entry", ({ plugins }) => plugins[0]],
  ["a foundation model's state", ({ parts }) => parts[1].state],
])("an unknown key in %s is refused by its name", (_, partOf) => {
  const bytes = changed((contents) => Object.assign(partOf(contents), { novelty: 1 }));
  expect(() => loadModel(bytes)).toThrow(/holds "novelty".*Upgrade/);
});

describe("loadModel", () => {
  const bytes = readFileSync(new URL("fixtures/released/0.1.0/mlp.quantab", import.meta.url));

  test("does without an add-on that is absent", async () => {
    const rows = [{ size: 1, age: 1, colour: "red", kind: "small" }];
    const expected = loadModel(bytes).predict(rows);
    vi.stubEnv("QUANTAB_NATIVE_ADDON", at("absent.node"));
    expect((await loadModel(bytes).predictAsync(rows)).predictions).toEqual(expected);
  });

  test("reports one that is there but does not load", () => {
    writeFileSync(at("broken.node"), "no library");
    vi.stubEnv("QUANTAB_NATIVE_ADDON", at("broken.node"));
    expect(() => loadModel(bytes)).toThrow(/engine cannot be loaded.*broken\.node.*does not load/);
  });
});
