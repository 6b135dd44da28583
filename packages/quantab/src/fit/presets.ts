/** What each preset trains. */
import { adaqr } from "@quantab/adaqr";
import { mlp } from "@quantab/backbones";
import { createGenerator } from "@quantab/core";
import { muon } from "@quantab/optimizers";
import { packRecipes, resolveRecipe } from "@quantab/training";
import type { Candidate, Part } from "@quantab/training/internal";
import type { Chosen } from "./choices.js";

export interface Plan {
  /** How many folds to make when the user gives no validation rows; 1 holds out a fifth. */
  readonly folds: number;
  readonly candidates: readonly Candidate[];
}

export function planOf(chosen: Chosen, train: Part, seed: number): Plan {
  const { preset, backbone = mlp(), objective = adaqr(), optimizer = muon(), training } = chosen;
  if (chosen.backbone || preset === "paper") {
    const recipes = packRecipes(
      { backbone, objective, optimizer, training },
      createGenerator(seed).fork("pack"),
    );
    const { pack } = backbone;
    const encoder: Candidate["encoder"] =
      preset === "paper" ? { recipe: "paper", binaryAsCategory: !!pack } : { recipe: "practical" };
    return { folds: 1, candidates: [{ recipes, pack, encoder }] };
  }
  const rows = train.targets.length;
  const batchSize = rows < 5000 ? 128 : 512;
  const epochSteps = Math.min(50, Math.max(10, Math.round(rows / batchSize)));
  const scales = [0.3, 0.1, 1, 0.03, 0.1, 3, 0.03, 0.3].slice(0, preset === "fast" ? 2 : 8);
  const candidates = scales.map((frequencyScale, i): Candidate => {
    const recipe = resolveRecipe({
      backbone: mlp({
        width: 128,
        embedding: "cosine",
        embeddingSize: 12,
        frequencyScale,
        dropout: 0.15 * (i % 2),
      }),
      objective: chosen.objective ?? adaqr({ quantiles: 32, regularizer: 0.4 }),
      optimizer: chosen.optimizer ?? muon({ muonLr: 0.02, lr: 0.002, weightDecay: 0.03 }),
      training: {
        batchSize,
        epochSteps,
        epochs: 40,
        patience: 8,
        averageSteps: 2 * epochSteps,
        clipNorm: 0,
        ...training,
      },
    });
    return { recipes: [recipe], encoder: { recipe: "practical" } };
  });
  return { folds: rows < 5000 ? 5 : 1, candidates };
}
