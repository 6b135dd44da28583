/** One plain network over embedded numbers and one-hot categories: the MLP, and each member of TabPack. */
import { type BackboneMethods, parameter } from "@quantab/core";
import { sumRows, type Tensor } from "@quantab/tensor";
import type { Activation } from "./activations.js";
import { type Embedding, embed } from "./embeddings/embedding.js";
import { runStack, stackParameters } from "./layers.js";
import { monotoneParameters, monotoneTerm } from "./monotone.js";
import { levelCount, oneHotColumns } from "./one-hot.js";

export interface Perceptron {
  readonly layers: number;
  readonly width: number;
  readonly dropout: number;
  readonly activation: Activation;
  /** Without one, numbers enter as they are. */
  readonly embedding?: Embedding;
  /** The first layer starts and steps as if each embedding were padded with zeros to this size. */
  readonly paddedSize?: number;
  /** Whether each input column has a trained factor. */
  readonly inputScale?: boolean;
}

export function perceptron(network: Perceptron): BackboneMethods {
  const { embedding, inputScale } = network;
  const size = embedding?.size ?? 1;
  const { paddedSize = size } = network;
  return {
    parameters(context) {
      const { inputs, generator } = context;
      const levels = levelCount(inputs.cardinalities);
      const columns = inputs.numericCount * size + levels;
      const fanIn = inputs.numericCount * paddedSize + levels;
      const scale = parameter({ shape: [columns, 1], role: "weight", group: "scale" }, 1);
      return {
        ...(inputs.numericCount > 0 && embedding?.parameters(inputs, generator)),
        ...(inputScale && columns > 0 && { scale }),
        ...stackParameters({ ...network, columns, fanIn }, context),
        ...monotoneParameters(network.width, context),
      };
    },
    forward(context) {
      const { cardinalities, weights } = context;
      const free = weights["monotone.free"];
      const numeric = free ? context.numeric.mul(free) : context.numeric;
      // Scaling the matrix's rows equals scaling the input's columns, and reaches the gathered rows too.
      const matrix = weights.scale ? weights["layer0.weight"].mul(weights.scale) : weights["layer0.weight"];
      const dense = numeric.length(-1) * size;
      const products: Tensor[] = [];
      if (dense > 0) {
        const embedded = embedding ? embed(embedding, numeric, weights) : numeric;
        products.push(embedded.matmul(matrix.slice(0, 0, dense)));
      }
      if (cardinalities.length > 0) {
        const { columns, seen } = oneHotColumns(context, dense);
        products.push(sumRows(matrix, columns, seen));
      }
      const { features, output } = runStack(products, { ...network, members: 1 }, context);
      return { features, output: free ? output.add(monotoneTerm(context, features)) : output };
    },
  };
}
