import { mlp } from "@quantab/backbones";
import {
  type BackboneMethods,
  type Dataset,
  defineBackbone,
  defineLoader,
  defineObjective,
  defineOptimizer,
  mean,
  type ObjectiveMethods,
  type OptimizerMethods,
  parameter,
  type Table,
} from "@quantab/core";
import { mse } from "@quantab/objectives";
import { customGradient, full, type Tensor, tensor } from "@quantab/tensor";
import { describe, expect, test } from "vitest";
import { backboneChecks, type Check, loaderChecks, objectiveChecks, optimizerChecks } from "./index.js";

/** A flaw, the start of the name of the check that must catch it, and what that check must say. */
type Flaw<Change> = [string, Change, string, RegExp];

const about = { name: "flawed", description: "Sound but for one flaw." };

function catches<Change>(checksOf: (change: Change) => Check[], sound: Change, flaws: Flaw<Change>[]) {
  test("passes without a flaw", async () => {
    for (const check of checksOf(sound)) await check.run();
  });
  test.each(flaws)("is caught when it %s", async (_, change, name, message) => {
    const [check] = checksOf(change).filter((entry) => entry.name.startsWith(name));
    await expect(check.run()).rejects.toThrow(message);
  });
}

describe("a declaration", () => {
  const rate = { type: "number", default: 1, above: 0, description: "A rate." } as const;
  catches<object>(
    (change) => objectiveChecks(defineObjective({ ...about, create: () => mse(), ...change })),
    {},
    [
      ["has capitals in its name", { name: "LogCosh" }, "has a name", /lower-case/],
      [
        "leaves an option unexplained",
        { options: { rate: { ...rate, description: "" } } },
        "has a name",
        /"rate"/,
      ],
      [
        "has a default that JSON loses",
        { options: { rate: { ...rate, above: -1, default: -0 } } },
        "is rebuilt",
        /JSON/,
      ],
      ["misspells a field", { options: { rate: { ...rate, serach: {} } } }, "declares", /"serach"/],
      ...(
        [
          [{ kind: "loguniform", low: 1, high: 2 }, /not "loguniform"/],
          [{ kind: "log", low: 0, high: 2 }, /above 0, not 0/],
          [{ kind: "uniform", low: 2, high: 1 }, /not 2 and 1/],
          [{ kind: "uniform", low: 1, high: 2, steps: 1 }, /"steps"/],
          [{ kind: "choice", values: [] }, /list of "values"/],
        ] as const
      ).map(
        ([search, message]): Flaw<object> => [
          `searches ${JSON.stringify(search)}`,
          { options: { rate: { ...rate, search } } },
          "declares",
          message,
        ],
      ),
      [
        "searches out of bounds",
        { options: { rate: { ...rate, search: { kind: "uniform", low: 0, high: 1 } } } },
        "accepts the ends",
        /"rate" to 0/,
      ],
    ],
  );

  test("of another kind is refused at once", () => {
    expect(() => objectiveChecks(mlp as never)).toThrow(/"objective".*the backbone "mlp"/);
    expect(() => loaderChecks(undefined as never)).toThrow(/no plugin/);
  });
});

describe("an objective", () => {
  type Methods = Partial<ObjectiveMethods<unknown>>;
  const point = ({ output }: { output: Tensor }) => output.at(-1, 0);
  const error = (context: { output: Tensor; target: Tensor }) => point(context).sub(context.target);
  const remembering = (): Methods => {
    let shift = 0;
    return {
      prepare(targets) {
        shift = targets[0];
        return null;
      },
      predict: (context) => point(context).add(shift),
    };
  };
  const checksOf = (change: Methods | (() => Methods)) =>
    objectiveChecks(
      defineObjective<Record<never, never>, unknown>({
        ...about,
        create: () => ({ ...mse(), ...(typeof change === "function" ? change() : change) }) as never,
      }),
    );
  const halfSlope: Methods["loss"] = (c) =>
    customGradient(error(c).square(), [c.output], (gradient) => [gradient.mul(error(c)).expand(-1)]);

  // The sound one stops a gradient, which finite differences must not hold against it.
  catches(checksOf, { loss: (c) => error(c).mul(error(c).stopGradient()) }, [
    ["keeps a typed array", { prepare: (targets) => targets.slice(0, 2) }, "prepares", /JSON/],
    ["initialises a stranger", { initialise: () => ({ shift: new Float32Array(2) }) }, "starts", /"shift"/],
    [
      "averages its loss to one number",
      { loss: (c) => error(c).square().mean() },
      "keeps the axes",
      /\[1, 7\] or \[1\]/,
    ],
    [
      "leaves an axis on its prediction",
      { predict: (c) => c.output },
      "keeps the axes",
      /predict has shape \[1, 7, 1\]/,
    ],
    ["takes the logarithm of an error", { loss: (c) => error(c).log() }, "scores each member", /holds NaN/],
    ["halves its gradient", { loss: halfSlope }, "has the gradients", /"output" is off by 50%/],
    [
      "trains its members as one",
      { loss: (c) => point(c).mean(0).sub(c.target).square() },
      "scores each",
      /axis 0/,
    ],
    [
      "centres on the batch",
      { predict: (c) => point(c).sub(point(c).mean(1, true)) },
      "predicts a row",
      /axis 1/,
    ],
    [
      "weights a row twice",
      { loss: (c) => error(c).square().mul(c.weight) },
      "counts each",
      /leave `weight` alone/,
    ],
    ["ignores the weights", { loss: (c) => error(c).square().mean(1) }, "counts each", /must apply/],
    [
      "gives logits for probabilities",
      { distribution: (c) => ({ kind: "histogram", centres: tensor([0]), probabilities: c.output }) },
      "gives a proper",
      /sum to 1/,
    ],
    [
      "divides by rows − 1",
      {
        loss: (c) =>
          error(c)
            .square()
            .div(c.target.length(1) - 1),
      },
      "stays finite on a batch",
      /Infinity/,
    ],
    [
      "divides by a range of 0",
      {
        scaling: (targets) => ({ offset: mean(targets), scale: Math.max(...targets) - Math.min(...targets) }),
      },
      "stays finite on a constant",
      /NaN/,
    ],
    ["predicts with the wrong sign", { predict: (c) => point(c).neg() }, "learns", /wrong sign/],
    [
      "uses Math.random",
      { loss: (c) => error(c).add(Math.random()).square() },
      "gives the same",
      /Math.random/,
    ],
    ["keeps what it fitted to itself", remembering, "predicts the same", /own variables/],
  ]);
});

