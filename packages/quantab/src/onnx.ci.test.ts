/** Exported models under ONNX Runtime. Expected values are the model's own. */
import { readdirSync, readFileSync } from "node:fs";
import { adaqrObjectives } from "@quantab/adaqr";
import * as core from "@quantab/core";
import { tableForModel } from "@quantab/core/rows";
import { objectives } from "@quantab/objectives";
import { toOnnx } from "@quantab/onnx";
import { beforeAll, describe, expect, test } from "vitest";
import { readModel, writeModel } from "../../model/src/file.js";
import { answersOf, differences, feedsOf } from "../../onnx/src/fixtures/compare.js";
import { runOnnx } from "../../onnx/src/fixtures/runtime.js";
import { drawsOn } from "./fixtures/released/draws.js";
import { sales } from "./fixtures/sales.js";
import { fit, loadModel, type Model } from "./index.js";

const LEVELS = [0.001, 0.05, 0.5, 0.8, 0.95];
const TARGETS = ["price", "band", "dear"];
const plugins = [drawsOn(core)];
const [train, validation, fresh] = [sales(300, 0), sales(260, 1), sales(20, 2)];
const FEATURES = Object.keys(train[0]).filter((name) => !TARGETS.includes(name));
const [first] = fresh;
const probes = [
  ...fresh,
  // These lie on knots and thresholds.
  ...train.slice(0, 20),
  ...FEATURES.map((name) => ({ ...first, [name]: null })),
  Object.fromEntries(FEATURES.map((name) => [name, null])),
  { ...first, shop: "Atlantis", code: "77", member: "perhaps", garden: 0.5 },
  { ...first, size: Infinity, latitude: -1e300, rooms: -999, sold: new Date("2024-02-29T23:59:59.999Z") },
  { ...first, size: -1, serial: 0, sold: new Date("1800-01-01") },
];

function fitted(target, options) {
  const ignore = TARGETS.filter((name) => name !== target);
  const roles = { target, ignore, gaps: ["-999", "unknown"], categorical: ["code"] };
  return fit(train, { ...roles, validation, plugins, engine: "native", threads: 1, ...options });
}

/** Targets have deviations of 1 to 10. */
async function expectSame(model, rows = probes) {
  const levels = model.calibration && LEVELS;
  const table = tableForModel(
    rows,
    model.schema.columns.map(({ name }) => name),
  );
  const { bytes } = toOnnx(model.toBytes(), { quantiles: levels, plugins });
  const [found] = await runOnnx(bytes, feedsOf(model, table));
  const expected = await answersOf(model, table, levels);
  expect(Object.keys(found).sort()).toEqual(Object.keys(expected).sort());
  expect(Object.entries(differences(expected, found)).filter(([, worst]) => !(worst < 1e-4))).toEqual([]);
}

const MLP = { name: "mlp", layers: 1, width: 8 };
const network = (backbone, objective) => ({ backbone, objective, training: { epochs: 3 } });

describe("networks", () => {
  const SMALL = { width: 8, quantiles: 8, bins: 16, digits: 3, mantissaDigits: 2 };
  test.for([...objectives, ...adaqrObjectives, ...plugins].map(({ definition }) => definition))(
    "with the objective $name",
    async ({ name, options, create }) => {
      const objective = {
        name,
        ...Object.fromEntries(Object.entries(SMALL).filter(([key]) => key in options)),
      };
      await expectSame(
        await fitted(create().task === "classification" ? "band" : "price", network(MLP, objective)),
      );
    },
  );

  test.for([
    { ...MLP, embedding: "cosine", activation: "silu" },
    { ...MLP, embedding: "piecewise", activation: "mish" },
    { ...MLP, embedding: "periodic", layers: 2 },
    { name: "tabm", layers: 2, width: 8, members: 2, bins: 4, embeddingSize: 4 },
    { name: "realmlp", layers: 2, width: 8, members: 2 },
    { name: "tabpack", width: 8, members: 2 },
  ])("with the backbone $name $embedding, under both kinds of preprocessing", async (backbone) => {
    await expectSame(await fitted("price", { ...network(backbone, "mdn"), preset: "paper" }));
    await expectSame(await fitted("dear", network(backbone, "cross-entropy")));
  });

  test("the paper's decoder makes the same draw for a row", async () => {
    const objective = { name: "decoder-normalized", width: 8, digits: 6, topK: 2, temperature: 1 };
    await expectSame(await fitted("price", { ...network(MLP, objective), preset: "paper" }));
  });

  test.for([["size"], ["shop"]])("with the one column %s", async ([kept]) => {
    const ignore = [...FEATURES.filter((name) => name !== kept), "band", "dear"];
    const members = [network(MLP, "quantile"), { backbone: "trees" }, { backbone: "linear" }];
    for (const member of members)
      await expectSame(await fitted("price", { ...member, ignore, categorical: [] }));
  });
});

