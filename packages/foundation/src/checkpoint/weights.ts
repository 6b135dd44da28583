/** Matches a checkpoint's tensors with a network's weights, and puts them on an engine. */
import { isQuantabError } from "@quantab/core";
import type { Shape } from "@quantab/tensor";
import { type Engine, type Resident, sameShape, showShape } from "@quantab/tensor/internal";
import type { Family, Pretrained } from "../models/family.js";
import { visitWeights } from "../network/forward.js";
import { type Checkpoint, damaged, unsupported } from "./checkpoint.js";

/** The network, and the shapes of its weights. Every tensor must be accounted for, on both sides. */
export function openNetwork(
  family: Family,
  checkpoint: Checkpoint,
): { network: Pretrained; shapes: ReadonlyMap<string, Shape> } {
  const { path } = checkpoint;
  const shapes = new Map<string, Shape>();
  try {
    const network = family.open(checkpoint);
    visitWeights(network, (name, shape) => {
      const found = checkpoint.shapes.get(name);
      if (!found) throw unsupported(path, `it lacks ${family.title}'s tensor "${name}"`);
      if (!sameShape(found, shape)) {
        throw unsupported(path, `"${name}" has the shape ${showShape(found)}, not ${showShape(shape)}`);
      }
      shapes.set(name, shape);
    });
    const spare = [...checkpoint.shapes.keys()].find(
      (name) => !shapes.has(name) && !network.extraTensors.includes(name),
    );
    if (spare) throw unsupported(path, `${family.title} has no use for its tensor ${JSON.stringify(spare)}`);
    return { network, shapes };
  } catch (error) {
    // Sizes that do not divide each other surface as errors of shape, while tracing.
    throw isQuantabError(error)
      ? error
      : unsupported(path, `its sizes do not fit together (${(error as Error).message})`);
  }
}

/** One tensor at a time, so that the host never holds a second copy of them all. */
export function uploadWeights(
  checkpoint: Checkpoint,
  shapes: ReadonlyMap<string, Shape>,
  engine: Engine,
): Map<string, Resident> {
  const weights = new Map<string, Resident>();
  try {
    for (const [name, shape] of shapes) {
      const data = checkpoint.read(name);
      let total = 0;
      for (let i = 0; i < data.length; i++) total += data[i];
      if (!Number.isFinite(total))
        throw damaged(checkpoint.path, `"${name}" holds numbers that are not finite`);
      weights.set(name, engine.upload({ shape, data }));
    }
    return weights;
  } catch (error) {
    for (const resident of weights.values()) engine.release(resident);
    throw error;
  }
}
