/**
 * Stores small models as a release writes them, with what that release predicts from each.
 * The folder is named after the release, unless FOLDER is given, and PATTERN picks models by name.
 *
 *     pnpm exec tsx tools/release/pin-models.ts BUILT_CHECKOUT [FOLDER] [PATTERN]
 */
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Row } from "@quantab/core";
import type { FitOptions } from "quantab";
import { ROOT, readManifest } from "./workspace.js";

const release = resolve(process.argv[2]);
const fixtures = join(ROOT, "packages/quantab/src/fixtures/released");
const [folder = readManifest(release).version, pattern = "."] = process.argv.slice(3);
const out = join(fixtures, folder);
const load = (path: string) => import(pathToFileURL(resolve(release, "packages", path)).href);
const { fit, loadModel }: typeof import("quantab") = await load("quantab/dist/index.js");
const core: typeof import("@quantab/core") = await load("core/dist/index.js");
const draws = (await load(join(fixtures, "draws.ts"))).drawsOn(core);

const LEVELS = [0.05, 0.5, 0.95];
const generator = core.createGenerator(1);
const round = (value: number): number => Number(value.toFixed(3));

const tidy = Array.from({ length: 126 }, (_, i): Row => {
  const [size, age] = [generator.normal(), generator.normal()].map(round);
  const y = round(Math.exp(1 + 0.9 * size + 0.3 * (i % 3) + 0.2 * generator.normal()));
  const kind = size > 0.5 ? "large" : size < -0.5 ? "small" : "middling";
  return { size, age: i % 5 === 0 ? null : age, colour: ["red", "green", "blue"][i % 3], kind, y };
});

/** Spellings that a later reader might tell apart, or take for the same. */
const UNTIDY: Record<string, string[]> = {
  version: ["3.1", "3.10", "3.2", "beta"],
  grade: ["1", "1.0", "2", "2.50"],
  country: ["NA", "DE", "de", " US ", "null", ""],
  part: ["12e3", "12000", "007", "7", "A7"],
  member: ["yes", "Y", "no", "N", "Yes"],
  active: ["TRUE", "false", "true", "FALSE"],
  town: ["Zürich", "Zu\u0308rich", "St. Gallen", "St.  Gallen"],
  price: ["$1,234.50", "$99", "($20.00)", "$2,000", "n/a"],
  weight: ["1,5", "1.234,5", "1.234", "700,25"],
  share: ["12%", "7.5%", "100%", "0%"],
  sold: ["25/03/2021", "03/04/2021", "11/12/2020", "01/02/2022"],
  seen: ["2021-03-04", "2021-03-04T23:30:00Z", "2022-07-01 08:15:00", "2020-12-31T22:00:00-05:00"],
};
const names = Object.keys(UNTIDY);
const untidy = Array.from({ length: 200 }, (): Row => {
  const picks = names.map((name) => generator.integer(UNTIDY[name].length));
  const y = round(picks.reduce((sum, pick) => sum + pick) + generator.normal());
  return { ...Object.fromEntries(names.map((name, i) => [name, UNTIDY[name][picks[i]]])), y };
});
const first = Object.fromEntries(names.map((name) => [name, UNTIDY[name][0]]));
const varied = (cells: Record<string, unknown[]>): Row[] =>
  Object.entries(cells).flatMap(([name, values]) =>
    values.map((value) => ({ ...first, [name]: value }) as Row),
  );
const csvOf = (rows: Row[]): string =>
  `${[Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.map((cell) => `"${cell}"`)).join("\n")}\n`;

// A preset's pack takes megabytes. Narrowed, it has the same folds, encoders and kinds of member.
// The member that learns the logarithm stays the widest, so that it is chosen.
for (const { backbone, logarithm } of (await load("portfolio/dist/designs.js")).DESIGNS) {
  Object.assign(
    backbone,
    { width: logarithm ? 24 : 4, layers: 1 },
    backbone.embedding && { embeddingSize: 2, bins: 4, frequencies: 2 },
  );
}

/** A model records its checkpoint's path, which should say nothing of this checkout. */
function tabicl(kind: string): FitOptions["backbone"] {
  const checkpoint = join(tmpdir(), `tiny-${kind}.ckpt`);
  copyFileSync(join(release, `packages/foundation/src/fixtures/tiny-${kind}.ckpt`), checkpoint);
  return { name: "tabicl", checkpoint, views: 2 };
}

