/**
 * A fitted model as an ONNX graph, with its preprocessing and calibration, for serving from other languages.
 *
 * @module
 */
export { type OnnxFile, type OnnxOptions, toOnnx } from "./export.js";
