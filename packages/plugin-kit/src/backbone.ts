import {
  type Backbone,
  type BackboneMethods,
  createGenerator,
  type ForwardContext,
  type HasDefinition,
  type Inputs,
  type Parameters,
  selectInputs,
} from "@quantab/core";
import { type Tensor, tensor } from "@quantab/tensor";
import { evaluateOn, referenceEngine } from "@quantab/tensor/internal";
import {
  type Check,
  type Claims,
  checksOf,
  demand,
  demandClose,
  demandFinite,
  demandSame,
  demandShape,
} from "./check.js";
import { builderOf, declarationClaims } from "./declaration.js";
import { makeProblem } from "./examples.js";
import { fitClaims, withPartners } from "./fitting.js";
import { demandTrueGradients } from "./slopes.js";
import { demandSound, normalTensor, pickRows, stepRandom, trainedOf, valuesOf, weightsOf } from "./values.js";

const OUTPUTS = 5;
const ROWS = [0, 1, 2, 3, 4, 5, 6];

/**
 * The checks of a backbone. They run on the reference engine, so give it options that make it small.
 *
 * @example for (const check of backboneChecks(residual({ width: 16 }))) test(check.name, check.run);
 */
export function backboneChecks(backbone: HasDefinition<BackboneMethods>): Check[] {
  const build = builderOf(backbone, "backbone");
  return [
    ...checksOf({ ...declarationClaims, ...claims }, build),
    ...checksOf(fitClaims, () => withPartners({ backbone: build() })),
  ];
}

const claims: Claims<Backbone> = {
  async "starts from sound weights that the seed decides"(backbone) {
    const first = await start(backbone);
    demandSound(first);
    demandSame(await start(backbone), first, "Two starts with one seed differ. Draw only from `generator`.");
  },

  async "keeps the axes of members and rows"(backbone) {
    const members = backbone.members ?? 1;
    const batch = batchOf(await start(backbone));
    const lanes = backbone.protocol?.separateBatches ? members : 1;
    const spread = (values: Tensor): Tensor => values.broadcast(values.shape.with(0, lanes));
    const inTraining = {
      numeric: spread(batch.numeric),
      categorical: spread(batch.categorical),
      ...training(),
    };
    for (const context of [batch, { ...batch, ...inTraining }]) {
      const { features, output } = backbone.forward(context);
      demandShape("The output", output, [members, ROWS.length, OUTPUTS]);
      demandShape("The head's input, `features`,", features, [members, ROWS.length, features?.length(-1)]);
    }
  },

  async "gives features to an objective that wants no head"(backbone) {
    const { features } = backbone.forward(batchOf(await start(backbone, table(), 0)));
    demandFinite("With 0 outputs, `features`", valuesOf([features], "float32")[0], "Leave the head out.");
  },

  async "has the gradients that finite differences give"(backbone) {
    const parameters = await start(backbone);
    const batch = batchOf(parameters);
    const generator = createGenerator("backbone");
    const mixing = normalTensor([backbone.members ?? 1, ROWS.length, OUTPUTS], generator);
    // First weights are often 0, where an activation has its kink and other weights have no effect.
    const nudged = Object.entries(trainedOf(parameters, batch.weights)).map(([name, weight]) => [
      name,
      weight.add(normalTensor(weight.shape, generator).mul(0.01)),
    ]);
    demandTrueGradients((moved) => {
      const { output } = backbone.forward({
        ...batch,
        weights: { ...batch.weights, ...moved },
        ...training(),
      });
      return output.mul(mixing).sum();
    }, Object.fromEntries(nudged));
  },

  async "predicts a row alone as it does among others"(backbone) {
    const parameters = await start(backbone);
    const all = backbone.forward(batchOf(parameters));
    for (const rows of [[3], [5, 0, 2]]) {
      const some = backbone.forward(batchOf(parameters, table(), rows));
      for (const part of ["features", "output"] as const) {
        const [among, alone] = valuesOf([pickRows(all[part], rows), some[part]], "float64");
        demandClose(
          among,
          alone,
          `A row's ${part} must not depend on other rows. Do not reduce over axis 1.`,
        );
      }
    }
  },

  async "stays finite on odd tables and unseen levels"(backbone) {
    const usual = table();
    const tables: Record<string, Inputs> = {
      "no categories": { ...usual, cardinalities: [], categorical: new Int32Array() },
      "no numbers": { ...usual, numericCount: 0, numeric: new Float32Array() },
      "a constant column": { ...usual, numeric: usual.numeric.map((value, i) => (i % 2 ? value : 1)) },
    };
    for (const [what, inputs] of Object.entries(tables)) {
      const batch = batchOf(await start(backbone, inputs), inputs);
      const unseen = {
        ...batch,
        categorical: tensor(inputs.cardinalities).broadcast(batch.categorical.shape).toInt(),
      };
      const outputs = [batch, unseen].map((context) => backbone.forward(context).output);
      demandFinite(`With ${what}, the output`, valuesOf(outputs, "float32").flat(), "Guard each division.");
    }
  },

  "schedules factors that are finite and not negative"(backbone) {
    for (let percent = 0; percent <= 100; percent++) {
      for (const [name, factor] of Object.entries(backbone.schedule?.(percent / 100) ?? {})) {
        demand(
          factor >= 0 && factor < Infinity,
          `At ${percent}% of training, the factor "${name}" is ${factor}.`,
        );
      }
    }
  },
};

function table(): Inputs {
  return makeProblem().train.inputs;
}

async function start(backbone: Backbone, inputs = table(), outputs = OUTPUTS): Promise<Parameters> {
  const generator = createGenerator("start");
  return backbone.parameters({
    inputs,
    outputs,
    generator,
    evaluate: (tensors) => evaluateOn(referenceEngine(), tensors),
  });
}

function batchOf(parameters: Parameters, inputs = table(), rows = ROWS): ForwardContext {
  const { numeric, numericCount, categorical, cardinalities } = selectInputs(inputs, rows);
  return {
    numeric: tensor(numeric, [1, rows.length, numericCount]),
    categorical: tensor(categorical, [1, rows.length, cardinalities.length]),
    cardinalities,
    weights: weightsOf(parameters),
  };
}

function training(): Pick<ForwardContext, "training"> {
  return { training: { random: stepRandom(), dropoutFactor: tensor(1) } };
}
