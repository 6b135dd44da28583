import type { Run } from "./engine.js";
import type { Graph } from "./graph.js";
import type { DataType } from "./node.js";
import { type Shape, ShapeError, sameShape, showShape, sizeOf } from "./shape.js";

/** Throws unless the run brings every input and variable that the graph needs, in the right size and type. */
export function checkRun({ instructions, updates }: Graph, run: Run): void {
  const { inputs = {}, variables = {}, steps = 1 } = run;
  if (!Number.isInteger(steps) || steps < 0) throw new ShapeError(`A run cannot take ${steps} steps.`);

  const checkVariable = (name: string, { shape, dtype }: { shape: Shape; dtype: DataType }): void => {
    const given = variables[name];
    if (given?.dtype === dtype && sameShape(given.shape, shape)) return;
    const found = given ? `${given.dtype} ${showShape(given.shape)}` : "nothing";
    throw new ShapeError(`The variable "${name}" must be ${dtype} ${showShape(shape)}, not ${found}.`);
  };
  for (const { name, value } of updates) checkVariable(name, instructions[value]);
  for (const instruction of instructions) {
    if (instruction.op === "variable") checkVariable(instruction.name, instruction);
    if (instruction.op !== "input") continue;
    const { name, shape, dtype } = instruction;
    const given = inputs[name];
    const needed = steps * sizeOf(shape);
    if (given?.length === needed && given instanceof Int32Array === (dtype === "int32")) continue;
    const found = given ? `${given.length} in a ${given.constructor.name}` : "nothing";
    throw new ShapeError(`The input "${name}" needs ${needed} ${dtype} values, not ${found}.`);
  }
}
