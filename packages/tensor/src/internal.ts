/** For engines and the packages that drive them. No public promise: it may change in any release. */
export type { Booster, BoostingProblem, BoostingSettings, GrownTrees } from "./boosting.js";
export { composite } from "./control.js";
export { type Engine, type Program, type Resident, type Run, withPrecision } from "./engine.js";
export { erf, erfc } from "./erf.js";
export { evaluateOn } from "./evaluate.js";
export { gradientError } from "./finite-differences.js";
export {
  type Claim,
  type Computation,
  type Graph,
  type Instruction,
  lower,
  type Precision,
} from "./graph.js";
export {
  type Attributes,
  type BinaryOp,
  type Node,
  type Primitive,
  topologicalOrder,
  type UnaryOp,
} from "./node.js";
export { input, variable } from "./operations.js";
export { GOLDEN, mix, uniformAt } from "./random.js";
export { referenceEngine, type SyncEngine } from "./reference/engine.js";
export { referenceKernel } from "./reference/interpreter.js";
export { checkRun } from "./run-check.js";
export { sameShape, showShape, sizeOf, stridesOf } from "./shape.js";
