import { defineObjective, type LossContext, type ObjectiveMethods } from "@quantab/core";
import { crossEntropy, focal } from "@quantab/objectives";
import { customGradient, logSoftmax, sigmoid, softmax, type Tensor } from "@quantab/tensor";
import { expect, test } from "vitest";
import { objectiveChecks } from "./index.js";

type Methods = Partial<ObjectiveMethods<null>>;
type Context = LossContext<null>;

const checksOf = (change: Methods) =>
  objectiveChecks(
    defineObjective({
      name: "flawed",
      description: "A classifier.",
      create: () => ({ ...crossEntropy(), ...change }),
    }),
  );
const surprise = (logits: Tensor, { encoded }: Context) => logSoftmax(logits).mul(encoded).sum(-1).neg();
const plain = (c: Context) => surprise(c.output, c);
const paired = (output: Tensor) => output.reshape([...output.shape.slice(0, 2), -1, 2]).mean(-1);

test.each<[string, Methods]>([
  [
    "two outputs for each class",
    { outputs: 2, loss: (c) => surprise(paired(c.output), c), predict: (c) => softmax(paired(c.output)) },
  ],
  ["a focal power below 1", focal({ gamma: 0.2 })],
  ["much smoothing", crossEntropy({ smoothing: 0.5 })],
])("a classifier with %s passes", async (_, change) => {
  for (const check of checksOf(change)) await check.run();
});

test.each<[string, Methods, string, RegExp]>([
  ["misspells its task", { task: "classes" as never }, "names a known", /"classes"/],
  ["has no head", { outputs: 0 }, "declares only", /not 0/],
  ["scales its targets", { scaling: () => ({ offset: 0, scale: 1 }) }, "declares only", /scaling/],
  ["predicts one number", { predict: (c) => c.output.at(-1, 0) }, "keeps the axes", /predict has shape/],
  [
    "knows two classes only",
    { predict: (c) => softmax(c.output.slice(-1, 0, 2)) },
    "keeps the axes",
    /\[1, 7, 5\]/,
  ],
  [
    "has a loss for each class",
    { loss: (c) => c.output.sub(c.encoded).square() },
    "keeps the axes",
    /The loss/,
  ],
  ["predicts each class apart", { predict: (c) => sigmoid(c.output) }, "predicts probabilities", /sum to 1/],
  ["has the wrong sign", { loss: (c) => plain(c).neg() }, "has a loss that falls", /wrong sign/],
  [
    "predicts the opposite",
    { predict: (c) => softmax(c.output.neg()) },
    "has a loss that falls",
    /likeliest/,
  ],
  ["stops its gradient", { loss: (c) => plain(c).stopGradient() }, "has a loss that falls", /likeliest/],
  [
    "takes the logarithm of a softmax",
    { loss: (c) => softmax(c.output).mul(c.encoded).sum(-1).log().neg() },
    "stays finite on extreme",
    /logSoftmax/,
  ],
  [
    "takes a root of 1 − p",
    { loss: (c) => plain(c).neg().exp().neg().add(1).sqrt().mul(plain(c)) },
    "stays finite on extreme",
    /gradient holds/,
  ],
  [
    "divides by each class's count",
    { loss: (c) => plain(c).mul(c.encoded.div(c.encoded.sum(1, true)).sum(-1)) },
    "stays finite when all",
    /count/,
  ],
  [
    "averages its members' logits",
    { loss: (c) => surprise(c.output.mean(0, true), c) },
    "scores each member",
    /axis 0/,
  ],
  [
    "has a wrong gradient",
    { loss: (c) => customGradient(plain(c), [c.output], (g) => [c.encoded.neg().mul(g.expand(-1))]) },
    "has the gradients",
    /finite differences/,
  ],
])("a classifier is caught when it %s", async (_, change, name, message) => {
  const [check] = checksOf(change).filter((entry) => entry.name.startsWith(name));
  await expect(check.run()).rejects.toThrow(message);
});
