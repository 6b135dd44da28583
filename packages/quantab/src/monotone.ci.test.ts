/** The guarantee through whole presets: every metric's aim, the blend, rounding for storage, calibration, refit and recalibration. */
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answerOf, DIRECTIONS, flats, sweep, TOLERANCE } from "./fixtures/monotone.js";
import { fit, loadModel, tune } from "./index.js";

const PRICE = { target: "price", ignore: ["sold"], preset: "fast" };
const SOLD = { target: "sold", ignore: ["price"], preset: "fast" };
/** A label says less than a price, so it takes more rows to learn every reversal. */
const rowsFor = ({ target }, seed) => flats(target === "sold" ? 700 : 250, seed);
const worst = (moves, way) => Object.values(moves).map((move) => move[way]);

const CASES = [
  PRICE,
  SOLD,
  { ...PRICE, refit: true, time: "day" },
  { ...PRICE, preset: "default", validation: flats(100, 100), training: { epochs: 3 } },
  { ...SOLD, preset: "default", validation: flats(100, 100), training: { epochs: 3 } },
  ...["mae", "mape", "rmsle", "poisson", "tweedie"].map((metric) => ({
    ...PRICE,
    metric,
    refit: metric === "mae",
  })),
  ...["brier", "auc", "f1"].map((metric) => ({ ...SOLD, metric, refit: metric === "f1" })),
  { ...PRICE, engine: "wasm", members: [{ backbone: "trees" }, { training: { epochs: 5 } }] },
];

test.each(CASES.map((options, seed) => ({ metric: "its own", ...options, seed, options })))(
  "case $seed finds no violation: $target, $preset, $metric",
  async ({ options, seed }) => {
    const model = loadModel(
      (await fit(rowsFor(options, seed), { ...options, ...DIRECTIONS, seed })).toBytes(),
    );
    const moves = await sweep(answerOf(model), seed, 16, 40);
    expect(Math.max(...worst(moves, "wrong"))).toBeLessThanOrEqual(TOLERANCE);
    expect(worst(moves, "right").filter((move) => move > 0.01).length).toBeGreaterThan(2);

    // Recent rows in which every effect has turned round must not turn the model.
    const turned = flats(200, 200 + seed).map((row) => ({
      ...row,
      price: 3e4 / row.price,
      sold: row.sold === "no" ? "yes" : "no",
    }));
    const later = await sweep(answerOf(await model.recalibrate(turned)), seed);
    expect(Math.max(...worst(later, "wrong"))).toBeLessThanOrEqual(TOLERANCE);

    // The methods that block run on another engine.
    const plain = (rows) =>
      model.classes ? model.probabilities(rows).map((own) => own[1]) : model.predict(rows);
    expect(Math.max(...worst(await sweep(plain, seed, 2, 8), "wrong"))).toBeLessThanOrEqual(TOLERANCE);
  },
);

test("a tuned model keeps its directions", async () => {
  const [study, backbone] = [
    mkdtempSync(join(tmpdir(), "quantab-monotone-")),
    { name: "mlp", layers: 1, width: 16 },
  ];
  const options = { target: "price", ignore: ["sold"], ...DIRECTIONS, backbone, training: { epochs: 8 } };
  const model = await tune(flats(250, 0), { ...options, study, trials: 2 });
  expect(Math.max(...worst(await sweep(answerOf(model), 0), "wrong"))).toBeLessThanOrEqual(TOLERANCE);
});

test.each([PRICE, SOLD])(
  "without the directions, each column fails the same search: $target",
  async (options) => {
    const moves = await sweep(answerOf(await fit(rowsFor(options, 0), options)), 0, 16, 40);
    expect(Math.min(...worst(moves, "wrong"))).toBeGreaterThan(0.01);
  },
);
