/** TabICL v2 (arXiv:2602.11139), with the weight names of the `tabicl` package. */
import { mean, quantileOfSorted } from "@quantab/core";
import { gelu, oneHot, range, type Tensor } from "@quantab/tensor";
import type { Checkpoint } from "../checkpoint/checkpoint.js";
import type { HubFile } from "../checkpoint/hub.js";
import { readSettings } from "../checkpoint/settings.js";
import { fitClippedScaler } from "../context/scalers.js";
import { type Block, perceptron, rotary, softScale } from "../network/block.js";
import { linear, type Scope, scaledLayerNorm } from "../network/layers.js";
import {
  alongRows,
  groupColumns,
  inducedStage,
  joinTokens,
  labelStage,
  learnerStage,
  prependSummary,
  repeat,
  withLabels,
} from "../network/stages.js";
import type { Family, Pretrained } from "./family.js";

/** The constructor's defaults, which stand in for whatever a checkpoint leaves out. */
const DEFAULTS = {
  max_classes: 10,
  num_quantiles: 999,
  embed_dim: 128,
  col_num_blocks: 3,
  col_nhead: 8,
  col_num_inds: 128,
  row_num_blocks: 3,
  row_nhead: 8,
  row_num_cls: 4,
  row_rope_interleaved: true,
  icl_num_blocks: 12,
  icl_nhead: 8,
  ff_factor: 2,
  bias_free_ln: false,
};

/** The settings that make a checkpoint one of version 2. The package reads `true` as the value beside it. */
const REQUIRED = {
  col_affine: [false],
  col_feature_group: ["same", true],
  col_feature_group_size: [3],
  col_target_aware: [true],
  col_ssmax: ["qassmax-mlp-elementwise", true],
  icl_ssmax: ["qassmax-mlp-elementwise", true],
  activation: ["gelu"],
  norm_first: [true],
};

