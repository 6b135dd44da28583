/** Reading numbers out of a decoder, token by token. */
import { cumulativeSum, oneHot, softmax, type Tensor, tensor } from "@quantab/tensor";
import type { Pass } from "./transformer.js";
import type { Vocabulary } from "./vocabulary.js";

/** Keeps a level off 0 and 1, where a token of no probability could be chosen. */
const MARGIN = 1e-6;

/** Maps the logits of the allowed tokens [K, N, choices] to a position among them, [K, N]. */
type Chooser = (logits: Tensor, previous: readonly Tensor[]) => Tensor;

/** The numbers [K, N] that follow from the first position's input. */
function generate(pass: Pass, vocabulary: Vocabulary, first: Tensor, choose: Chooser): Tensor {
  const tokens: Tensor[] = [];
  let inputs = first;
  let check = tensor(0);
  for (let position = 0; position < vocabulary.length; position++) {
    const { from, to } = vocabulary.allowed(position);
    const logits = pass.extend(inputs).at(2, 0).slice(-1, from, to);
    const token = choose(logits, tokens).add(from);
    tokens.push(token);
    inputs = pass.embedTokens(token.expand(-1));
    check = check.add(logits.sum(-1));
  }
  // Any tokens spell a number, so a diverged network would go unnoticed unless its NaN were passed on.
  return vocabulary.read(tokens).add(check.sub(check));
}

/** The choice in which the running total of `probabilities` passes `level`, and how far through it that is. */
function locate(probabilities: Tensor, level: Tensor): { choice: Tensor; rest: Tensor } {
  const totals = cumulativeSum(probabilities);
  const goal = level.expand(-1).mul(totals.slice(-1, -1));
  const choice = totals.less(goal).sum(-1);
  const chosen = (values: Tensor): Tensor => values.mul(oneHot(choice, values.length(-1))).sum(-1);
  const beyond = chosen(totals.sub(goal)).div(chosen(probabilities).maximum(1e-30));
  return {
    choice,
    rest: tensor(1)
      .sub(beyond)
      .clamp(MARGIN, 1 - MARGIN),
  };
}

/** One draw for each row, [K, B], from the `topK` likeliest tokens (ties included) at each position. */
export function sample(
  pass: Pass,
  vocabulary: Vocabulary,
  features: Tensor,
  { uniforms, temperature, topK }: { uniforms: Tensor; temperature: number; topK: number },
): Tensor {
  return generate(pass, vocabulary, pass.embedFeatures(features), (logits, previous) => {
    const rank = logits.expand(-2).greater(logits.expand(-1)).sum(-1);
    const probabilities = softmax(rank.less(topK).select(logits.div(temperature), -1e30));
    return locate(probabilities, uniforms.at(-1, previous.length)).choice;
  });
}

/**
 * The quantiles [K, B, Q] of the decoder's distribution, with no sampling. Spellings are ordered as numbers are,
 * so a level falls within one first token, then within one second token of that, as in arithmetic decoding.
 */
export function decodeQuantiles(
  pass: Pass,
  vocabulary: Vocabulary,
  features: Tensor,
  levels: readonly number[],
): Tensor {
  const [members, rows] = features.shape;
  const shape = [members, rows, levels.length];
  const embedded = pass.embedFeatures(features);
  const first = embedded
    .broadcast([...shape, embedded.length(-1)])
    .reshape([members, rows * levels.length, 1, -1]);
  let level = tensor(levels).broadcast(shape).reshape([members, -1]);
  const values = generate(pass, vocabulary, first, (logits, previous) => {
    const mirror = (share: Tensor): Tensor => share.sub(0.5).mul(vocabulary.direction(previous)).add(0.5);
    const { choice, rest } = locate(softmax(logits), mirror(level));
    level = mirror(rest);
    return choice;
  });
  return values.reshape(shape);
}
