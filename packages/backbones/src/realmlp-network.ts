/** RealMLP's layers, and the data-dependent choice of their first weights. */
import {
  type ForwardContext,
  type Generator,
  type InitialContext,
  type Parameter,
  type Parameters,
  type ParameterTags,
  parameter,
  takeRows,
  type Weights,
} from "@quantab/core";
import { type Tensor, tensor } from "@quantab/tensor";
import { mishGap } from "./activations.js";
import { type Embedding, embed } from "./embeddings/embedding.js";
import { drop, head, linear } from "./layers.js";
import { codesAsNumbers, fitRobustScaling, joinColumns, scaleRobustly } from "./robust-scaling.js";

export interface Network {
  readonly layers: number;
  readonly width: number;
  readonly dropout: number;
  readonly members: number;
  readonly embedding: Embedding;
}

/** The rate factor of biases and of the activations' shares. */
const SLOW = 0.1;
/** Rows that initialisation looks at. They give a deviation to about 2%; pytabkit takes up to 1 GB of them. */
const SAMPLE_ROWS = 2048;
/** A bias puts its unit's zero at a random mixture of this many rows. */
const MIXED_ROWS = 5;
/** A unit that varies less than this sees constant inputs, and what remains is rounding. */
const LEAST_DEVIATION = 1e-4;

/** [1 or K, B, columns] → [K, B, D], the first layer's input. */
function prepare(columns: Tensor, { embedding }: Network, weights: Weights): Tensor {
  return embed(embedding, scaleRobustly(columns, weights), weights).mul(weights.scale);
}

/** The neural-tangent parametrisation keeps weights near 1, and divides by √(fan-in) as it runs. */
function perFanIn(x: Tensor): Tensor {
  return x.mul(1 / Math.sqrt(x.length(-1)));
}

export function runNetwork(network: Network, context: ForwardContext): { features: Tensor; output: Tensor } {
  const { numeric, categorical, weights } = context;
  let features = prepare(joinColumns(numeric, categorical), network, weights);
  for (let i = 0; i < network.layers; i++) {
    const z = linear(`layer${i}`, perFanIn(features), weights);
    // Parametric Mish, z + α·(mish(z) − z): each unit learns its share α of the nonlinearity.
    features = drop(z.sub(mishGap(z).mul(weights[`layer${i}.share`])), network.dropout, context);
  }
  return { features, output: head(perFanIn(features), weights) };
}

/** Draws the layers in turn, each standardised on what the ones before it make of the training rows. */
export async function initialiseNetwork(network: Network, context: InitialContext): Promise<Parameters> {
  const { layers, width, members, embedding } = network;
  const { generator, outputs } = context;
  const inputs = codesAsNumbers(context.inputs);
  const columns = inputs.numericCount * embedding.size;
  const decayed = { role: "weight", factorScalesDecay: true } as const;
  const parameters: Record<string, Parameter> = {
    ...fitRobustScaling(inputs),
    ...embedding.parameters(inputs, generator),
    scale: parameter({ ...decayed, shape: [members, 1, columns], group: "scale" }, 1),
  };
  const names: string[] = [];
  const addLayer = (name: string, weight: ParameterTags): void => {
    const bias = {
      shape: weight.shape.with(1, 1),
      role: "bias",
      group: weight.group,
      rateFactor: SLOW,
    } as const;
    parameters[`${name}.weight`] = parameter(weight, () => generator.normal());
    parameters[`${name}.bias`] = parameter(bias, 0);
    names.push(name);
  };
  for (let i = 0; i < layers; i++) {
    const [fanIn, group] = i === 0 ? [columns, "firstLayer" as const] : [width, undefined];
    // The authors hand Muon this matrix as [in, out] where it expects [out, in], which inverts its ratio.
    const aspect = fanIn / width;
    addLayer(`layer${i}`, { ...decayed, shape: [members, fanIn, width], role: "hidden", group, aspect });
    parameters[`layer${i}.share`] = parameter(
      { ...decayed, shape: [members, 1, width], rateFactor: SLOW },
      1,
    );
  }
  if (outputs > 0) addLayer("head", { ...decayed, shape: [members, width, outputs] });

  // Member by member, so that only one member's activations are held at a time.
  for (let member = 0; member < members; member++) {
    const own = Object.entries(parameters).map(([name, value]) => [name, ofMember(value, member)] as const);
    const weights = Object.fromEntries(own.map(([name, { data, shape }]) => [name, tensor(data, shape)]));
    const rows = generator.permutation(inputs.rows).subarray(0, SAMPLE_ROWS);
    const sample = tensor(takeRows(inputs.numeric, rows, inputs.numericCount), [
      1,
      rows.length,
      inputs.numericCount,
    ]);
    let x = prepare(sample, network, weights).at(0, 0);
    const fitted = names.flatMap((name) => {
      const { weight, bias, z } = standardise(x, weights[`${name}.weight`].at(0, 0), generator);
      x = z.sub(mishGap(z));
      return [weight, bias];
    });
    const values = await context.evaluate(fitted);
    names
      .flatMap((name) => [`${name}.weight`, `${name}.bias`])
      .forEach((name, i) => {
        ofMember(parameters[name], member).data.set(values[i].data);
      });
  }
  return parameters;
}

/** A view of one member's part, whose leading axis has length 1. Frozen parameters are shared. */
function ofMember(whole: Parameter, member: number): Parameter {
  if (whole.role === "frozen") return whole;
  const size = whole.data.length / whole.shape[0];
  const data = whole.data.subarray(member * size, (member + 1) * size);
  return { ...whole, shape: whole.shape.with(0, 1), data };
}

/**
 * For rows x [N, in] and a drawn matrix [in, out]: the layer whose units z [N, out] have deviation 1, and
 * cross zero at a point among the rows.
 */
function standardise(
  x: Tensor,
  drawn: Tensor,
  generator: Generator,
): Record<"weight" | "bias" | "z", Tensor> {
  const raw = perFanIn(x).matmul(drawn);
  const [rows, units] = raw.shape;
  const measured = raw.sub(raw.mean(0)).square().mean(0).sqrt();
  const deviation = measured.greater(LEAST_DEVIATION).select(measured, 1);
  const length = MIXED_ROWS * units;
  const picks = Int32Array.from({ length }, (_, i) => generator.integer(rows) * units + (i % units));
  // Exponential draws, once normalised, are uniform over all mixtures.
  const draws = Float32Array.from({ length }, () => -Math.log(1 - generator.uniform()));
  const shares = tensor(draws, [MIXED_ROWS, units]);
  const picked = raw.reshape([-1]).gather(tensor(picks, shares.shape));
  const bias = picked.mul(shares).sum(0).div(shares.sum(0)).div(deviation).neg();
  return { weight: drawn.div(deviation), bias, z: raw.div(deviation).add(bias) };
}
