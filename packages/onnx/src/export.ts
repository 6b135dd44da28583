/** The whole path of `predict`, as one graph. */
import { adaqrObjectives } from "@quantab/adaqr";
import { backbones } from "@quantab/backbones";
import { type HasDefinition, listNames, UsageError, type Warning } from "@quantab/core";
import { taskOf } from "@quantab/evaluation/tasks/internal";
import { type Contents, openModel, partsOf, readModel, restoreNetworks } from "@quantab/model/internal";
import { objectives } from "@quantab/objectives";
import { isWorded } from "@quantab/preprocessing/internal";
import { aimed, calibratedProbabilities, gapDoubtOf, quantilesOf } from "./calibration.js";
import { type Cells, readCells } from "./cells.js";
import { type Estimated, meanOf } from "./estimates.js";
import { estimateLinear } from "./linear.js";
import { estimateNetworks } from "./networks.js";
import { type Port, writeOnnx } from "./protobuf.js";
import { checkKeys, refuse } from "./refusals.js";
import { estimateTrees } from "./trees.js";
import type { Value } from "./value.js";

/** What the graph gives, and what opens the model. */
export interface OnnxOptions {
  /** For numbers: the levels of the output `quantiles`, each strictly between 0 and 1. */
  readonly quantiles?: readonly number[];
  /** The outside backbones and objectives that the model was fitted with. */
  readonly plugins?: readonly HasDefinition[];
}

/** An exported model. */
export interface OnnxFile {
  /** The file. */
  readonly bytes: Uint8Array;
  /** Changed plugins, levels that the calibration cannot support, and labels that must be spelled exactly. */
  readonly warnings: Warning[];
}

const TRANSLATED = ["target", "classes", "schema", "calibration", "classCalibration", "aim", "gaps"];
const ENSEMBLE = ["parts", "estimator", "state", "tensors", "nonNegative"];
/** No prediction depends on these. */
const DESCRIPTIVE = ["summary", "profile", "profile", "plugins", "metric", "packed"];

/**
 * Turns a model file's bytes into an ONNX file, which predicts from raw columns. A model with text, a foundation
 * model or an outside estimator is refused with the code `not_exportable`.
 *
 * @example const { bytes } = toOnnx(model.toBytes(), { quantiles: [0.05, 0.95] });
 */
export function toOnnx(model: Uint8Array, { quantiles, plugins = [] }: OnnxOptions = {}): OnnxFile {
  if (!ArrayBuffer.isView(model))
    throw new UsageError("toOnnx takes a model file's bytes, such as model.toBytes().", {
      code: "not_bytes",
    });
  const contents = readModel(model);
  checkParts(contents);
  // Opening it finds what is damaged, so that the translations can trust what they read.
  const warnings = [...openModel(contents, { plugins }).warnings];
  if (quantiles) warnings.push(...taskOf(contents).answers(contents).quantiles(quantiles).warnings);

  const { target, classes, schema } = contents;
  const { inputs, cells } = readCells(schema, warnings);
  const outputs = outputsOf(contents, cells, blend(contents, cells, plugins, !!quantiles), quantiles);
  const taken = ["", ...outputs.map(({ name }) => name)];
  for (const { name } of inputs.filter(({ name }) => taken.includes(name)))
    refuse(`An input cannot be named ${JSON.stringify(name)}. Rename that column, and fit again.`, {
      column: name,
    });
  const metadata = {
    target,
    dates: JSON.stringify(contents.schema.columns.flatMap(({ kind, name }) => (kind === "date" ? name : []))),
    ...(classes && { classes: JSON.stringify(classes) }),
    ...(quantiles && { quantiles: JSON.stringify(quantiles) }),
  };
  return { bytes: writeOnnx({ inputs, outputs, metadata }), warnings };
}

function checkParts(contents: Contents): void {
  checkKeys("file", contents, [...TRANSLATED, ...ENSEMBLE, ...DESCRIPTIVE]);
  for (const part of partsOf(contents)) {
    checkKeys("ensemble", part, ["estimator", "state", "tensors", "share"]);
    const { name, checkpoint } = part.estimator ?? { name: undefined, checkpoint: undefined };
    if (name === undefined || name === "trees" || name === "linear") continue;
    const kind = checkpoint === undefined ? "the outside estimator" : "the foundation model";
    refuse(
      `It holds ${kind} ${JSON.stringify(name)}, which has no graph. Fit without it, or serve it with loadModel.`,
      { estimator: name },
    );
  }
  const columns = contents.schema.columns.filter(isWorded).map(({ name }) => name);
  if (columns.length > 0) {
    refuse(
      `It reads the words of ${listNames(columns)}, and no ONNX operator can. Serve it with loadModel, or fit again ` +
        "with --no-words and no --text, which keeps phrases as plain labels.",
      { columns },
    );
  }
  if (contents.schema.columns.length === 0) refuse("It reads no column, so a graph would have no input.");
}

function blend(
  contents: Contents,
  cells: Cells,
  plugins: readonly HasDefinition[],
  spread: boolean,
): Estimated {
  const known = [...objectives, ...adaqrObjectives, ...backbones, ...plugins];
  const estimates = partsOf(contents).map(({ estimator, share, ...stored }) => {
    if (!estimator) return { share, ...estimateNetworks(restoreNetworks(stored, known), cells, spread) };
    return {
      share,
      ...(estimator.name === "trees"
        ? estimateTrees(stored, cells)
        : estimateLinear(estimator, stored, cells)),
    };
  });
  const values = meanOf(estimates, "values") as Value;
  return {
    values: contents.nonNegative ? values.clamp(0, Infinity) : values,
    offsets: meanOf(estimates, "offsets"),
  };
}

function outputsOf(
  contents: Contents,
  cells: Cells,
  estimate: Estimated,
  levels?: readonly number[],
): Port[] {
  const { target, classes, calibration, classCalibration, aim } = contents;
  const doubt = gapDoubtOf(cells, contents.gaps);
  if (!classes) {
    const values = aimed(estimate.values, aim);
    const prediction = { name: "prediction", value: values, width: 1, description: target };
    if (!levels || !calibration) return [prediction];
    const value = quantilesOf(calibration, { ...estimate, values }, doubt, levels);
    return [
      prediction,
      { name: "quantiles", value, width: levels.length, description: `At ${levels.join(", ")}.` },
    ];
  }
  const probabilities = classCalibration
    ? calibratedProbabilities(classCalibration, estimate.values, doubt)
    : estimate.values;
  const label = aimed(probabilities, aim)
    .apply("ArgMax", [], { axis: 1 }, "int64")
    .apply(
      "ai.onnx.ml.LabelEncoder",
      [],
      { keys_int64s: [...classes.keys()], values_strings: classes },
      "string",
    );
  return [
    { name: "prediction", value: label, width: 1, description: target },
    {
      name: "probabilities",
      value: probabilities,
      width: classes.length,
      description: "In the order of the metadata's classes.",
    },
  ];
}
