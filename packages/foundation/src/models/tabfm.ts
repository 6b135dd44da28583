/** TabFM 1.0 (Google Research), with the weight names of the `tabfm` package's PyTorch port. */
import { concat, oneHot, sigmoid, softplus, type Tensor } from "@quantab/tensor";
import { type Checkpoint, unsupported } from "../checkpoint/checkpoint.js";
import { fitClippedScaler } from "../context/scalers.js";
import { type Block, rotary } from "../network/block.js";
import { linear, lookUp, type Scope, scaledRmsNorm } from "../network/layers.js";
import {
  alongRows,
  groupColumns,
  inducedStage,
  joinTokens,
  labelStage,
  learnerStage,
  prependSummary,
  repeat,
  type Stage,
  withLabels,
} from "../network/stages.js";
import type { Family, Pretrained } from "./family.js";

/** How many blocks a part has, and the width of one of their heads. */
interface Stack {
  readonly blocks: number;
  readonly headWidth: number;
}

export interface TabfmSizes {
  /** 0 for a regressor. */
  readonly classes: number;
  readonly cellWidth: number;
  readonly frequencies: number;
  readonly inducingVectors: number;
  readonly summaries: number;
  /** The feed-forward layer's width, in block widths. */
  readonly expansion: number;
  readonly decoderWidth: number;
  readonly column: Stack;
  readonly row: Stack;
  readonly learner: Stack;
}

function norm(scope: Scope, x: Tensor): Tensor {
  return scaledRmsNorm(scope, x, 1e-6);
}

/** Linear, GELU in its tanh form, linear. */
function perceptron(scope: Scope, x: Tensor, hiddenWidth: number, outputs: number): Tensor {
  const hidden = linear(scope.at("layers.0"), x, hiddenWidth);
  const inner = hidden.add(hidden.square().mul(hidden).mul(0.044715)).mul(Math.sqrt(2 / Math.PI));
  return linear(scope.at("layers.1"), hidden.mul(inner.tanh().add(1)).mul(0.5), outputs);
}

/** Norms on both sides of each half, SwiGLU, and normalised queries and keys with a learned temperature. */
function block(width: number, headWidth: number, expansion: number): Block {
  const projection = (scope: Scope, name: string, x: Tensor): Tensor =>
    linear(scope.at(`attn.${name}_proj`), norm(scope.at("pre_attn_ln"), x), width);
  return {
    headWidth,
    queries: (scope, x) => projection(scope, "q", x),
    keysAndValues: (scope, source) => [projection(scope, "k", source), projection(scope, "v", source)],
    scaleQueries(scope, queries) {
      const scale = softplus(scope.weight("attn.per_dim_scale", [headWidth])).mul(Math.LOG2E);
      return norm(scope.at("attn.query_ln"), queries).mul(scale);
    },
    scaleKeys: (scope, keys) => norm(scope.at("attn.key_ln"), keys),
    output: (scope, mixed) => norm(scope.at("post_attn_ln"), linear(scope.at("attn.out_proj"), mixed, width)),
    feedForward(scope, x) {
      const normed = norm(scope.at("pre_ff_ln"), x);
      const gate = linear(scope.at("linear1_gate"), normed, width * expansion);
      const hidden = gate.mul(sigmoid(gate)).mul(linear(scope.at("linear1"), normed, width * expansion));
      return norm(scope.at("post_ff_ln"), linear(scope.at("linear2"), scope.tap("hidden", hidden), width));
    },
  };
}

