import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compareResults, describeSources, type RankOptions } from "@quantab/evaluation/internal";
import { afterAll, describe, expect, test } from "vitest";
import { studyToCsv } from "../export.js";
import { makeStudy } from "../fixtures/records.js";
import { type StudyRecords, writeStudy } from "../store.js";
import { type ReadOptions, readResults } from "./results.js";

const PAPER = fileURLToPath(new URL("../../../../tools/paper/results.csv", import.meta.url));
const root = mkdtempSync(join(tmpdir(), "quantab-rank-"));
afterAll(() => rmSync(root, { recursive: true }));

function save(content: string | StudyRecords): string {
  const folder = mkdtempSync(join(root, "source-"));
  if (typeof content !== "string") {
    writeStudy(folder, content);
    return folder;
  }
  writeFileSync(join(folder, "mine.csv"), content);
  return join(folder, "mine.csv");
}

async function rank(paths: string[], options: RankOptions & ReadOptions = {}) {
  const sources = await readResults(paths, options);
  const comparison = compareResults(sources, options);
  const messages = [...sources, comparison].flatMap(({ warnings }) => warnings.map(({ message }) => message));
  const by = Object.fromEntries(comparison.standings.map((standing) => [standing.method, standing]));
  return { ...comparison, by, messages: messages.join("\n") };
}

describe("the published results", () => {
  // Tables 2 and 11 of Rudenko et al.: the median gain, and wins, ties and losses. The authors had unrounded errors.
  test.each(
    Object.entries({
      MLP: {
        "HL-Gaussian": [0.65, 19, 17, 5],
        "Quantile Loss": [0.55, 21, 15, 5],
        AdaQR: [0.74, 19, 17, 5],
        NLL: [0.25, 10, 23, 8],
        "beta-NLL": [0.32, 12, 21, 8],
      },
      TabPack: {
        "HL-Gaussian": [0.06, 8, 20, 13],
        "Quantile Loss": [0.46, 18, 21, 2],
        AdaQR: [0.45, 19, 21, 1],
      },
      RealMLP: {
        "HL-Gaussian": [0.12, 13, 17, 11],
        "Quantile Loss": [0.4, 20, 16, 5],
        "AdaQR†": [0.9, 25, 9, 7],
      },
      TabM: {
        "HL-Gaussian": [0.54, 17, 19, 5],
        "Quantile Loss": [0.58, 20, 16, 5],
        AdaQR: [0.93, 20, 17, 4],
      },
    }),
  )("give the paper's Tables 2 and 11 for %s", async (backbone, rows) => {
    const { by } = await rank([PAPER], { backbone, baseline: "MSE" });
    for (const [objective, [gain, ...counts]] of Object.entries(rows)) {
      const { medianGainPercent, wins, ties, losses } = by[objective];
      expect(Math.abs(medianGainPercent - gain), objective).toBeLessThanOrEqual(0.25);
      const gaps = [wins, ties, losses].map((count, i) => Math.abs(count - counts[i]));
      expect(Math.max(...gaps), objective).toBeLessThanOrEqual(3);
    }
  });

  test("put the three objectives of the paper's Figure 1 first, and name the six results that are missing", async () => {
    const { standings, datasets, messages } = await rank([PAPER], { backbone: "mlp", exclude: ["adaqr"] });
    const order = standings.map((standing) => standing.method);
    expect(order.slice(0, 3).sort()).toEqual(["HL-Gaussian", "Quantile Loss", "Soft Binning"]);
    expect(order.slice(15)).toEqual(["Hard Binning", "Decoder[N]", "Decoder[U]"]);
    expect(datasets).toHaveLength(41);
    expect(messages).toMatch(
      /"GAR \[MAE\]", "GAR \[MSE\]", "Ordinal Entropy" on "airfoil_self_noise", "telemonitoring/,
    );
  });

  test("meet an outside plugin's study on the datasets that it ran", async () => {
    // The published MSE has 0.0892 on diamonds and 0.2273 on houses.
    const errors = { diamonds: 0.9 * 0.0892, houses: 0.9 * 0.2273 };
    const errorOf = ({ dataset }: { dataset: string }) => errors[dataset as "houses"];
    const study = save(
      makeStudy({ datasets: Object.keys(errors), methods: ["mlp/mine"], seeds: 2, errorOf }),
    );
    const { standings, datasets, messages } = await rank([study, PAPER], {
      backbone: "mlp",
      baseline: "MSE",
    });
    expect(datasets).toEqual(["diamonds", "houses"]);
    expect(standings).toHaveLength(20);
    expect(standings[0]).toMatchObject({
      method: "mine",
      meanRank: 1,
      medianGainPercent: expect.closeTo(10, 9),
    });
    expect(messages).toMatch(/not every source has them: "5g_energy_consumption".* and 34 more/);
  });

  test("need a backbone, or a baseline that names one", async () => {
    await expect(rank([PAPER])).rejects.toThrow(/"mse" fits "MLP\/MSE", .* choose a --backbone/);
    await expect(rank([PAPER], { backbone: "resnet" })).rejects.toThrow(/Choose from "MLP", /);
    expect((await rank([PAPER], { baseline: "tabm/mse" })).standings).toHaveLength(32);
  });
});

