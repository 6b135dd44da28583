import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fit } from "../fit.js";
import { quantab } from "../fixtures/command.js";
import { MASS, penguins } from "../fixtures/penguins.js";

const root = mkdtempSync(join(tmpdir(), "quantab-report-"));
const [results, model, rows, study, out] = ["results.csv", "model", "rows.json", "study", "page.html"].map(
  (name) => join(root, name),
);
const NETWORK = { backbone: { name: "mlp", layers: 1, width: 16 }, training: { epochs: 8 } };
afterAll(() => rmSync(root, { recursive: true }));

async function sectionsOf(...args: string[]) {
  expect(await quantab("report", ...args, "--out", out)).toMatchObject({ status: 0, stdout: "" });
  return Array.from(readFileSync(out, "utf8").matchAll(/<h2>(.*?)<\/h2>/g), ([, title]) => title);
}

beforeAll(async () => {
  const lines = [
    "a,MLP,MSE,4,0.5",
    "a,MLP,Mine,3,0.5",
    "b,MLP,MSE,2,0.5",
    "b,MLP,Mine,2.1,0.5",
    "b,TabM,MSE,1,0",
  ];
  writeFileSync(results, ["dataset,backbone,objective,rmse_mean,rmse_std", ...lines].join("\n"));
  const { train, test } = penguins();
  writeFileSync(rows, JSON.stringify(test));
  await (await fit(train, { target: MASS, ...NETWORK, threads: 1 })).save(model);

  const plan = {
    datasets: [{ name: "synthetic", noise: "heteroskedastic", rows: 200, width: 8 }],
    base: NETWORK,
    methods: [{ objective: "mse" }, { objective: { name: "adaqr", quantiles: 8 } }],
    trials: 2,
    seeds: 2,
    analysis: { cohorts: [2] },
  };
  writeFileSync(join(root, "plan.json"), JSON.stringify(plan));
  expect(await quantab("bench", join(root, "plan.json"), "--study", study, "--threads", "1")).toMatchObject({
    status: 0,
  });
});

test("rank --json prints seven fields for each objective, and warns on standard error", async () => {
  // By hand. Mine gains 25% and −5%, wins once and ties once; in Elo's games it wins one and loses one.
  const { stdout, stderr } = await quantab(
    "rank",
    results,
    "--backbone",
    "MLP",
    "--baseline",
    "MSE",
    "--json",
  );
  const elo = expect.closeTo(1000, 6);
  expect(JSON.parse(stdout)).toEqual([
    {
      objective: "Mine",
      meanRank: 1,
      medianGainPercent: expect.closeTo(10, 9),
      wins: 1,
      ties: 1,
      losses: 0,
      elo,
    },
    { objective: "MSE", meanRank: 1.5, medianGainPercent: 0, wins: 0, ties: 2, losses: 0, elo },
  ]);
  expect(stderr).toContain("say little with only 2");
});

test("rank prints a table, or with --details every dataset's results", async () => {
  expect((await quantab("rank", results, "--backbone", "mlp")).stdout).toMatch(
    /^Mine +1\.00 +\+10\.00 +1\/1\/0 /m,
  );
  const { standings } = JSON.parse((await quantab("rank", results, "--backbone", "mlp", "--details")).stdout);
  expect(standings[0].results).toMatchObject([{ outcome: "win" }, { outcome: "tie" }]);
});

test("rank prints a lone method's errors, and asks for no baseline", async () => {
  expect(await quantab("rank", results, "--exclude", "mse")).toEqual({
    status: 0,
    stderr: "",
    stdout: expect.stringMatching(
      /^The test error of Mine,.*\ndataset +error +±\na +3 +0.5000\nb +2.100 +0.5000\n$/,
    ),
  });
});

test("analyse gives the cohorts of each method, and the noise of the one that estimates it", async () => {
  const analyses = JSON.parse((await quantab("analyse", study, "--json")).stdout);
  expect(analyses).toMatchObject([
    {
      method: "mlp/adaqr",
      reference: "the true noise",
      stopping: { seeds: 2, cohorts: [{ count: 2 }] },
      noise: {},
    },
    { method: "mlp/mse", noise: null },
  ]);
  expect((await quantab("analyse", study)).stdout).toMatch(/by uncertainty[\s\S]+mlp\/mse[\s\S]+Spearman/);
});

test("report tells a study from a model by its contents, and draws what each holds", async () => {
  expect(await sectionsOf(study)).toEqual(["mlp", "Uncertainty", "Tuning", "Cost"]);
  expect(await sectionsOf(model)).toEqual(["Held out in the fit", "Learning curve", "Members"]);
  expect((await sectionsOf(model, "--data", rows)).slice(0, 2)).toEqual(["On rows.json", "Importances"]);
});

test("a model's page and inspect say that its time limit cut the fit short", async () => {
  const [path, training] = [join(root, "hurried"), { epochs: 1e9, earlyStopping: false }];
  await (await fit(rows, { target: MASS, ...NETWORK, training, threads: 1, timeLimitMs: 50 })).save(path);
  await sectionsOf(path);
  for (const text of [readFileSync(out, "utf8"), (await quantab("inspect", path)).stdout])
    expect(text).toContain("cut short by its time limit");
  expect((await quantab("inspect", model)).stdout).not.toContain("cut short");
});

test.each([
  [["rank", join(root, "absent.csv")], /absent\.csv/],
  [["rank", root], /holds no study/],
  [
    ["rank", results, "--backbone", "MLP", "--baseline", "MAE"],
    /no baseline "MAE". Choose from "MSE", "Mine"/,
  ],
  [["rank", results, study, "--backbone", "MLP"], /no dataset in common/],
  [["report", results, "--out", results], /also an input/],
  [["report", study, "--out", out, "--data", rows], /--data applies only to the report of a model/],
  [["report", model, rows, "--out", out], /Give its rows with --data/],
])("a wrong call ends with status 2 and its cause (%#)", async (args, message) => {
  expect(await quantab(...args)).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});
