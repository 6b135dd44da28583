/**
 * Our TPE beside Optuna's recorded runs and random search: the median best value of 100 trials over 30 seeds.
 *
 *     pnpm tool tools/studies/tpe.ts
 */
import { quantileOfSorted } from "@quantab/core";
import { compareWithOptuna } from "../../packages/study/src/fixtures/functions.js";

const median = (values: number[]): string =>
  quantileOfSorted(Float64Array.from(values).sort(), 0.5).toPrecision(2);
const percent = (share: number): string => `${Math.round(100 * share)}%`;

console.log("| Function | Ours | Optuna | Random | Wins over Optuna | Wins over random |");
console.log("| --- | --- | --- | --- | --- | --- |");
for (const name of ["styblinski_tang", "stepped", "conditional"]) {
  const { best, againstOptuna, againstRandom } = compareWithOptuna(name);
  const cells = [name, ...Object.values(best).map(median), percent(againstOptuna), percent(againstRandom)];
  console.log(`| ${cells.join(" | ")} |`);
}