describe.for(["trees", "linear"])("%s", (name) => {
  test.for(TARGETS)("predicts %s", async (target) => expectSame(await fitted(target, { backbone: name })));
  test("has nothing to learn", async () => {
    const rows = train.map(({ size, shop }) => ({ size, shop, price: 7 }));
    await expectSame(await fit(rows, { target: "price", backbone: name, threads: 1 }));
  });
  test("learns a logarithm", async () =>
    expectSame(await fitted("price", { backbone: { name, logarithm: true } })));
});

describe.for(["price", "band"])("a preset's blend over folds, for %s", (target) => {
  let model: Model;
  beforeAll(async () => {
    model = await fitted(target, { preset: "fast", validation: undefined });
  });

  test("is the model's", async () => {
    expect(model.summary.members.length).toBeGreaterThan(1);
    await expectSame(model);
  });

  test("is that of the model after it is recalibrated", async () => {
    const relabelled = { low: "middle", middle: "high", high: "high" };
    const recent = validation.map((row) => ({ ...row, price: row.price + 3, band: relabelled[row.band] }));
    const moved = await model.recalibrate([...recent, ...train.slice(0, 20)]);
    expect(moved.predict(probes)).not.toEqual(model.predict(probes));
    await expectSame(moved);
  });

  test("takes one row, or none", async () => {
    const [table, levels] = [tableForModel([first], FEATURES), model.calibration && LEVELS];
    const feeds = feedsOf(model, table);
    const empty = Object.fromEntries(Object.entries(feeds).map(([name, cells]) => [name, cells.slice(1)]));
    const [one, none] = await runOnnx(toOnnx(model.toBytes(), { quantiles: levels }).bytes, feeds, empty);
    const worst = Math.max(...Object.values(differences(await answersOf(model, table, levels), one)));
    expect(worst).toBeLessThan(1e-4);
    expect(Object.values(none)).toEqual([[], []]);
  });
});

test.for(["price", "dear"])("members that are monotone in their columns predict %s", async (target) => {
  for (const member of [network(MLP), { backbone: "trees" }, { backbone: "linear" }]) {
    const model = await fitted(target, {
      ...member,
      increasing: ["size", "sold"],
      decreasing: ["longitude"],
    });
    expect(model.schema.columns.filter(({ monotone }) => monotone)).toHaveLength(3);
    await expectSame(model);
  }
});

describe("metrics", () => {
  const withAim = (model, aim) => loadModel(writeModel({ ...readModel(model.toBytes()), aim }));

  test.for(["mae", "mape", "rmsle", "poisson", "tweedie"])("the point under %s", async (metric) => {
    for (const member of [network(MLP), { backbone: "trees" }])
      await expectSame(await fitted("price", { ...member, metric }));
  });

  test("an aim moves a number and its quantiles, down to its floor", async () => {
    const plain = await fitted("price", { backbone: "trees", metric: "mae" });
    const model = withAim(plain, { factors: [1.2], offsets: [-3], floor: 2 });
    expect(model.predict(probes)).toContain(2);
    await expectSame(model);
  });

  test.for([
    ["dear", "f1"],
    ["band", "balanced-accuracy"],
  ])("the label of %s under %s is not always the likeliest", async ([target, metric]) => {
    const tuned = await fitted(target, { ...network(MLP), metric });
    await expectSame(tuned);
    const model = withAim(tuned, {
      factors: tuned.classes.map((_, i) => 1 + i),
      offsets: tuned.classes.map((_, i) => i / 10),
    });
    expect(model.labels(probes)).not.toEqual(withAim(tuned).labels(probes));
    await expectSame(model);
  });
});

