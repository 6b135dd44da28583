import { adaqrObjectives } from "@quantab/adaqr";
import { mlp, realmlp, tabm, tabpack } from "@quantab/backbones";
import { synthetic } from "@quantab/datasets/loaders";
import { objectives } from "@quantab/objectives";
import { optimizers } from "@quantab/optimizers";
import { describe, test } from "vitest";
import { backboneChecks, type Check, loaderChecks, objectiveChecks, optimizerChecks } from "./index.js";

function run(name: string, checks: Check[]) {
  describe(name, () => {
    for (const check of checks) test(check.name, check.run);
  });
}

for (const { definition } of [...objectives, ...adaqrObjectives]) {
  const small = Object.entries({ width: 8, quantiles: 16, bins: 32 }).filter(
    ([name]) => name in definition.options,
  );
  run(definition.name, objectiveChecks(definition.create(Object.fromEntries(small))));
}

for (const backbone of [
  mlp({ width: 8 }),
  tabm({ width: 8, members: 2, bins: 4, embeddingSize: 4 }),
  realmlp({ width: 8, members: 2 }),
  tabpack({ width: 8, members: 2 }),
]) {
  run(backbone.name, backboneChecks(backbone));
}

for (const optimizer of optimizers) run(optimizer.definition.name, optimizerChecks(optimizer));

run("synthetic", loaderChecks(synthetic({ rows: 100, width: 8 })));
