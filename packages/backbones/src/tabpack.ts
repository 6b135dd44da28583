import { defineBackbone, type Generator, type Options, resolveOptions, type ValuesOf } from "@quantab/core";
import { ACTIVATIONS } from "./activations.js";
import { cosineEmbedding } from "./embeddings/cosine.js";
import { DROPOUT, EMBEDDING_SIZE, FREQUENCY_SCALE, LAYERS, MEMBERS, WIDTH } from "./options.js";
import { perceptron } from "./perceptron.js";

const CONFIGURATION = {
  layers: { ...LAYERS, default: 2 },
  dropout: { ...DROPOUT, default: 0 },
  embeddingSize: { ...EMBEDDING_SIZE, default: 16 },
  frequencyScale: { ...FREQUENCY_SCALE, default: 1 },
  lr: { type: "number", default: 1e-3, above: 0, description: "Adam's learning rate." },
  muonLr: { type: "number", default: 0.01, above: 0, description: "Muon's learning rate." },
  weightDecay: { type: "number", default: 0.03, min: 0, description: "The weight decay." },
  sigma: { type: "number", default: 0, min: 0, description: "The objective's sigma; 0 leaves it as it is." },
} as const satisfies Options;

type Configuration = ValuesOf<typeof CONFIGURATION>;

const LARGEST_DRAWN_EMBEDDING = 32;
const UNTUNED = { search: null };

/**
 * TabPack (Gorishniy et al., 2026): independent MLPs with cosine embeddings, each with a depth, an embedding
 * and rates of its own. After every epoch an ensemble of their snapshots is chosen greedily on the validation
 * rows, which takes the place of tuning.
 *
 * As a network, the backbone is its first configuration; each member is the backbone with one.
 *
 * @example await fit(rows, { target: "price", backbone: tabpack({ members: 16 }) });
 */
export const tabpack = defineBackbone({
  name: "tabpack",
  description: "A pack of unlike MLPs, from whose snapshots an ensemble is chosen during training.",
  options: {
    width: { ...WIDTH, default: 384 },
    members: { ...MEMBERS, default: 64, description: "Configurations to draw when none are listed." },
    configurations: { type: "list", default: [], of: CONFIGURATION, description: "One for each member." },
    paddedSize: {
      ...EMBEDDING_SIZE,
      default: 0,
      min: 0,
      description: "The embedding size that the first layer's fan-in assumes; at least the pack's largest.",
    },
  },
  hints: {
    objective: {
      quantiles: { default: 384, ...UNTUNED },
      bins: { default: 384, ...UNTUNED },
      regularizer: { default: 0.2, ...UNTUNED },
    },
    optimizer: { lr: UNTUNED, muonLr: UNTUNED, weightDecay: UNTUNED },
    // The authors' patiences of 16 and 32 end once they are exceeded, so each is one more here.
    training: { patience: { default: 17 }, clipNorm: { default: 0 } },
  },
  create(options) {
    const { width, members, configurations } = options;
    const listed = configurations.length > 0;
    const sizes = listed ? configurations.map((entry) => entry.embeddingSize) : [LARGEST_DRAWN_EMBEDDING];
    // The authors stack the members into one tensor, and the padding changes the first layer's fan-in.
    const paddedSize = Math.max(options.paddedSize, ...sizes);
    const first = configurations[0] ?? resolveOptions("tabpack", CONFIGURATION, {});
    const embedding = cosineEmbedding(first);
    return {
      ...perceptron({ ...first, width, embedding, paddedSize, activation: ACTIVATIONS.relu }),
      pack: {
        members(generator) {
          const all = listed ? configurations : Array.from({ length: members }, () => draw(generator));
          return all.map((configuration) => {
            const { lr, muonLr, weightDecay, sigma } = configuration;
            return {
              backbone: { width, paddedSize, configurations: [configuration] },
              optimizer: { lr, muonLr, weightDecay },
              ...(sigma > 0 && { objective: { sigma } }),
            };
          });
        },
        ensembleSize: 32,
        patience: 33,
      },
    };
  },
});

/**
 * From Table 9 of Rudenko et al. (2026). Their code, which we follow, caps the frequency scale at 10 where
 * the table says 100, and also draws HL-Gaussian's sigma.
 */
function draw(generator: Generator): Configuration {
  const logUniform = (low: number, high: number): number => low * (high / low) ** generator.uniform();
  return {
    layers: 1 + generator.integer(3),
    dropout: generator.integer(2) * generator.uniform(0, 0.5),
    embeddingSize: LARGEST_DRAWN_EMBEDDING - 4 * generator.integer(7),
    frequencyScale: logUniform(0.01, 10),
    lr: logUniform(1e-4, 5e-3),
    muonLr: logUniform(1e-3, 0.1),
    weightDecay: logUniform(1e-3, 1),
    sigma: logUniform(0.01, 5),
  };
}