describe("inputs", () => {
  let model: Model;
  beforeAll(async () => {
    model = await fitted("price", { backbone: "linear" });
  });

  test("labels are read in any case and spacing, and so are the spellings of a gap", async () => {
    const spellings = {
      shop: [
        "NEW york",
        " New   York\t",
        "New York.",
        "ZÜRICH",
        "zu\u0308rich",
        "O’HARE–EAST",
        "New\u00a0York",
        "STRAßE",
        "STRASSE",
        "A+B (C)",
        "aab c",
        "st. albans.",
        "St. Albans",
        "York",
        "n/A",
        " NULL ",
        "NaT",
        "nat",
        "#DIV/0!",
        "#div/0!",
        "Unknown",
        "-999.0",
        "  ",
      ],
      code: ["007", "7", "7.0", " 012", "12", "0012"],
      member: ["TRUE", "n", "1", "0", "Yes "],
    };
    const rows = Object.entries(spellings).flatMap(([name, own]) =>
      own.map((label) => ({ ...first, [name]: label })),
    );
    await expectSame(model, rows);
  });

  test("a numeral in another notation, or a letter in another width, is an unseen label, as the manual says", async () => {
    const rows = (...changes) => changes.map((change) => ({ ...first, ...change }));
    const respelled = rows({ code: "1.2e+1" }, { shop: "Ｎew York" });
    const unseen = model.predict(rows({ code: "other" }, { shop: "other" }));
    const [{ prediction }] = await runOnnx(
      toOnnx(model.toBytes()).bytes,
      feedsOf(model, tableForModel(respelled, FEATURES)),
    );
    expect(prediction.flat()).toEqual(unseen.map((value) => expect.closeTo(value, 6)));
    for (const [i, value] of model.predict(respelled).entries()) expect(value).not.toBeCloseTo(unseen[i], 6);
  });

  test("a column may have any name, and values too great for an encoder", async () => {
    const rename = ({ size, shop, price }) => ({ _0: 1e200 * size, "__1 größe/€": shop, price });
    await expectSame(
      await fit(train.map(rename), { target: "price", backbone: "trees", threads: 1 }),
      fresh.map(rename),
    );
  });

  test("a catalogue of 2,000 phrases is known in any case", async () => {
    const rows = Array.from({ length: 4000 }, (_, row) => ({
      car: `Make ${row % 40} Model ${row % 2000} Diesel Estate`,
      price: row % 2000,
    }));
    const model = await fit(rows, { target: "price", words: false, backbone: "linear", threads: 1 });
    const shouted = rows.slice(1, 40).map(({ car }) => ({ car: car.toUpperCase() }));
    expect(new Set(model.predict(shouted)).size).toBeGreaterThan(30);
    await expectSame(model, shouted);
  });

  test("a column of too many labels for patterns knows their own spelling, and says so", async () => {
    const label = (row) => `${row % 150}${"x".repeat(2800)}`;
    const rows = train.map(({ price }, row) => ({ label: label(row), price: price + (row % 150) / 10 }));
    const model = await fit(rows, {
      target: "price",
      categorical: ["label"],
      backbone: "linear",
      threads: 1,
    });
    expect(toOnnx(model.toBytes()).warnings).toMatchObject([{ code: "exact_labels", column: "label" }]);
    await expectSame(model, rows.slice(0, 20));
  });
});

const released = new URL("fixtures/released/", import.meta.url);
const stored = readdirSync(released, { recursive: true }).filter((path) =>
  /(?<!tabicl.*|text)\.quantab$/.test(path),
);

test.for(stored)("the stored model %s", async (path) => {
  const { rows } = JSON.parse(readFileSync(new URL(path.replace(".quantab", ".json"), released), "utf8"));
  // Format 1 reads the label 12e3 as 12000, and a graph does not.
  const plain = rows.map((row) =>
    path.includes("0.1.0") && row.part === "12e3" ? { ...row, part: "12000" } : row,
  );
  await expectSame(loadModel(readFileSync(new URL(path, released)), { plugins }), plain);
});
