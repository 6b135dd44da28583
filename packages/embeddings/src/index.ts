/**
 * Sentence embeddings from a pretrained model, in Node. It needs the optional `@huggingface/transformers`.
 *
 * @module
 */
export { type EmbedderOptions, textEmbedder } from "./embedder.js";
