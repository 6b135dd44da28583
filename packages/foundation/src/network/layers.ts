/** Named weights, and the small layers that all three networks are made of. */
import { layerNorm, rmsNorm, type Shape, type Tensor } from "@quantab/tensor";

/** Supplies a network's weights while it is traced. Adapters enter here, and attention can be watched here. */
export interface Tracer {
  /** The weight of this name, which the network expects to have this shape. */
  weight(name: string, shape: Shape): Tensor;
  /**
   * Sees, and may replace, a block's final `queries`, `keys` and `values`, each […, T, H, d], and the
   * `hidden` layer of its feed-forward part.
   */
  tap?(site: string, value: Tensor): Tensor;
}

/** A tracer whose names are relative to one module, as in PyTorch. */
export interface Scope extends Required<Tracer> {
  at(module: string): Scope;
}

export function joinNames(module: string, name: string): string {
  return module === "" ? name : `${module}.${name}`;
}

export function scopeOf(tracer: Tracer, module = ""): Scope {
  return {
    weight: (name, shape) => tracer.weight(joinNames(module, name), shape),
    tap: (site, value) => tracer.tap?.(joinNames(module, site), value) ?? value,
    at: (inner) => scopeOf(tracer, joinNames(module, inner)),
  };
}

/** x·Wᵀ, with W stored as [outputs, inputs]. */
export function project(scope: Scope, x: Tensor, outputs: number): Tensor {
  return x.matmul(scope.weight("weight", [outputs, x.length(-1)]).transpose());
}

/** x·Wᵀ + b */
export function linear(scope: Scope, x: Tensor, outputs: number): Tensor {
  return project(scope, x, outputs).add(scope.weight("bias", [outputs]));
}

export function scaledLayerNorm(scope: Scope, x: Tensor, biased: boolean): Tensor {
  const shape = [x.length(-1)];
  const scaled = layerNorm(x, 1e-5).mul(scope.weight("weight", shape));
  return biased ? scaled.add(scope.weight("bias", shape)) : scaled;
}

export function scaledRmsNorm(scope: Scope, x: Tensor, epsilon: number): Tensor {
  return rmsNorm(x, epsilon).mul(scope.weight("weight", [x.length(-1)]));
}

/** The rows of a [count, width] table for labels [B]: [B, width]. */
export function lookUp(scope: Scope, labels: Tensor, count: number, width: number): Tensor {
  return scope.weight("weight", [count, width]).gather(labels.toInt());
}
