/** A checkpoint that has been checked against its network and its task, and is not yet on an engine. */
import { UsageError } from "@quantab/core";
import type { Shape } from "@quantab/tensor";
import { type Engine, sizeOf } from "@quantab/tensor/internal";
import type { Workload } from "./budget.js";
import { openCheckpoint } from "./checkpoint/file.js";
import { openNetwork, uploadWeights } from "./checkpoint/weights.js";
import type { Learner } from "./context/learner.js";
import { Runner } from "./context/runner.js";
import type { Family, Pretrained } from "./models/family.js";

export interface Opened {
  readonly family: Family;
  readonly network: Pretrained;
  /** Of the weights, by name. */
  readonly shapes: ReadonlyMap<string, Shape>;
  /** On the engine, and in the file if that is read whole. */
  readonly weightBytes: number;
  /** Puts the weights on an engine. Call it once: it lets go of the file. */
  start(engine: Engine): Runner;
}

/** `classes` is 0 in regression. */
export function openPretrained(family: Family, path: string, classes: number): Opened {
  const unread = [openCheckpoint(path)];
  const { network, shapes } = openNetwork(family, unread[0]);
  if (classes > 0 ? network.classes < 2 : network.classes > 0) {
    const [held, task] = classes > 0 ? ["no classifier", "classification"] : ["no regressor", "regression"];
    const message = `The checkpoint ${path} holds ${held}. Name the one for ${task}, or change --task.`;
    throw new UsageError(message, { code: "wrong_task", path });
  }
  const parameters = [...shapes.values()].reduce((total, shape) => total + sizeOf(shape), 0);
  return {
    family,
    network,
    shapes,
    weightBytes: 4 * parameters + (unread[0].heldBytes ?? 0),
    start: (engine) => new Runner(engine, uploadWeights(unread.splice(0)[0], shapes, engine)),
  };
}

/** What the memory of a learner depends on. */
export function workloadOf(
  { family, network, weightBytes }: Opened,
  learner: Learner,
  rows: number,
  views: number,
): Workload {
  const [columns, classes] = [learner.viewWidth, learner.present.length];
  return { title: family.title, network, weightBytes, rows, columns, classes, views };
}
