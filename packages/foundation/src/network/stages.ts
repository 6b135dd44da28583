/**
 * A network is a list of stages over [B rows, F tokens, width]. A stage sees the context only through its
 * memory, and given that, treats each row alone. So rows can run in chunks, no query affects another, and
 * the memories are all that a second call needs of the context.
 */
import { concat, stack, type Tensor } from "@quantab/tensor";
import { attend, type Block, type Memory, type Rotation, remember } from "./block.js";
import { joinNames, type Scope } from "./layers.js";

export interface Stage {
  /** Stages of one kind differ only in their weights, and share a compiled program. */
  readonly kind: string;
  /** The prefix of its weights' names. */
  readonly module: string;
  /** The width of a token inside it, by which chunks are sized. */
  readonly width: number;
  /** From the context rows and their labels [B]. It treats each token alone: the result is [F, heads, S, d]. */
  remember?(scope: Scope, context: Tensor, labels: Tensor): Memory;
  /** The part of the memory that query rows read, where it is not the whole. */
  forQueries?(memory: Memory): Memory;
  /** `labels` come with context rows only, and `memory` if the stage remembers. */
  apply(scope: Scope, x: Tensor, given: { readonly memory: Memory; readonly labels?: Tensor }): Tensor;
}

/** Its input is [B, F, channels], and its output [B, 1, outputs]. */
export interface Network {
  /** The most classes that its head tells apart, or 0 for a regressor. */
  readonly classes: number;
  /** How many numbers describe a cell. */
  readonly channels: number;
  /** Embeds the cells and their labels, and runs down each column. */
  readonly columns: readonly Stage[];
  /** Reduces each row to one token. It uses no labels. */
  readonly rows: readonly Stage[];
  /** Learns in context, and decodes. */
  readonly learner: readonly Stage[];
}

/** Token j takes the columns j + offset, wrapping round: [B, F, channels] → [B, F, channels, offsets]. */
export function groupColumns(cells: Tensor, offsets: readonly number[]): Tensor {
  const rolled = offsets.map((offset) => {
    const cut = offset % cells.length(1);
    return concat([cells.slice(1, cut), cells.slice(1, 0, cut)], 1);
  });
  return stack(rolled, -1);
}

/** Adds the context rows' labels, which `encode` turns into [B, width], to each of their tokens. */
export function withLabels(
  x: Tensor,
  labels: Tensor | undefined,
  encode: (labels: Tensor) => Tensor,
): Tensor {
  return labels ? x.add(encode(labels).expand(1)) : x;
}

/** Adds the labels once more, to the pooled rows. */
export function labelStage(
  module: string,
  width: number,
  label: (scope: Scope, x: Tensor, labels?: Tensor) => Tensor,
): Stage {
  return { kind: "labels", module, width, apply: (scope, x, { labels }) => label(scope, x, labels) };
}

/** `count` stages that differ only in their modules, `module.0`, `module.1` and so on. */
export function repeat(count: number, stage: Stage): Stage[] {
  return Array.from({ length: count }, (_, i) => ({ ...stage, module: joinNames(stage.module, String(i)) }));
}

/** A module's name, and the block that it holds. */
type Named = readonly [module: string, block: Block];

/**
 * Induced attention down each column (Lee et al., 2019): a few learned vectors gather from the context's
 * cells, and every cell then reads those vectors.
 */
export function inducedStage(parts: {
  readonly module: string;
  readonly width: number;
  readonly vectors: readonly [name: string, count: number];
  readonly gather: Named;
  readonly read: Named;
}): Stage {
  const { module, width, vectors, gather, read } = parts;
  return {
    kind: "column",
    module,
    width,
    remember(scope, context) {
      const inner = scope.at(gather[0]);
      const learned = scope.weight(vectors[0], [vectors[1], width]);
      const gathered = attend(gather[1], inner, learned, remember(gather[1], inner, swapRows(context)));
      return remember(read[1], scope.at(read[0]), gathered);
    },
    apply: (scope, x, { memory }) => swapRows(attend(read[1], scope.at(read[0]), swapRows(x), memory)),
  };
}

/** Every row attends to the context's rows. */
export function learnerStage(module: string, width: number, block: Block): Stage {
  return {
    kind: "learner",
    module,
    width,
    remember: (scope, context) => remember(block, scope, swapRows(context)),
    apply: (scope, x, { memory }) => swapRows(attend(block, scope, swapRows(x), memory)),
  };
}

/** Puts the learned summary tokens [C, width] in front of each row's own. */
export function prependSummary(x: Tensor, summary: Tensor): Tensor {
  return concat([summary.broadcast([x.length(0), ...summary.shape]), x], 1);
}

/** Self-attention along each row, in `count` blocks. The last computes only the first `kept` tokens. */
export function alongRows(
  scope: Scope,
  tokens: Tensor,
  parts: { readonly block: Block; readonly count: number; readonly kept: number; readonly rotate?: Rotation },
): Tensor {
  const { block, count, kept, rotate } = parts;
  let x = tokens;
  for (let i = 0; i < count; i++) {
    const inner = scope.at(`blocks.${i}`);
    const memory = remember(block, inner, x, rotate);
    x = attend(block, inner, i === count - 1 ? x.slice(1, 0, kept) : x, memory, rotate);
  }
  return x;
}

/** [B, F, width] → [B, 1, F·width] */
export function joinTokens(x: Tensor): Tensor {
  return x.reshape([x.length(0), 1, -1]);
}

/** [B, F, width] ↔ [F, B, width] */
export function swapRows(x: Tensor): Tensor {
  const [a, b, width] = x.shape;
  return a === 1 || b === 1 ? x.reshape([b, a, width]) : x.transpose([1, 0, 2]);
}