export function tabfmNetwork(sizes: TabfmSizes): Pretrained {
  const { classes, cellWidth, summaries, expansion, decoderWidth } = sizes;
  const rowWidth = cellWidth * summaries;

  const cells: Stage = {
    kind: "cells",
    module: "cell_embedder",
    width: 3 * cellWidth,
    apply(scope, x, { labels }) {
      const groups = groupColumns(x, [0, 1, 3]).expand(-1); // [B, F, 2, 3, 1]
      const waves = (suffix: string): Tensor => {
        const stored = scope.weight(`fourier_frequencies${suffix}`, [3, sizes.frequencies]).stopGradient();
        const angles = groups.at(2, 0).mul(stored);
        return linear(scope.at(`in_linear${suffix}`), concat([angles.sin(), angles.cos()], -1), cellWidth);
      };
      const encoder = scope.at("y_embedder_lookup");
      return withLabels(groups.at(2, 1).select(waves("_cat"), waves("")).sum(2), labels, (y) =>
        classes > 0
          ? lookUp(encoder, y, classes, cellWidth)
          : perceptron(encoder, y.expand(-1), 6, cellWidth),
      );
    },
  };

  const columnBlock = block(cellWidth, sizes.column.headWidth, expansion);
  const downColumns = (module: string): Stage[] => [
    ...repeat(
      sizes.column.blocks,
      inducedStage({
        module: `${module}.tf_col.blocks`,
        width: cellWidth,
        vectors: ["ind_vectors", sizes.inducingVectors],
        gather: ["mab1", columnBlock],
        read: ["mab2", columnBlock],
      }),
    ),
    {
      kind: "column output",
      module,
      width: cellWidth,
      apply: (scope, x) => norm(scope.at("ln_w"), linear(scope.at("out_w"), x, cellWidth)),
    },
  ];

  const acrossRow = (scope: Scope, tokens: Tensor, kept: number): Tensor => {
    const { blocks: count, headWidth } = sizes.row;
    const rotate = rotary(scope.at("tf_row.rope"), headWidth, true);
    const parts = { block: block(cellWidth, headWidth, expansion), count, kept, rotate };
    return norm(scope.at("out_ln"), alongRows(scope.at("tf_row"), tokens, parts));
  };

  return {
    classes,
    channels: 2,
    maxColumns: 500,
    extraTensors: [],
    columns: [cells, ...downColumns("col_embedder")],
    rows: [
      {
        kind: "first row",
        module: "",
        width: cellWidth,
        apply(scope, x) {
          const tokens = prependSummary(x, scope.weight("cls_tokens", [summaries, cellWidth]));
          return acrossRow(scope.at("row_interactor"), tokens, tokens.length(1));
        },
      },
      ...downColumns("col_embedder_2"),
      {
        kind: "second row",
        module: "row_interactor_2",
        width: cellWidth,
        apply: (scope, x) => joinTokens(acrossRow(scope, x, summaries)),
      },
    ],
    learner: [
      labelStage("icl_predictor.y_encoder", rowWidth, (scope, x, labels) =>
        withLabels(x, labels, (y) =>
          classes > 0
            ? linear(scope.at("projection"), oneHot(y, classes), rowWidth)
            : perceptron(scope, y.expand(-1), decoderWidth, rowWidth),
        ),
      ),
      ...repeat(
        sizes.learner.blocks,
        learnerStage(
          "icl_predictor.tf_icl.blocks",
          rowWidth,
          block(rowWidth, sizes.learner.headWidth, expansion),
        ),
      ),
      {
        kind: "head",
        module: "icl_predictor",
        width: rowWidth,
        apply: (scope, x) =>
          perceptron(scope.at("decoder"), norm(scope.at("ln"), x), decoderWidth, classes || 1),
      },
    ],
    mean: (outputs) => outputs[0],
    loss: (outputs, targets) => outputs.at(1, 0).sub(targets).square(),
  };
}

/** The shapes tell every size, so the file's hash covers the whole model and no `config.json` is read. */
export function tabfmSizes({ path, shapes }: Pick<Checkpoint, "path" | "shapes">): TabfmSizes {
  const length = (name: string, axis: number): number => {
    const found = shapes.get(name)?.[axis];
    if (!found) throw unsupported(path, `it lacks TabFM's tensor "${name}"`);
    return found;
  };
  const stack = (module: string, attention: string): Stack => {
    const scale = (position: number): string => `${module}.blocks.${position}.${attention}.per_dim_scale`;
    let blocks = 1;
    while (shapes.has(scale(blocks))) blocks++;
    return { blocks, headWidth: length(scale(0), 0) };
  };
  const cellWidth = length("cls_tokens", 1);
  return {
    classes: shapes.get("cell_embedder.y_embedder_lookup.weight")?.[0] ?? 0,
    cellWidth,
    frequencies: length("cell_embedder.fourier_frequencies", 1),
    inducingVectors: length("col_embedder.tf_col.blocks.0.ind_vectors", 0),
    summaries: length("cls_tokens", 0),
    expansion: length("row_interactor.tf_row.blocks.0.linear1.weight", 0) / cellWidth,
    decoderWidth: length("icl_predictor.decoder.layers.0.weight", 0),
    column: stack("col_embedder.tf_col", "mab1.attn"),
    row: stack("row_interactor.tf_row", "attn"),
    learner: stack("icl_predictor.tf_icl", "attn"),
  };
}

export const tabfmFamily: Family = {
  name: "tabfm",
  title: "TabFM",
  defaultViews: 32,
  weights: {
    kind: "restricted",
    repository: "google/tabfm-1.0.0-pytorch",
    licence: "tabfm-non-commercial-v1.0",
  },
  coding: { levels: "repeated", gaps: "fill" },
  averages: "logits",
  fitScaler: fitClippedScaler,
  flag: (_, categorical) => (categorical ? 1 : 0),
  open: (checkpoint) => tabfmNetwork(tabfmSizes(checkpoint)),
};
