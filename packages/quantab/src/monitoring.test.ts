/** Contributions, drift and recalibration, through fitted models and the command. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deviation, mean } from "@quantab/core";
import { loadModel as loadPortably } from "@quantab/model";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { quantab } from "./fixtures/command.js";
import { backgroundOf, enumerate } from "./fixtures/shapley.js";
import { SMALL, shop } from "./fixtures/shop.js";
import { type FittedModel, fit } from "./index.js";

const root = mkdtempSync(join(tmpdir(), "quantab-"));
afterAll(() => rmSync(root, { recursive: true }));
const at = (name) => join(root, name);
const file = (name, rows) => {
  writeFileSync(at(name), JSON.stringify(rows));
  return at(name);
};

const [train, fresh] = [shop(500, 0), shop(800, 1)];
const changed = (change) => fresh.map((row, i) => ({ ...row, ...change(row, i) }));
const total = (record) => Object.values(record).reduce((a, b) => a + b);
const near = (record, digits) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, expect.closeTo(value, digits)]));
const released = loadPortably(readFileSync(new URL("fixtures/released/0.1.0/mlp.quantab", import.meta.url)));
const oldRows = Array.from({ length: 60 }, (_, i) => ({
  size: i / 30,
  age: 1,
  colour: "red",
  kind: "small",
  y: 10 + (i % 7),
}));

let numbers: FittedModel;
let classes: FittedModel;
beforeAll(async () => {
  numbers = await fit(train, { ...SMALL, target: "price", ignore: ["band"] });
  classes = await fit(train, { ...SMALL, target: "band", ignore: ["price"] });
  await numbers.save(at("numbers"));
});

describe("contributions", () => {
  const names = ["size", "age", "town", "day", "review", "rooms"];
  const odd = { ...fresh[1], age: null, rooms: null, town: "west" };

  const largestError = (found, exact) =>
    Math.max(...Object.keys(exact).map((key) => Math.abs(found[key] - exact[key])));

  test("of numbers match the enumeration of six columns to 2% of the deviation, and sum to the prediction", async () => {
    const answer = async (rows) => (await numbers.predictAsync(rows)).predictions;
    const spread = deviation(train.map(({ price }) => price));
    for (const row of [fresh[0], odd]) {
      const [found] = numbers.contributions([row]);
      expect(largestError(found, await enumerate(answer, row, backgroundOf(numbers), names))).toBeLessThan(
        0.02 * spread,
      );
      expect(total(found)).toBeCloseTo(numbers.predict([row])[0], 12);
    }
  });

  test("of classes explain the predicted class, or the one that is named", async () => {
    const [predicted] = classes.predict([odd]);
    const answer = async (rows) =>
      (await classes.predictAsync(rows)).probabilities.map((each) => each[predicted]);
    const [found] = classes.contributions([odd]);
    expect(largestError(found, await enumerate(answer, odd, backgroundOf(classes), names))).toBeLessThan(
      0.01,
    );
    const totals = classes.classes.map((label) => total(classes.contributions([odd], { label })[0]));
    expect(totals).toEqual(classes.probabilities([odd])[0].map((p) => expect.closeTo(p, 12)));
    expect(() => classes.contributions([odd], { label: "huge" })).toThrow('no class "huge"');
  });

  test("have one base, depend on no other row, and agree on every engine", async () => {
    const rows = fresh.slice(0, 3);
    const together = numbers.contributions(rows);
    expect(new Set(together.map(({ base }) => base)).size).toBe(1);
    expect(numbers.contributions([rows[2]])).toEqual([together[2]]);
    expect(loadPortably(numbers.toBytes()).contributions([rows[2]])).toEqual([near(together[2], 4)]);
    const { contributions, predictions } = await numbers.predictAsync(rows, { contributions: true });
    expect(contributions.map(total)).toEqual(predictions.map((value) => expect.closeTo(value, 12)));
    expect(numbers.contributions([])).toEqual([]);
  });

  test("are written for each row of a file", async () => {
    const rows = fresh.slice(0, 3).map((row, id) => ({ ...row, id, town: id === 2 ? "west" : row.town }));
    const { stdout, stderr } = await quantab(
      "predict",
      at("numbers"),
      file("rows.json", rows),
      "--contributions",
      "--keep",
      "id",
    );
    const [head, ...lines] = stdout.trim().split("\n");
    expect(head).toBe(`id,prediction,base,${names.map((name) => `c_${name}`)}`);
    const cells = lines.map((line) => line.split(",").map(Number));
    expect(cells.map(([id]) => id)).toEqual([...rows.keys()]);
    for (const [, prediction, ...parts] of cells) expect(total(parts)).toBeCloseTo(prediction, 12);
    expect(stderr).toContain("row 3");
  });
});

describe("drift", () => {
  test("finds none in fresh rows, and scores them if they have the target", async () => {
    const { scores } = await numbers.evaluate(fresh);
    const bias = mean(numbers.predict(fresh)) - mean(fresh.map(({ price }) => price));
    expect(await numbers.drift(fresh)).toMatchObject({
      drifted: false,
      bias: expect.closeTo(bias, 4),
      coverage90: scores.coverage90,
    });
    for (const price of [undefined, null])
      expect(await numbers.drift(changed(() => ({ price })))).not.toHaveProperty("coverage90");
  });

  test.for([
    ["size", "values", ({ size }) => size + 0.7],
    ["size", "range", ({ size }, i) => (i % 12 ? size : 1000)],
    ["age", "gaps", ({ age }, i) => (i % 4 ? age : null)],
    ["rooms", "values", ({ rooms }) => Math.max(rooms, 1)],
    ["town", "labels", ({ town }, i) => (i % 3 ? town : "east")],
    ["town", "unseen", ({ town }, i) => (i % 10 ? town : "west")],
    ["review", "length", ({ review }) => `${review} ${review}`],
    ["review", "words", ({ review }) => review.replaceAll(/[aeo]/g, "u")],
    ["day", "range", () => new Date(0)],
  ])("names %s, and no other column, for a change of its %s", async ([name, of, cell]) => {
    const { columns } = await classes.drift(changed((row, i) => ({ [name]: cell(row, i), band: null })));
    expect(columns.filter(({ drifted }) => drifted)).toMatchObject([
      { name, changes: expect.arrayContaining([expect.objectContaining({ of })]) },
    ]);
  });

  test("is not raised by a later week, by one stray row, or by a column that is ignored", async () => {
    const week = changed((_, i) => ({ day: new Date(Date.UTC(2025, 1, 1 + (i % 7))), price: null }));
    expect((await numbers.drift(week)).drifted).toBe(false);
    expect((await numbers.drift([{ size: 1000, town: "west" }])).drifted).toBe(false);
    expect(
      (
        await numbers.drift(
          changed(() => ({ rooms: 0 })),
          { ignore: ["rooms"] },
        )
      ).drifted,
    ).toBe(false);
    await expect(numbers.drift(fresh, { ignore: ["room"] })).rejects.toThrow('no feature "room"');
    await expect(numbers.drift([])).rejects.toThrow("no rows");
  });

  test("is raised by a clock that jumps, and not by one that runs on", async () => {
    const rows = (from, count) =>
      fresh.slice(0, count).map(({ size, price }, i) => ({ size, price, year: from + (i % 4) }));
    const model = await fit(rows(2010, 400), {
      target: "price",
      time: "year",
      backbone: "linear",
      threads: 1,
    });
    const moved = async (own) => (await model.drift(own)).columns.filter(({ drifted }) => drifted);
    expect(await moved(rows(2013, 200))).toEqual([]);
    for (const from of [13, 2030])
      expect(await moved(rows(from, 200))).toMatchObject([
        { name: "year", changes: [{ of: "range", now: 1 }] },
      ]);
    expect(
      (await numbers.drift(changed(() => ({ day: new Date(Date.UTC(2044, 0)), price: null })))).drifted,
    ).toBe(true);
  });

  test("is not raised where the target is blank for one kind of row, as it was in training", async () => {
    const holed = (rows) =>
      rows.map(({ size, town, price }) => ({ size, town, price: size > 0.3 ? null : price }));
    const model = await fit(holed(train), { target: "price", backbone: "linear", threads: 1 });
    for (const rows of [holed(fresh), fresh.map(({ size, town }) => ({ size, town }))])
      expect((await model.drift(rows)).columns.filter(({ drifted }) => drifted)).toEqual([]);
  });

  test("lists first the label that has gained most", async () => {
    // Half of 60 even labels take all the rows, and none gains the 3 points that would name it alone.
    const rows = Array.from({ length: 1200 }, (_, i) => ({ town: `t${i % 60}`, y: i % 7 }));
    const model = await fit(rows, { target: "y", backbone: "linear", threads: 1 });
    const later = rows.map((_, i) => ({ town: `t${i < 10 ? 27 : i % 30}` }));
    const [{ labels }] = (await model.drift(later)).columns[0].changes;
    expect([labels.length, labels[0]]).toEqual([30, "t27"]);
  });

  test("is raised by targets that leave their intervals", async () => {
    const found = await numbers.drift(changed(({ price }) => ({ price: price + 3 })));
    expect(found).toMatchObject({ drifted: true, undercovered: true, bias: expect.closeTo(-3, 0) });
    expect(found.columns.some(({ drifted }) => drifted)).toBe(false);
  });

  test("is raised by a lean that the intervals still cover, and not by noise alone", async () => {
    // A shift of 0.6 of the error's deviation puts 47% above the upper quartile, and leaves 84% covered.
    const { rmse } = (await numbers.evaluate(fresh)).scores;
    const leaning = await numbers.drift(changed(({ price }) => ({ price: price + 0.6 * rmse })));
    expect(leaning).toMatchObject({ drifted: true, biased: true, undercovered: false });
    const noisy = await numbers.drift(
      changed(({ price }, i) => ({ price: price + (i % 2 ? 2 : -2) * rmse })),
    );
    expect(noisy).toMatchObject({ biased: false, undercovered: true });
    const other = changed(({ band }, i) => ({ band: band === "middle" && i % 2 ? "low" : band }));
    expect([(await classes.drift(fresh)).biased, (await classes.drift(other)).biased]).toEqual([false, true]);
  });

  test("says so when there is no target to check", async () => {
    const rows = file(
      "renamed.json",
      fresh.map(({ price, ...row }) => ({ ...row, cost: price })),
    );
    expect((await quantab("drift", at("numbers"), rows)).stdout).toContain(
      "bias and coverage are not checked",
    );
  });

  test("gives the command the status 3 under --check alone, and a page in which names stay text", async () => {
    const rows = file(
      "&b&.json",
      changed(() => ({ town: "<script>" })),
    );
    const plain = await quantab("drift", at("numbers"), rows, "--out", at("drift.html"));
    expect(plain).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("town  unseen labels: 0.0% expected, 100.0% now"),
    });
    expect(readFileSync(at("drift.html"), "utf8")).toMatch(/Drift in &#38;b&#38;.*&#60;script&#62;/s);
    const checked = await quantab("drift", at("numbers"), rows, "--check", "--json");
    process.exitCode = 0;
    expect([checked.status, JSON.parse(checked.stdout).drifted]).toEqual([3, true]);
  });
});

describe("recalibrate", () => {
  test("takes out a bias and widens the intervals, in place", async () => {
    const rows = changed(({ price }, i) => ({ price: price + 20 + ((i % 5) - 2) }));
    await numbers.save(at("own"));
    const data = file("recent.json", rows.slice(0, 400));
    expect((await quantab("recalibrate", at("own"), data, "--out", at("own"))).status).toBe(0);
    const model = loadPortably(readFileSync(at("own")));
    const { scores } = await model.evaluate(rows.slice(400));
    expect(Math.abs(scores.bias)).toBeLessThan(0.25);
    expect(Math.abs(scores.coverage90 - 0.9)).toBeLessThan(0.05);
    // Only the noise should widen them: ±2 beside the model's own ±1.5 or so.
    expect(mean(model.quantiles(rows, [0.05, 0.95]).map(([low, high]) => high - low))).toBeLessThan(6.5);
    expect(total(model.contributions([rows[0]])[0])).toBeCloseTo(model.predict([rows[0]])[0], 10);
    expect((await quantab("recalibrate", at("own"), data, "--out", data)).stderr).toContain("also an input");

    const back = await model.recalibrate(fresh.slice(0, 400));
    expect(Math.abs((await back.evaluate(fresh.slice(400))).scores.bias)).toBeLessThan(0.2);
    expect(back.summary.notes.filter((note) => note.startsWith("Recalibrated"))).toHaveLength(1);
  });

  test("follows classes whose shares have changed", async () => {
    const rows = shop(2400, 2).filter(({ band }, i) => band === "high" || i % 6 === 0);
    const [recent, later] = [rows.slice(0, 450), rows.slice(450)];
    const [before, after] = [
      await classes.drift(later),
      await (await classes.recalibrate(recent)).drift(later),
    ];
    expect(Math.abs(before.bias)).toBeGreaterThan(0.1);
    expect(Math.abs(after.bias)).toBeLessThan(0.04);
    expect(Math.abs(after.coverage90 - 0.9)).toBeLessThan(0.05);
  });

  test("under a time, allows for the drift that the recent rows show", async () => {
    const line = (from, to) =>
      fresh.slice(from, to).map(({ size }, i) => {
        const day = from + i;
        return { day: new Date(Date.UTC(2020, 0, day)), x: day % 7, y: size + Math.max(0, day - 400) / 100 };
      });
    const coverages = [];
    for (const time of [undefined, "day"]) {
      const model = await fit(line(0, 400), { target: "y", time, backbone: "linear", preset: "fast" });
      const recalibrated = await model.recalibrate(line(400, 600).reverse());
      coverages.push((await recalibrated.evaluate(line(600, 700))).scores.coverage90);
    }
    expect(coverages[0]).toBeLessThan(0.75);
    expect(coverages[1]).toBeGreaterThan(coverages[0] + 0.1);
  });

  test("refuses rows of one class or with a renamed one, and warns of a class that is scarce", async () => {
    const refusal = (label) => ({ code: "missing_class", message: expect.stringContaining(`"${label}"`) });
    const high = fresh.filter(({ band }) => band === "high");
    await expect(classes.recalibrate(high)).rejects.toMatchObject(refusal("low"));
    const renamed = changed(({ band }) => ({ band: band === "high" ? "top" : band }));
    await expect(classes.recalibrate(renamed)).rejects.toMatchObject(refusal("high"));
    const { warnings } = await classes.recalibrate(
      changed(({ band }) => ({ band: band === "high" ? "middle" : band })),
    );
    expect(warnings).toMatchObject([{ code: "scarce_class", details: { labels: ["high"] } }]);
    expect((await classes.recalibrate(fresh)).warnings).toEqual([]);
  });

  test("refuses too few rows, and warns of few", async () => {
    await expect(numbers.recalibrate(fresh.slice(0, 29))).rejects.toThrow(
      "at least 30 rows with a target, and there are 29",
    );
    expect((await numbers.recalibrate(fresh.slice(0, 36))).warnings.at(-1).message).toContain("off by 0.10");
  });
});

describe("training rows", () => {
  const codesOf = async (model, rows) =>
    [await model.recalibrate(rows), await model.drift(rows)].flatMap(({ warnings }) =>
      warnings.map(({ code }) => code),
    );

  test.for([
    ["price", "band"],
    ["band", "price"],
  ])("of %s are named by recalibrate and drift, and fresh ones are not", async ([target, other]) => {
    const backbone = { name: "trees", lr: 0.3, patience: 5 } as const;
    const model = await fit(train, {
      target,
      ignore: [other, "review"],
      backbone,
      preset: "fast",
      threads: 1,
    });
    expect(await codesOf(model, train)).toEqual(["training_rows", "training_rows"]);
    expect(await codesOf(model, fresh)).toEqual([]);
  });

  test("are not suspected of fresh rows whose sets cover more because they are easy", async () => {
    const sided = (rows) => rows.map(({ size }) => ({ size, side: size > 0 ? "large" : "small" }));
    const model = await fit(sided(train), { target: "side", backbone: "linear", threads: 1 });
    const easy = sided(fresh.filter(({ size }) => Math.abs(size) > 0.1));
    const { scores } = await model.evaluate(easy);
    expect(scores.logLoss).toBeLessThan(0.6 * model.summary.validationError);
    expect(scores.setCoverage90).toBe(1);
    expect(await codesOf(model, easy)).toEqual([]);
  });

  test("are not suspected of fresh rows whose error is low only because they miss a heavy tail", async () => {
    const tailed = train.map(({ size, price }, i) => ({ size, price: price + (i % 50 ? 0 : 15 + i / 20) }));
    const model = await fit(tailed, { target: "price", backbone: "linear", threads: 1 });
    expect((await model.evaluate(fresh)).scores.rmse).toBeLessThan(0.6 * model.summary.validationError);
    expect(await codesOf(model, fresh)).toEqual([]);
  });
});

describe("targets that are spoilt", () => {
  test.for([
    ["smaller", (price) => `${price.toFixed(2)}%`],
    ["larger", (price) => 100 * price],
  ])("are named if they are many times %s, and recalibrate nothing", async ([how, written]) => {
    const rows = changed(({ price }) => ({ price: written(price) }));
    const fault = { code: "target_scale", message: expect.stringContaining(`many times ${how}`) };
    await expect(numbers.recalibrate(rows)).rejects.toMatchObject(fault);
    for (const { warnings } of [await numbers.drift(rows), await numbers.evaluate(rows)])
      expect(warnings).toContainEqual(expect.objectContaining(fault));
  });

  test("by a code for unknown are named, and count as blank in drift and recalibration", async () => {
    const [coded, blank] = [-999, null].map((code) =>
      changed(({ price }, i) => ({ price: i % 25 ? price : code })),
    );
    const [drift, model] = [await numbers.drift(coded), await numbers.recalibrate(coded)];
    expect(drift.bias).toBe((await numbers.drift(blank)).bias);
    expect(model.toBytes()).toEqual((await numbers.recalibrate(blank)).toBytes());
    for (const { warnings } of [drift, model, await numbers.evaluate(coded)])
      expect(warnings).toContainEqual(
        expect.objectContaining({ code: "wild_target", details: expect.objectContaining({ count: 32 }) }),
      );
  });
});

test("a model of format 1 can be recalibrated, and says what it lacks for the rest", async () => {
  const model = loadPortably((await released.recalibrate(oldRows)).toBytes());
  expect(mean(model.predict(oldRows))).toBeCloseTo(13, 0);
  expect(() => released.contributions(oldRows)).toThrow("Fit it again");
  await expect(released.drift(oldRows)).rejects.toMatchObject({ code: "no_profile" });
});
