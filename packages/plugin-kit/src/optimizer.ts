import {
  createGenerator,
  type HasDefinition,
  type Optimizer,
  type OptimizerMethods,
  type ParameterTags,
  type Schedule,
} from "@quantab/core";
import { full, type Tensor, tensor } from "@quantab/tensor";
import {
  type Check,
  type Claims,
  checksOf,
  demandClose,
  demandFinite,
  demandSame,
  demandShape,
} from "./check.js";
import { builderOf, declarationClaims } from "./declaration.js";
import { fitClaims, withPartners } from "./fitting.js";
import { normalTensor, valuesOf } from "./values.js";

const STEADY: Schedule = { rate: 1, matrixRate: 1, decay: 1, dropout: 1 };
const BIAS: ParameterTags = { role: "bias", shape: [4] };
/** Each role, with and without a leading axis of members, and as small as a matrix gets. */
const PARAMETERS: readonly ParameterTags[] = [
  { role: "hidden", shape: [3, 4] },
  { role: "hidden", shape: [2, 4, 3], group: "firstLayer" },
  { role: "hidden", shape: [1, 1] },
  { role: "weight", shape: [2, 1, 4], rateFactor: 0.5 },
  BIAS,
];

/**
 * The checks of an optimizer. A factory is checked with its defaults.
 *
 * @example for (const check of optimizerChecks(signum)) test(check.name, check.run);
 */
export function optimizerChecks(optimizer: HasDefinition<OptimizerMethods>): Check[] {
  const build = builderOf(optimizer, "optimizer");
  return [
    ...checksOf({ ...declarationClaims, ...claims }, build),
    ...checksOf(fitClaims, () => withPartners({ optimizer: build() })),
  ];
}

const claims: Claims<Optimizer> = {
  "gives finite rates under the same names at every step"(optimizer) {
    const names = Object.keys(optimizer.rates(1, STEADY)).sort();
    for (const step of [1, 2, 1000, 1e7]) {
      const rates = optimizer.rates(step, STEADY);
      demandSame(
        Object.keys(rates).sort(),
        names,
        `The rates of step ${step} have other names than the first's.`,
      );
      demandFinite(`A rate of step ${step}`, Object.values(rates), "Steps count from 1.");
    }
  },

  "updates the value and each slot, in the parameter's shape"(optimizer) {
    for (const tags of PARAMETERS) {
      const { after, slots } = firstStep(optimizer, tags, 1);
      demandShape(`The update of a "${tags.role}" parameter`, after, tags.shape);
      const declared = optimizer.slots(tags).toSorted();
      demandSame(
        Object.keys(slots).sort(),
        declared,
        `An update must give the slots [${declared}], no more or less.`,
      );
      for (const name of declared) demandShape(`The slot "${name}"`, slots[name], tags.shape);
    }
  },

  "stays finite when the gradient is zero"(optimizer) {
    for (const tags of PARAMETERS) {
      const { after, slots } = firstStep(optimizer, tags, 0);
      const values = valuesOf([after, ...Object.values(slots)], "float32").flat();
      demandFinite(`The update of a "${tags.role}" parameter`, values, "Add an ε to each divisor.");
    }
  },

  "does not decay a bias"(optimizer) {
    const { before, after } = firstStep(optimizer, BIAS, 0);
    const [old, next] = valuesOf([before, after], "float64");
    demandClose(old, next, 'With no gradient, a parameter whose role is "bias" must stay as it is.');
  },

  "stands still when the schedule does"(optimizer) {
    for (const tags of PARAMETERS) {
      const { before, after } = firstStep(optimizer, tags, 1, { ...STEADY, rate: 0, matrixRate: 0 });
      const [old, next] = valuesOf([before, after], "float64");
      demandClose(
        old,
        next,
        "The parameters move at a rate of 0. In `rates`, multiply by the schedule's factors.",
      );
    }
  },
};

function firstStep(
  optimizer: Optimizer,
  tags: ParameterTags,
  gradientSize: number,
  schedule = STEADY,
): { before: Tensor; after: Tensor; slots: Readonly<Record<string, Tensor>> } {
  const generator = createGenerator("step");
  const before = normalTensor(tags.shape, generator);
  const { value, slots } = optimizer.update({
    tags,
    value: before,
    gradient: normalTensor(tags.shape, generator).mul(gradientSize),
    slots: Object.fromEntries(optimizer.slots(tags).map((name) => [name, full(tags.shape, 0)])),
    rates: Object.fromEntries(
      Object.entries(optimizer.rates(1, schedule)).map(([name, rate]) => [name, tensor(rate)]),
    ),
  });
  return { before, after: value, slots };
}