const small = { layers: 1, width: 8 };
const mlp = { name: "mlp", ...small };
const adaqr = { name: "adaqr", quantiles: 8 };
const trees = { name: "trees", rounds: 12, lr: 0.3, leaves: 8 };
const MODELS: Record<string, Partial<FitOptions>> = {
  mlp: { backbone: { ...mlp, embedding: "cosine", embeddingSize: 2, frequencies: 2 }, objective: adaqr },
  tabm: { backbone: { name: "tabm", ...small, members: 2, embeddingSize: 2, bins: 4 }, objective: adaqr },
  realmlp: { backbone: { name: "realmlp", ...small, members: 2, frequencies: 2 }, objective: adaqr },
  tabpack: { backbone: { name: "tabpack", width: 4, members: 2 }, objective: adaqr, training: { epochs: 3 } },
  paper: { preset: "paper", backbone: mlp, objective: adaqr },
  pack: { preset: "default", training: {} },
  quantiles: { backbone: mlp, objective: { name: "quantile", quantiles: 8 } },
  histogram: { backbone: mlp, objective: { name: "hl-gaussian", bins: 16 } },
  mixture: { backbone: mlp, objective: { name: "mdn", components: 2 } },
  samples: { backbone: mlp, objective: draws },
  "no-distribution": { backbone: mlp, objective: "mse" },
  trees: { backbone: { ...trees, logarithm: true }, training: undefined },
  linear: { backbone: { name: "linear", logarithm: true }, training: undefined },
  classes: {
    target: "kind",
    preset: "fast",
    members: [{ backbone: mlp }, { backbone: trees }, { backbone: "linear" }],
  },
  "tabicl-regressor": { backbone: tabicl("regressor"), training: undefined },
  "tabicl-classifier": {
    backbone: tabicl("classifier"),
    training: undefined,
    target: "kind",
    task: "classification",
  },
};

async function pin(
  name: string,
  data: string | Row[],
  options: Partial<FitOptions>,
  rows: Row[],
  tables: Row[][],
): Promise<void> {
  if (!name.match(pattern)) return;
  const path = join(out, `${name}.quantab`);
  await (await fit(data, { target: "y", threads: 1, training: { epochs: 20 }, ...options })).save(path);
  const model = loadModel(readFileSync(path), { plugins: [draws] });
  const { warnings: _, ...answer } = await model.predictAsync(
    rows,
    model.classes ? {} : { quantiles: LEVELS },
  );
  const command = [
    join(release, "packages/quantab/bin/quantab.js"),
    "predict",
    path,
    "-",
    "--quantiles",
    `${LEVELS}`,
  ];
  const files = tables.map(csvOf).map((input) => ({
    input,
    output: execFileSync(process.execPath, command, { input, encoding: "utf8" }),
  }));
  const record = { rows, classes: model.classes, ...answer, noiseVariance: model.noiseVariance(rows), files };
  writeFileSync(join(out, `${name}.json`), `${JSON.stringify(record)}\n`);
}

mkdirSync(out, { recursive: true });
const unseen = [...tidy.slice(120), { ...tidy[121], colour: "mauve" }];
for (const [name, options] of Object.entries(MODELS))
  await pin(name, tidy.slice(0, 120), options, unseen, []);

const table = join(tmpdir(), "untidy.csv");
writeFileSync(table, csvOf(untidy));
const typed = {
  version: [3.1, 3.2],
  grade: [1, 2.5],
  part: [12000, 7],
  member: [true, false],
  active: [true, false],
};
// In the second file the labels all look like numbers.
const files = [varied(UNTIDY), varied({ version: ["3.1", "3.10"], part: ["12e3", "12000", "007", "7"] })];
await pin(
  "untidy",
  table,
  { backbone: mlp, objective: adaqr, categorical: ["grade"] },
  [...files[0], ...varied(typed)],
  files,
);

const WORDS = ["damp", "quiet", "sunny", "narrow", "modern", "noisy", "large", "dark"];
const homes = Array.from({ length: 126 }, (): Row => {
  const picks = Array.from({ length: 7 }, () => generator.integer(WORDS.length));
  const [lat, lon] = [generator.normal(), generator.normal()].map(round);
  const y = round(picks.filter((pick) => pick < 3).length + 3 * Number(lat + lon > 0));
  return { note: picks.map((pick) => WORDS[pick]).join(" "), lat, lon, y };
});
const members = [{ backbone: { ...trees, growth: "leafwise" } }, { backbone: "linear" }];
await pin(
  "text",
  homes.slice(0, 120),
  { members, preset: "fast", training: undefined },
  homes.slice(120),
  [],
);
