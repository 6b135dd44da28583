/**
 * Prints, for several recipes, the time that `fit` foretold and the time that it then took.
 *
 *     pnpm tool tools/test-time/forecast.ts CHECKPOINT DATA.csv TARGET
 */
import { fit } from "quantab";

const RECIPES: Record<string, string | number>[] = [
  { views: 32 },
  { adapt: "diagscale" },
  { adapt: "full" },
  { pool: 4 },
  { adapt: "diagscale", pool: 4 },
  { context: "attention", neighbours: 50 },
  { expand: "features" },
];
const [checkpoint, data, target] = process.argv.slice(2);

for (const recipe of RECIPES) {
  let [foretold, began] = ["", 0];
  await fit(data, {
    target,
    backbone: { name: "tabicl", checkpoint, ...recipe },
    onProgress({ notice }) {
      if (notice?.startsWith("Recipe")) [foretold, began] = [notice, performance.now()];
    },
  });
  console.log(`${foretold} It took ${((performance.now() - began) / 1000).toPrecision(2)} s.`);
}
