/** Runs an ensemble of networks on an engine. */
import { type Estimate, type Inputs, KNOT_LEVELS, type Predictor, type Table } from "@quantab/core";
import {
  corrected,
  feedRows,
  fromScaled,
  type Network,
  type Networks,
  traceForward,
  type WeightedNetwork,
} from "@quantab/core/internal";
import { encode } from "@quantab/preprocessing";
import type { HostTensor } from "@quantab/tensor";
import { type Engine, type Program, type Resident, type Run, sizeOf } from "@quantab/tensor/internal";
import { type KnotReader, knotReader } from "./knots.js";

type Values = HostTensor["data"];

/** Rows go through in batches of this size and then one by one, so a network is compiled for two sizes at most. */
const BATCH = 64;
/** The most output values of one run, which bounds the memory of wide distributions. */
const MOST_VALUES = 4_000_000;
const KNOTS = KNOT_LEVELS.length;

/** A network's program. Its outputs are the point, then the noise if it has one, then the reader's. */
interface Compiled {
  readonly program: Program;
  readonly hasNoise: boolean;
  readonly reader?: KnotReader;
  /** The values that it outputs for one row. */
  readonly width: number;
}

/** Sums over members, each term times the member's share. */
interface Totals {
  readonly values: Float64Array;
  /** Of each knot's distance from its own member's value. */
  readonly offsets: Float64Array;
  readonly noise: Float64Array;
}

/** A {@link Predictor} whose hold on the engine can be given up before it is collected. */
export interface NetworkPredictor extends Predictor {
  dispose(): void;
}

export function networkPredictor(ensemble: Networks, engine: Engine): NetworkPredictor {
  const { members, encoders } = ensemble;
  const residents = new Map<WeightedNetwork, Record<string, Resident>>();
  const programs = new Map<Network, Map<string, Compiled>>(
    members.map(({ network }) => [network, new Map()]),
  );

  const variablesOf = (member: WeightedNetwork): Record<string, Resident> => {
    const upload = ([name, value]: [string, HostTensor]): [string, Resident] => [name, engine.upload(value)];
    if (!residents.has(member))
      residents.set(member, Object.fromEntries(Object.entries(member.weights).map(upload)));
    return residents.get(member) ?? {};
  };

  const compiled = (
    { network, weights }: WeightedNetwork,
    inputs: Inputs,
    batch: number,
    spread: boolean,
  ): Compiled => {
    const known = programs.get(network)?.get(`${batch} ${spread}`);
    if (known) return known;
    const { point, context } = traceForward(network, weights, inputs, batch);
    const distribution = spread ? network.objective.distribution?.(context) : undefined;
    const reader = distribution && knotReader(distribution);
    const noise =
      spread && network.logShift === undefined ? network.objective.noiseVariance?.(context) : undefined;
    const outputs = [point, ...(noise ? [noise.mean(0)] : []), ...(reader?.outputs ?? [])];
    const width = outputs.reduce((total, { shape }) => total + sizeOf(shape), 0) / batch;
    const fresh = { program: engine.compile({ outputs }), hasNoise: !!noise, reader, width };
    programs.get(network)?.set(`${batch} ${spread}`, fresh);
    return fresh;
  };

  /** Yields each run that it needs and is sent its outputs, so that it can be driven with or without blocking. */
  function* estimating(table: Table, spread: boolean): Generator<[Program, Run], Estimate, Values[]> {
    const { rows } = table;
    const classes = members[0]?.network.prior?.length;
    const totals = {
      values: new Float64Array(rows * (classes ?? 1)).fill(ensemble.offset),
      offsets: new Float64Array(spread ? rows * KNOTS : 0),
      noise: new Float64Array(spread ? rows : 0),
    };
    const shares = { knots: 0, noise: 0 };
    const encoded: Inputs[] = [];
    for (const member of members) {
      encoded[member.encoder] ??= encode(table, encoders[member.encoder]);
      const inputs = encoded[member.encoder];
      for (let start = 0; start < rows; ) {
        const batch = rows - start >= BATCH ? BATCH : 1;
        const runner = compiled(member, inputs, batch, spread);
        const steps = Math.min(
          Math.floor((rows - start) / batch),
          Math.ceil(MOST_VALUES / runner.width / batch),
        );
        const fed = feedRows(inputs, member.network.seed, start, steps * batch);
        accumulate(
          totals,
          member,
          runner,
          start,
          yield [runner.program, { variables: variablesOf(member), inputs: fed, steps }],
        );
        if (start === 0 && runner.reader) shares.knots += member.share;
        if (start === 0 && runner.hasNoise) shares.noise += member.share;
        start += steps * batch;
      }
    }
    const values = ensemble.nonNegative ? totals.values.map((value) => Math.max(0, value)) : totals.values;
    const knotOf = (offset: number, i: number): number =>
      values[Math.floor(i / KNOTS)] + offset / shares.knots;
    return {
      values,
      knots: shares.knots > 0 ? totals.offsets.map(knotOf) : undefined,
      noiseVariance: shares.noise > 0 ? totals.noise.map((total) => total / shares.noise) : undefined,
    };
  }

  return {
    estimate(table, { spread }) {
      const runs = estimating(table, spread);
      let next = runs.next();
      while (!next.done) next = runs.next((next.value[0] as Required<Program>).runSync(next.value[1]));
      return next.value;
    },
    async estimateAsync(table, { spread }) {
      const runs = estimating(table, spread);
      let next = runs.next();
      while (!next.done) next = runs.next(await next.value[0].run(next.value[1]));
      return next.value;
    },
    dispose() {
      for (const own of programs.values()) {
        for (const { program } of own.values()) program.dispose();
        own.clear();
      }
      for (const resident of [...residents.values()].flatMap(Object.values)) engine.release(resident);
      residents.clear();
    },
  };
}

/** Adds one member's outputs for the rows from `start`. */
function accumulate(
  totals: Totals,
  { network, share, correction }: WeightedNetwork,
  { hasNoise, reader }: Compiled,
  start: number,
  [points, ...rest]: readonly Values[],
): void {
  if (network.prior) {
    const first = start * network.prior.length;
    for (let i = 0; i < points.length; i++) totals.values[first + i] += share * points[i];
    return;
  }
  const noise = hasNoise ? rest.shift() : undefined;
  const [, lanes, width] = reader?.outputs[0].shape ?? [0, 0, 0];
  for (let row = 0; row < points.length; row++) {
    const value = corrected(fromScaled(network, points[row]), correction);
    totals.values[start + row] += share * value;
    if (noise) totals.noise[start + row] += share * noise[row] * network.scaling.scale ** 2;
    for (let lane = row * lanes; reader && lane < (row + 1) * lanes; lane++) {
      const knots = reader.read(rest.map((part) => part.subarray(lane * width, (lane + 1) * width)));
      for (let k = 0; k < KNOTS; k++) {
        // Under a logarithm, a knot far past the training range would overflow.
        const knot =
          network.logShift === undefined ? knots[k] : Math.min(knots[k], (network.range?.[1] ?? 0) + 1);
        totals.offsets[(start + row) * KNOTS + k] += (share / lanes) * (fromScaled(network, knot) - value);
      }
    }
  }
}
