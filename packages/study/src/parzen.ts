/**
 * Parzen mixtures over one parameter, with the defaults of Optuna 4.4: a kernel for each observation, and a
 * wide one for the prior.
 */
import { type Generator, normalProbability, normalQuantile } from "@quantab/core";

/** The numbers that a parameter may take: positions in a list, or a range that may have a grid. */
export type Axis =
  | { readonly kind: "choice"; readonly count: number }
  | { readonly kind: "range"; readonly low: number; readonly high: number; readonly step: number };

type Range = Extract<Axis, { kind: "range" }>;

/** A distribution on an axis. On a grid or a list, the density is a mass. */
export interface Mixture {
  draw(generator: Generator): number;
  density(x: number): number;
}

/** The newest observations that count in full. Older ones fade. */
const RECENT = 25;

/** The mixture for some observations, oldest first. */
export function parzen(axis: Axis, observations: readonly number[]): Mixture {
  const kernels =
    axis.kind === "choice" ? choiceKernels(axis.count, observations) : rangeKernels(axis, observations);
  const n = observations.length;
  const old = n - RECENT;
  const weights = kernels.map((_, i) => (i < old ? 1 / n + (1 - 1 / n) * (i / Math.max(1, old - 1)) : 1));
  const total = weights.reduce((sum, weight) => sum + weight);
  return {
    draw: (generator) => kernels[drawPosition(weights, generator.uniform(0, total))].draw(generator),
    density: (x) => kernels.reduce((sum, kernel, i) => sum + weights[i] * kernel.density(x), 0) / total,
  };
}

/** A draw with no preference. */
export function drawUniform(axis: Axis, generator: Generator): number {
  if (axis.kind === "choice") return generator.integer(axis.count);
  return snap(axis, generator.uniform(axis.low - axis.step / 2, axis.high + axis.step / 2));
}

function drawPosition(weights: readonly number[], point: number): number {
  let [position, reached] = [0, weights[0]];
  while (reached <= point && position < weights.length - 1) reached += weights[++position];
  return position;
}

function snap({ low, high, step }: Range, x: number): number {
  return Math.min(high, Math.max(low, step === 0 ? x : low + Math.round((x - low) / step) * step));
}

/** Each kernel gives 1 / (n + 1) to every choice, and 1 more to the one observed. The last is the prior. */
function choiceKernels(count: number, observations: readonly number[]): Mixture[] {
  return [...observations, -1].map((observed) => {
    const masses = Array.from(
      { length: count },
      (_, i) => 1 / (observations.length + 1) + Number(i === observed),
    );
    const total = masses.reduce((sum, mass) => sum + mass);
    return {
      draw: (generator) => drawPosition(masses, generator.uniform(0, total)),
      density: (x) => masses[x] / total,
    };
  });
}

/** Truncated Gaussians, each as wide as the larger gap to its neighbours. The last is the prior. */
function rangeKernels(axis: Range, observations: readonly number[]): Mixture[] {
  const span = axis.high - axis.low + axis.step;
  const centres = [...observations, (axis.low + axis.high) / 2];
  const order = centres.map((_, i) => i).sort((a, b) => centres[a] - centres[b]);
  const narrowest = span / Math.min(100, observations.length + 2);
  const kernels: Mixture[] = [];
  order.forEach((i, rank) => {
    const gapTo = (neighbour = i): number => Math.abs(centres[neighbour] - centres[i]);
    const width = Math.max(narrowest, gapTo(order[rank - 1]), gapTo(order[rank + 1]));
    kernels[i] = truncatedGaussian(axis, centres[i], i === observations.length ? span : width);
  });
  return kernels;
}

function truncatedGaussian(axis: Range, centre: number, width: number): Mixture {
  const below = (x: number): number => normalProbability((x - centre) / width);
  const half = axis.step / 2;
  const [start, end] = [below(axis.low - half), below(axis.high + half)];
  const untruncated = (x: number): number =>
    half > 0
      ? below(x + half) - below(x - half)
      : Math.exp(-(((x - centre) / width) ** 2) / 2) / (width * Math.sqrt(2 * Math.PI));
  return {
    draw: (generator) => snap(axis, centre + width * normalQuantile(generator.uniform(start, end))),
    density: (x) => untruncated(x) / (end - start),
  };
}