function open(checkpoint: Checkpoint): Pretrained {
  const settings = readSettings(checkpoint, DEFAULTS, REQUIRED);
  const { max_classes: classes, embed_dim: cellWidth, row_num_cls: summaries } = settings;
  const rowWidth = cellWidth * summaries;
  const norm = (scope: Scope, x: Tensor): Tensor => scaledLayerNorm(scope, x, !settings.bias_free_ln);

  const block = (width: number, heads: number, scaled: boolean): Block => {
    // Queries, keys and values are the three thirds of one matrix, and share one norm.
    const third = (scope: Scope, x: Tensor, which: number): Tensor => {
      const part = (whole: Tensor): Tensor => whole.slice(0, which * width, (which + 1) * width);
      return norm(scope.at("norm1"), x)
        .matmul(part(scope.weight("attn.in_proj_weight", [3 * width, width])).transpose())
        .add(part(scope.weight("attn.in_proj_bias", [3 * width])));
    };
    return {
      headWidth: width / heads,
      queries: (scope, x) => third(scope, x, 0),
      keysAndValues: (scope, source) => [third(scope, source, 1), third(scope, source, 2)],
      scaleQueries: (scope, queries, keyCount) =>
        scaled ? softScale(scope.at("attn.ssmax_layer"), queries, keyCount, 64) : queries,
      output: (scope, mixed) => linear(scope.at("attn.out_proj"), mixed, width),
      feedForward(scope, x) {
        const hidden = linear(scope.at("linear1"), norm(scope.at("norm2"), x), width * settings.ff_factor);
        return linear(scope.at("linear2"), scope.tap("hidden", gelu(hidden)), width);
      },
    };
  };

  const label = (scope: Scope, x: Tensor, labels?: Tensor): Tensor =>
    withLabels(x, labels, (y) =>
      linear(scope.at("y_encoder"), classes > 0 ? oneHot(y, classes) : y.expand(-1), x.length(-1)),
    );

  return {
    classes,
    channels: 1,
    maxColumns: Infinity,
    extraTensors: [],
    columns: [
      {
        kind: "cells",
        module: "col_embedder",
        width: cellWidth,
        apply(scope, cells, { labels }) {
          const groups = groupColumns(cells, [1, 2, 4]).at(2, 0);
          return label(scope, linear(scope.at("in_linear"), groups, cellWidth), labels);
        },
      },
      ...repeat(
        settings.col_num_blocks,
        inducedStage({
          module: "col_embedder.tf_col.blocks",
          width: cellWidth,
          vectors: ["ind_vectors", settings.col_num_inds],
          gather: ["multihead_attn1", block(cellWidth, settings.col_nhead, true)],
          read: ["multihead_attn2", block(cellWidth, settings.col_nhead, false)],
        }),
      ),
    ],
    rows: [
      {
        kind: "row",
        module: "row_interactor",
        width: cellWidth,
        apply(scope, x) {
          const along = block(cellWidth, settings.row_nhead, false);
          const tokens = prependSummary(x, scope.weight("cls_tokens", [summaries, cellWidth]));
          const pooled = alongRows(scope.at("tf_row"), tokens, {
            block: along,
            count: settings.row_num_blocks,
            kept: summaries,
            rotate: rotary(scope.at("tf_row.rope"), along.headWidth, settings.row_rope_interleaved),
          });
          return joinTokens(norm(scope.at("out_ln"), pooled));
        },
      },
    ],
    learner: [
      labelStage("icl_predictor", rowWidth, label),
      ...repeat(
        settings.icl_num_blocks,
        learnerStage("icl_predictor.tf_icl.blocks", rowWidth, block(rowWidth, settings.icl_nhead, true)),
      ),
      {
        kind: "head",
        module: "icl_predictor",
        width: rowWidth,
        apply: (scope, x) =>
          perceptron(
            scope.at("decoder"),
            norm(scope.at("ln"), x),
            2 * rowWidth,
            classes || settings.num_quantiles,
          ),
      },
    ],
    mean,
    quantiles,
    loss: pinball,
  };
}

/** Over the outputs as they come, unsorted. */
function pinball(outputs: Tensor, targets: Tensor): Tensor {
  const count = outputs.length(-1);
  const levels = range(count)
    .add(1)
    .div(count + 1);
  const residual = targets.expand(-1).sub(outputs);
  return residual.mul(levels).add(residual.neg().relu()).mean(-1);
}

/** Output i of Q is the quantile at (i + 1) / (Q + 1). Sorting removes crossings. */
function quantiles(outputs: Float32Array, levels: readonly number[]): number[] {
  const sorted = outputs.toSorted();
  const count = sorted.length;
  return levels.map((level) => {
    const share = (level * (count + 1) - 1) / Math.max(count - 1, 1);
    return quantileOfSorted(sorted, Math.min(Math.max(share, 0), 1));
  });
}

function published(kind: string, bytes: number, sha256: string): HubFile {
  const revision = "4dcd344ece2c00be9e831fdd35bed57b5ad83e19";
  return { repository: "jingang/TabICL", revision, name: `tabicl-${kind}-v2-20260212.ckpt`, bytes, sha256 };
}

export const tabiclFamily: Family = {
  name: "tabicl",
  title: "TabICL v2",
  defaultViews: 8,
  weights: {
    kind: "open",
    files: {
      classification: published(
        "classifier",
        110_368_038,
        "bdc7dbd5e4ff21f8f0456fcf90c6b7cdf72dbea960f2d05b19bec19f9b3d4ed0",
      ),
      regression: published(
        "regressor",
        114_324_594,
        "0db9cb538f114e79026bf08f45f41ad8dd7ad2de2aaca9a5ca8cd3bd9748ae7a",
      ),
    },
  },
  coding: { levels: "sorted", gaps: "fill" },
  averages: "logits",
  fitScaler: fitClippedScaler,
  open,
};
