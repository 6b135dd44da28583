/** Gradient-boosted trees on the kernel in `native/trees`. */
import type { Booster, BoostingProblem } from "@quantab/tensor/internal";
import type { Machine } from "./backend.js";

const LOSSES = ["squared", "quantile", "logistic", "softmax"];

/** After the loss and before each column's direction, in the order in which `native/trees/problem.cc` reads them. */
const SETTINGS = [
  ...(["rows", "categories", "channels", "seed", "leaves", "depth", "leafRows", "categoryRows"] as const),
  ...(["treeColumns", "nodeColumns", "symmetric", "randomThresholds", "level", "lr", "jitter"] as const),
  ...(["l2", "leafHessian", "pathSmoothing", "categorySmoothing", "rowShare"] as const),
];

export function createBooster({ backend, pool, threads: most }: Machine, problem: BoostingProblem): Booster {
  const handle = backend.createBooster(
    Float64Array.from([
      LOSSES.indexOf(problem.loss),
      ...SETTINGS.map((name) => Number(problem[name])),
      ...problem.bins.map((_, column) => problem.directions?.[column] ?? 0),
    ]),
    problem.cells,
    Float64Array.from(problem.bins),
    problem.targets,
    problem.weights,
    problem.start,
  );
  return {
    grow: (rounds, threads = most) =>
      new Promise((resolve, reject) => {
        backend.boost(pool, handle, rounds, Math.min(threads, most), (error, outputs) => {
          if (error) return reject(error);
          const [sizes, forks, values, losses] = outputs;
          resolve({
            sizes: new Int32Array(sizes),
            forks: new Int32Array(forks),
            values: new Float32Array(values),
            losses: new Float64Array(losses),
          });
        });
      }),
    dispose: () => backend.release(handle),
  };
}