describe("a study", () => {
  const shape = { datasets: ["a", "b"], methods: ["mlp/mse", "mlp/mae"], seeds: 3, folds: 2 };

  test("ranks as its exported results do", async () => {
    const study = makeStudy(shape);
    expect(await rank([save(studyToCsv(study, "results"))])).toEqual(await rank([save(study)]));
  });

  test("ranks a dataset of classes by its log loss, in the store and in the export", async () => {
    const study = makeStudy({ ...shape, errorOf: () => 1 });
    const results = study.results.map((result) => {
      const test = { logLoss: result.objective === "mse" ? 0.5 : 0.25, accuracy: 0.9 };
      return result.dataset === "b" ? { ...result, validation: test, test } : result;
    });
    const mixed = { ...study, results } as StudyRecords;
    for (const source of [mixed, studyToCsv(mixed, "results")]) {
      const { by } = await rank([save(source)]);
      expect(by.mae.results.map((result) => result.gainPercent)).toEqual([0, 50]);
    }
  });

  test("goes by its methods' names when two share an objective", async () => {
    const folder = save(makeStudy({ ...shape, methods: ["mlp/mse/adamw", "mlp/mse/muon"] }));
    expect(Object.keys((await rank([folder], { baseline: "mlp/mse/adamw" })).by).sort()).toEqual([
      "mlp/mse/adamw",
      "mlp/mse/muon",
    ]);
  });

  test("reports the runs that it lacks, and why", async () => {
    const study = makeStudy({
      ...shape,
      errorOf: (run) => (run.method === "mlp/mae" && run.dataset === "b" ? undefined : 1 + run.seed),
    });
    const failures = [{ dataset: "b", fold: 0, method: "mlp/mae", seed: 0, error: "Training diverged." }];
    const { messages } = await rank([save({ ...study, failures })]);
    expect(messages).toContain(`18 of its 24 results; the rest are due from "mlp/mae"`);
    expect(messages).toContain(`"mlp/mae" on "b": Training diverged.`);
    expect(messages).toContain(`No result for "mae" on "b", "b, split 1"`);
  });

  test("ranks its ensembles on request", async () => {
    const study = makeStudy(shape);
    const ensembles = makeStudy({
      ...shape,
      seeds: 1,
      errorOf: ({ method }) => (method === "mlp/mse" ? 2 : 1),
    }).results;
    expect((await rank([save({ ...study, ensembles })], { ensembles: true })).by.mae.medianGainPercent).toBe(
      50,
    );
    await expect(rank([save(study)], { ensembles: true })).rejects.toThrow(/no ensembles/);
  });

  test("says that its results are ensembles, and charges each with all its runs", async () => {
    const study = makeStudy(shape);
    const methods = study.methods.map((method) => ({ ...method, definition: { ensembleSize: 2 } }));
    const ensembles = makeStudy({ ...shape, seeds: 1 }).results.map((result) => ({ ...result, seconds: 4 }));
    const folder = save({ ...study, methods, ensembles });
    const sources = await readResults([folder], { ensembles: true });
    expect(describeSources(sources)).toEqual([expect.stringContaining("an ensemble of 2 runs")]);
    expect(sources[0].entrants[0].effort).toMatchObject({ runs: 4, runSeconds: 16 });
    expect(describeSources(await readResults([folder], {}))).toEqual([]);
  });

  test.each([
    [{ trials: 9, searchSeconds: 5 }, /cut 8 of the searches short.*after 5 of 9 trials/],
    [{ trials: 5, searchSeconds: 5 }, /^$/],
    [{ trials: 9, searchSeconds: 6 }, /^$/],
  ])("warns of five trials of a second each only if their time ran out (%j)", async (definition, message) => {
    const study = makeStudy({ ...shape, trials: 5 });
    const methods = study.methods.map((method) => ({ ...method, definition }));
    const [{ warnings }] = await readResults([save({ ...study, methods })], { trials: true });
    expect(warnings.map((warning) => warning.message).join()).toMatch(message);
  });

  test("tells each method's searches and their cost before any result", async () => {
    const study = makeStudy({ ...shape, trials: 5, errorOf: () => undefined });
    const [{ effort }] = (await readResults([save(study)], { trials: true }))[0].entrants;
    expect(effort?.searches.map((search) => search.length)).toEqual([5, 5, 5, 5]);
    expect(effort).toMatchObject({ tuningSeconds: 20, runs: 0 });
  });
});

describe("a table", () => {
  const HEAD = "dataset,backbone,objective,rmse_mean,rmse_std\n";

  test("may come from a spreadsheet, with its own spelling of names and numbers", async () => {
    const { by } = await rank([
      save("Dataset;Method;RMSE Mean;RMSE Std\r\na;MSE;2,0;0,1\r\na;Mine;1,5;0,1\r\n"),
    ]);
    expect(by.Mine).toMatchObject({ medianGainPercent: 25, wins: 1 });
  });

  test.each([
    [
      "dataset,objective,rmse\na,mse,1\n",
      /has no column "rmse_mean" or "test_rmse" or "test_logLoss" or "metric_error", only "dataset"/,
    ],
    [`${HEAD}a,mlp,mse,1,0\n,mlp,mae,1,0\n`, /"dataset" on row 2 is blank/],
    [`${HEAD}a,mlp,mse,-1,0\n`, /"rmse_mean" on row 1 is -1/],
    [`${HEAD}a,mlp,mse,1,0\na,mlp,mae,about one,0\n`, /"rmse_mean".*about one/],
    [`${HEAD}a,mlp,mse,1,0\na,mlp,mse,2,0\n`, /"mse" has more than one result on "a"/],
    [HEAD, /no result/],
  ])("is refused with its fault: %j", async (content, message) => {
    await expect(rank([save(content)])).rejects.toMatchObject({
      blame: "input",
      message: expect.stringMatching(message),
    });
  });
});
