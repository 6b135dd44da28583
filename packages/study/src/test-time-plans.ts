/** The comparisons of Ning et al. (arXiv:2610.12005) on TabArena, as plans for TabICL, whose weights are open. */
import type { OptionValues } from "@quantab/core";
import type { Plan } from "./plan.js";

/** TabArena's 51 tasks on OpenML, as runs of ids from the first to the last. */
const TASKS = [
  [363612, 363616],
  [363618, 363621],
  [363623, 363632],
  [363671, 363679],
  [363681, 363686],
  [363689, 363689],
  [363691, 363691],
  [363693, 363694],
  [363696, 363700],
  [363702, 363702],
  [363704, 363708],
  [363711, 363712],
].flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, i) => first + i));

/** Each recipe beside the default model, untuned, on three repeats of three folds. */
function onTabArena(description: string, recipes: Readonly<Record<string, OptionValues>>): Plan {
  return {
    description,
    datasets: TASKS.map((task) => ({ name: "openml", task })),
    methods: Object.entries({ default: {}, ...recipes }).map(([name, recipe]) => ({
      name,
      backbone: { name: "tabicl", ...recipe },
    })),
    folds: { count: 3, repeats: 3 },
    trials: 0,
    seeds: 1,
  };
}

const each = <Value extends string | number>(
  values: readonly Value[],
  recipeOf: (value: Value) => OptionValues,
  suffix = "",
): Record<string, OptionValues> =>
  Object.fromEntries(values.map((value) => [value + suffix, recipeOf(value)]));

const GREEDY = { pool: 96, reducer: "greedy" };

export const testTimePlans: Readonly<Record<string, Plan>> = {
  adaptation: onTabArena("Five kinds of adaptation, and each of SoftScale's branches.", {
    ...each(["diagscale", "softscale", "lora", "ia3", "full"], (adapt) => ({ adapt })),
    ...each(["s", "g"], (branch) => ({ adapt: "softscale", branch }), "-branch"),
  }),
  aggregation: onTabArena("More views, and the pool of 96 under each reducer.", {
    ...each([16, 32, 48, 64], (views) => ({ views }), "-views"),
    ...each(["uniform", "best", "greedy"], (reducer) => ({ pool: 96, reducer })),
  }),
  context: onTabArena("Retrieval with its control, and the three expansions, all without the guard.", {
    ...each(["attention", "random"], (context) => ({ context, guard: false }), "-context"),
    ...each(["rows", "features", "learned"], (expand) => ({ expand, guard: false }), "-expansion"),
  }),
  composition: onTabArena("DiagScale and greedy aggregation, apart and together.", {
    "32-views": { views: 32 },
    diagscale: { adapt: "diagscale" },
    greedy: GREEDY,
    "diagscale+greedy": { adapt: "diagscale", ...GREEDY },
  }),
};
