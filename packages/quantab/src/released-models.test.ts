/** Expected values are what each release itself predicted: see tools/release/pin-models.ts. */
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as core from "@quantab/core";
import { afterAll, describe, expect, test, vi } from "vitest";
import { main } from "./cli/main.js";
import { drawsOn } from "./fixtures/released/draws.js";
import { loadModel } from "./load.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const stored = readdirSync(here("fixtures/released"), { recursive: true })
  .filter((path) => path.endsWith(".quantab"))
  .map((path) => path.replace(".quantab", ""));
const folder = mkdtempSync(join(tmpdir(), "quantab-"));
afterAll(() => rmSync(folder, { recursive: true }));

const LEVELS = [0.05, 0.5, 0.95];
/** Targets are of the order of 10, and processors round float32 differently. */
const near = (value) => (Array.isArray(value) ? value.map(near) : value && expect.closeTo(value, 3));
const numbersIn = (csv) =>
  csv
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(",").map(Number));

describe.each(stored)("the released model %s", (name) => {
  const path = here(`fixtures/released/${name}.quantab`);
  const { rows, files, ...then } = JSON.parse(readFileSync(here(`fixtures/released/${name}.json`), "utf8"));
  const [kind] = /regressor|classifier/.exec(name) ?? [];
  const checkpoint = kind && here(`../../foundation/src/fixtures/tiny-${kind}.ckpt`);

  test("predicts as it did, and is written back byte for byte", async () => {
    const bytes = readFileSync(path);
    const model = loadModel(bytes, { plugins: [drawsOn(core)], checkpoint });
    expect(model.classes).toEqual(then.classes);
    expect(model.predict(rows)).toEqual(near(then.predictions));
    expect(model.noiseVariance(rows)).toEqual(near(then.noiseVariance));
    const now = await model.predictAsync(rows, { quantiles: then.quantiles && LEVELS });
    expect(now.quantiles).toEqual(near(then.quantiles));
    expect(now.probabilities).toEqual(near(then.probabilities));
    expect(Buffer.compare(model.toBytes(), bytes)).toBe(0);
  });

  test.for(files)(
    "reads the cells of CSV file %# as it did",
    async ({ input, output }, { onTestFinished }) => {
      const warnings = vi.spyOn(process.stderr, "write").mockReturnValue(true);
      onTestFinished(() => warnings.mockRestore());
      const [data, out] = [join(folder, "rows.csv"), join(folder, "out.csv")];
      writeFileSync(data, input);
      expect(await main(["predict", path, data, "--quantiles", `${LEVELS}`, "--out", out])).toBe(0);
      expect(numbersIn(readFileSync(out, "utf8"))).toEqual(near(numbersIn(output)));
    },
  );
});
