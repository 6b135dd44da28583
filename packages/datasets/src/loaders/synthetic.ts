/** The synthetic sets of the paper's Appendix D, whose noise is known. */
import { setImmediate } from "node:timers/promises";
import {
  type Column,
  createGenerator,
  defineLoader,
  type Generator,
  normalProbability,
  standardScaling,
  type Table,
} from "@quantab/core";

const [LATENT, INFORMATIVE, IRRELEVANT] = [40, 100, 16];
/** The Gaussian inputs over which a network's outputs are standardised. */
const CALIBRATION_ROWS = 10_000;
const BLOCK_ROWS = 500;

/** A matrix as its columns. */
type Columns = Float64Array[];

/**
 * y = f(x) + σ(x)·ε, where x is a random network's image of 40 Gaussians, followed by 16 irrelevant columns.
 * Only the training targets are noisy, so that the test error measures the recovery of f.
 *
 *     heteroskedastic: σ(x) = exp(4.5·Φ(g(x)) − 2)        homoskedastic: σ = 4
 *
 * Both kinds share x, f and ε. Three ignored columns hold the truth: `clean` is f(x), `sigma` is σ, and
 * `heteroskedastic_sigma` is the first kind's σ in both, by which the paper's control orders rows.
 *
 * The paper gives neither its seeds nor its initialisation. This follows its distribution with PyTorch's default
 * initialisation and counts an MLP's linear layers, so its rows are not the paper's.
 *
 * @example await synthetic({ noise: "homoskedastic" }).load();
 */
export const synthetic = defineLoader({
  name: "synthetic",
  description: "The paper's synthetic regression set, with known noise.",
  options: {
    noise: {
      type: "string",
      default: "heteroskedastic",
      choices: ["heteroskedastic", "homoskedastic"],
      description: "Whether the noise's scale depends on the row.",
    },
    rows: {
      type: "integer",
      default: 50_000,
      min: 10,
      max: 1_000_000,
      description: "Rows in all: 40% for training, and 30% each for validation and testing.",
    },
    width: { type: "integer", default: 256, min: 4, max: 1024, description: "The networks' hidden width." },
    seed: {
      type: "integer",
      default: 0,
      min: 0,
      description: "Decides the networks, the rows and the noise.",
    },
  },
  create: ({ noise, rows, width, seed }) => ({
    async load({ signal } = {}) {
      const generator = createGenerator(seed);
      const through = (name: string, sizes: number[], input: Columns): Promise<Columns> =>
        throughRandomNetwork(sizes, input, generator.fork(name), signal);
      const latent = gaussian(generator.fork("latent"), LATENT, rows);
      const informative = await through("features", [LATENT, width, width, INFORMATIVE], latent);
      const [clean] = await through("target", [INFORMATIVE, width, 1], informative);
      const [level] = await through("scale", [INFORMATIVE, width, 1], informative);
      const varying = level.map((value) => Math.exp(4.5 * normalProbability(value) - 2));
      const sigma = noise === "heteroskedastic" ? varying : new Float64Array(rows).fill(4);

      const [trainEnd, validationEnd] = [Math.round(0.4 * rows), Math.round(0.7 * rows)];
      const [epsilon] = gaussian(generator.fork("noise"), 1, trainEnd);
      const y = clean.map((value, row) => (row < trainEnd ? value + sigma[row] * epsilon[row] : value));
      const features = [...informative, ...gaussian(generator.fork("irrelevant"), IRRELEVANT, rows)];
      const truth = { clean, sigma, heteroskedastic_sigma: varying };
      const named = [
        ...features.map((values, i) => [`x${i}`, values] as const),
        ...Object.entries({ ...truth, y }),
      ];
      const part = (start: number, end: number): Table => ({
        rows: end - start,
        columns: named.map(
          ([name, values]): Column => ({ name, kind: "number", values: values.slice(start, end) }),
        ),
      });
      return {
        name: `synthetic_${noise}`,
        task: "regression",
        target: "y",
        categorical: [],
        ignore: Object.keys(truth),
        train: part(0, trainEnd),
        validation: part(trainEnd, validationEnd),
        test: part(validationEnd, rows),
      };
    },
  }),
});

function gaussian(generator: Generator, columns: number, rows: number): Columns {
  return Array.from({ length: columns }, () => new Float64Array(rows).map(() => generator.normal()));
}

/** The outputs of a new ReLU network, each scaled to have mean 0 and variance 1 on Gaussian inputs. */
async function throughRandomNetwork(
  sizes: readonly number[],
  input: Columns,
  generator: Generator,
  signal: AbortSignal | undefined,
): Promise<Columns> {
  // For each layer and output, the weights and then the bias.
  const layers = sizes.slice(1).map((outputs, i) => {
    const bound = 1 / Math.sqrt(sizes[i]);
    return Array.from({ length: outputs }, () =>
      new Float64Array(sizes[i] + 1).map(() => generator.uniform(-bound, bound)),
    );
  });
  const run = async (columns: Columns): Promise<Columns> => {
    const rows = columns[0].length;
    const outputs = layers[layers.length - 1].map(() => new Float64Array(rows));
    for (let start = 0; start < rows; start += BLOCK_ROWS) {
      // A worker must go on answering its queue meanwhile.
      await setImmediate(undefined, { signal });
      let block = columns.map((column) => column.subarray(start, start + BLOCK_ROWS));
      for (const [i, layer] of layers.entries()) {
        block = layer.map((weights) => unit(block, weights, i < layers.length - 1 ? 0 : -Infinity));
      }
      for (const [i, values] of block.entries()) outputs[i].set(values, start);
    }
    return outputs;
  };
  const scalings = (await run(gaussian(generator, sizes[0], CALIBRATION_ROWS))).map(standardScaling);
  return (await run(input)).map((values, i) =>
    values.map((v) => (v - scalings[i].offset) / scalings[i].scale),
  );
}

/** max(floor, w·x + b) for each row. Four inputs to a pass save most of the loads and stores. */
function unit(inputs: Columns, weights: Float64Array, floor: number): Float64Array {
  const sums = new Float64Array(inputs[0].length).fill(weights[inputs.length]);
  let i = 0;
  for (; i + 4 <= inputs.length; i += 4) {
    const [a, b, c, d] = [inputs[i], inputs[i + 1], inputs[i + 2], inputs[i + 3]];
    const [p, q, r, s] = [weights[i], weights[i + 1], weights[i + 2], weights[i + 3]];
    for (let row = 0; row < sums.length; row++)
      sums[row] += p * a[row] + q * b[row] + r * c[row] + s * d[row];
  }
  for (; i < inputs.length; i++) {
    for (let row = 0; row < sums.length; row++) sums[row] += weights[i] * inputs[i][row];
  }
  for (let row = 0; row < sums.length; row++) sums[row] = Math.max(sums[row], floor);
  return sums;
}