describe("a backbone", () => {
  const sound = mlp({ layers: 1, width: 8 });
  const checksOf = (change: Partial<BackboneMethods>) =>
    backboneChecks(defineBackbone({ ...about, create: () => ({ ...sound, ...change }) }));
  const onOutput = (map: (output: Tensor) => Tensor): Partial<BackboneMethods> => ({
    forward: (context) => ({ ...sound.forward(context), output: map(sound.forward(context).output) }),
  });
  const onlyParameter = (role: "hidden" | "bias", fill: () => number) => ({
    parameters: () => ({ shift: parameter({ shape: [3], role }, fill) }),
  });

  catches(checksOf, {}, [
    ["uses Math.random", onlyParameter("bias", Math.random), "starts", /`generator`/],
    ["calls a vector hidden", onlyParameter("hidden", () => 0), "starts", /no matrix/],
    ["drops the members' axis", onOutput((output) => output.at(0, 0)), "keeps the axes", /\[1, 7, 5\]/],
    [
      "divides by its outputs",
      {
        parameters: async (context) =>
          sound.parameters({
            ...context,
            generator: { ...context.generator, uniform: () => 1 / context.outputs },
          }),
      },
      "gives features",
      /0 outputs/,
    ],
    [
      "has a false gradient",
      onOutput((x) => customGradient(x, [x], (g) => [g.neg()])),
      "has the gradients",
      /off by/,
    ],
    [
      "normalises over the batch",
      onOutput((output) => output.sub(output.mean(1, true))),
      "predicts a row",
      /axis 1/,
    ],
    [
      "divides by its numbers' count",
      { forward: (c) => sound.forward({ ...c, numeric: c.numeric.div(c.categorical.length(-1)) }) },
      "stays finite",
      /no categories/,
    ],
    ["schedules a negative rate", { schedule: (progress) => ({ rate: 0.5 - progress }) }, "schedules", /51%/],
  ]);
});

describe("an optimizer", () => {
  const descent: OptimizerMethods = {
    slots: () => [],
    rates: (_, schedule) => ({ rate: 0.05 * schedule.rate }),
    update: ({ value, gradient, rates }) => ({ value: value.sub(gradient.mul(rates.rate)), slots: {} }),
  };
  const checksOf = (change: Partial<OptimizerMethods>) =>
    optimizerChecks(defineOptimizer({ ...about, create: () => ({ ...descent, ...change }) }));
  const along = (direction: (gradient: Tensor, value: Tensor) => Tensor): Partial<OptimizerMethods> => ({
    update: (context) => descent.update({ ...context, gradient: direction(context.gradient, context.value) }),
  });

  catches(checksOf, {}, [
    [
      "renames its rates",
      { rates: (step) => ({ [step > 1 ? "rate" : "warm"]: 1 }) },
      "gives finite rates",
      /step 2/,
    ],
    ["forgets a slot", { slots: () => ["momentum"] }, "updates", /\[momentum\]/],
    ["misshapes the value", { update: () => ({ value: full([], 0), slots: {} }) }, "updates", /\[3, 4\]/],
    ["has no ε", along((gradient) => gradient.div(gradient.abs())), "stays finite", /ε/],
    ["decays everything", along((gradient, value) => gradient.add(value)), "does not decay", /"bias"/],
    ["ignores the schedule", { rates: () => ({ rate: 0.05 }) }, "stands still", /schedule/],
    ["climbs", along((gradient) => gradient.neg()), "learns", /wrong sign/],
  ]);
});

describe("a loader", () => {
  const table = (values: number[], name = "y"): Table => ({
    rows: 2,
    columns: [{ name, kind: "number", values: Float64Array.from(values) }],
  });
  const sound: Dataset = {
    name: "tiny",
    task: "regression",
    target: "y",
    categorical: [],
    train: table([1, 2]),
    validation: table([3, 4]),
    test: table([5, 6]),
  };
  const checksOf = (change: () => Partial<Dataset>) =>
    loaderChecks(
      defineLoader({ ...about, create: () => ({ load: async () => ({ ...sound, ...change() }) }) }),
    );

  catches(checksOf, () => ({}), [
    ["has a short column", () => ({ test: table([5]) }), "gives three", /1 cells for 2 rows/],
    ["renames a column", () => ({ test: table([5, 6], "Y") }), "has the same columns", /"Y"/],
    ["names a missing category", () => ({ categorical: ["city"] }), "names only", /"city"/],
    ["has a gap in the target", () => ({ train: table([1, Number.NaN]) }), "has a target", /gap/],
    ["tests on its training rows", () => ({ test: table([2, 1]) }), "holds rows out", /test table/],
    ["splits at random", () => ({ test: table([5, Math.random()]) }), "gives the same", /Seed/],
  ]);
});
