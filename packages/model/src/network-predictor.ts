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
import { encodeAsNeeded } from "@quantab/preprocessing/internal";
import type { HostTensor } from "@quantab/tensor";
import { type Engine, type Program, type Resident, type Run, sizeOf } from "@quantab/tensor/internal";
import { type KnotReader, knotReader } from "./knots.js";

type Values = HostTensor["data"];

/** Rows go through in batches of this size and then one by one, so a network is compiled for two sizes at most. */
const BATCH = 64;
/** The most rows of one run, and about the most values that it outputs, which bounds the memory of wide distributions. */
const MOST = { rows: 1024, values: 2 ** 18 };
/** So many runs are in flight for each thread, so that none waits while this one is busy with other work. */
const RUNS_A_THREAD = 8;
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
  /** Of the members that have knots, and of those that have noise. */
  readonly shares: { knots: number; noise: number };
}

/** A run of one member on some rows, and what adds its outputs to the totals. */
interface Pass {
  readonly program: Program;
  readonly run: Run;
  add(outputs: readonly Values[]): void;
}

/** A {@link Predictor} whose hold on the engine can be given up before it is collected. */
export interface NetworkPredictor extends Predictor {
  /**
   * Runs each member on a row of zeros in its encoder's layout. So no request finds weights that do not fit their
   * network, or waits for compiling or for what depends on the weights alone.
   */
  prepare(layouts: readonly Inputs[]): void;
  dispose(): void;
}

/** Whether it runs the C++ kernels, and so can also block. */
export const hasKernels = ({ name }: Engine): boolean => name === "native" || name === "wasm";

export function networkPredictor(ensemble: Networks, engine: Engine): NetworkPredictor {
  const { members, encoders } = ensemble;
  // The other engines compute on this thread or an operation at a time, and would gain nothing by sorting or queuing.
  const isCompiled = hasKernels(engine);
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
    const distribution = spread || batch === 1 ? network.objective.distribution?.(context) : undefined;
    // For one row, a second program would cost more than the spread does, unless that must be sampled.
    const spreads = spread || (batch === 1 && distribution?.kind !== "samples");
    const reader = spreads && distribution ? knotReader(distribution, batch > 1 && isCompiled) : undefined;
    const noise =
      spreads && network.logShift === undefined ? network.objective.noiseVariance?.(context) : undefined;
    const outputs = [point, ...(noise ? [noise.mean(0)] : []), ...(reader?.outputs ?? [])];
    const width = outputs.reduce((total, { shape }) => total + sizeOf(shape), 0) / batch;
    const fresh = { program: engine.compile({ outputs }), hasNoise: !!noise, reader, width };
    programs.get(network)?.set(`${batch} ${spread}`, fresh).set(`${batch} ${spreads}`, fresh);
    return fresh;
  };

  const totalsFor = ({ rows }: Table, spread: boolean): Totals => ({
    values: new Float64Array(rows * (members[0]?.network.prior?.length ?? 1)).fill(ensemble.offset),
    offsets: new Float64Array(spread ? rows * KNOTS : 0),
    noise: new Float64Array(spread ? rows : 0),
    shares: { knots: 0, noise: 0 },
  });

  /** They may run at the same time, but must be added in their order, or the sums would round differently. */
  function* passes(table: Table, spread: boolean, totals: Totals): Generator<Pass> {
    const { rows } = table;
    // Separate runs use the threads better than the parts of one product do.
    const threads = Math.ceil(engine.threads / (members.length * Math.ceil(rows / MOST.rows)));
    const encoded: ((end: number) => Inputs)[] = [];
    for (const member of members) {
      encoded[member.encoder] ??= encodeAsNeeded(table, encoders[member.encoder]);
      for (let done = 0; done < rows; ) {
        const [start, batch] = [done, rows - done >= BATCH ? BATCH : 1];
        const inputs = encoded[member.encoder](Math.min(rows, start + MOST.rows));
        const runner = compiled(member, inputs, batch, spread);
        const steps = Math.min(
          Math.floor(Math.min(rows - start, MOST.rows) / batch),
          Math.ceil(MOST.values / runner.width / batch),
        );
        const fed = feedRows(inputs, member.network.seed, start, steps * batch);
        yield {
          program: runner.program,
          run: { variables: variablesOf(member), inputs: fed, steps, threads },
          add: (outputs) => accumulate(totals, member, spread ? runner : {}, start, outputs),
        };
        done += steps * batch;
      }
    }
  }

  const estimateOf = ({ values, offsets, noise, shares }: Totals): Estimate => {
    if (ensemble.nonNegative) for (let i = 0; i < values.length; i++) values[i] = Math.max(0, values[i]);
    for (let i = 0; i < offsets.length; i++) offsets[i] = values[(i / KNOTS) | 0] + offsets[i] / shares.knots;
    for (let i = 0; i < noise.length; i++) noise[i] /= shares.noise;
    return {
      values,
      knots: shares.knots > 0 ? offsets : undefined,
      noiseVariance: shares.noise > 0 ? noise : undefined,
    };
  };

  return {
    prepare(layouts) {
      for (const member of members) {
        const { network, weights, encoder } = member;
        // Folds share a program, and compiling it has checked only the first one's weights.
        if (programs.get(network)?.size) traceForward(network, weights, layouts[encoder], 1);
        const { program } = compiled(member, layouts[encoder], 1, false);
        const inputs = feedRows(layouts[encoder], network.seed, 0, 1);
        (program as Required<Program>).runSync({ variables: variablesOf(member), inputs });
      }
    },
    estimate(table, { spread }) {
      const totals = totalsFor(table, spread);
      for (const { program, run, add } of passes(table, spread, totals))
        add((program as Required<Program>).runSync(run));
      return estimateOf(totals);
    },
    async estimateAsync(table, { spread }) {
      const totals = totalsFor(table, spread);
      // Each is settled once its pass and all before it are added.
      const added: Promise<void>[] = [];
      for (const { program, run, add } of passes(table, spread, totals)) {
        const own = Promise.all([program.run(run), added.at(-1)]).then(([outputs]) => add(outputs));
        // A failure reaches the caller through the last of them.
        own.catch(() => {});
        if (added.push(own) > (isCompiled ? RUNS_A_THREAD * engine.threads : 0)) await added.shift();
      }
      await added.at(-1);
      return estimateOf(totals);
    },
    dispose() {
      for (const own of programs.values()) {
        for (const { program } of new Set(own.values())) program.dispose();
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
  { hasNoise, reader }: Partial<Compiled>,
  start: number,
  [points, ...rest]: readonly Values[],
): void {
  if (network.prior) {
    const first = start * network.prior.length;
    for (let i = 0; i < points.length; i++) totals.values[first + i] += share * points[i];
    return;
  }
  const noise = hasNoise ? rest.shift() : undefined;
  const lanes = reader?.outputs[0].shape[1] ?? 0;
  if (start === 0 && reader) totals.shares.knots += share;
  if (start === 0 && noise) totals.shares.noise += share;
  for (let row = 0; row < points.length; row++) {
    const value = corrected(fromScaled(network, points[row]), correction);
    totals.values[start + row] += share * value;
    if (noise) totals.noise[start + row] += share * noise[row] * network.scaling.scale ** 2;
    for (let lane = row * lanes; reader && lane < (row + 1) * lanes; lane++) {
      const knots = reader.read(rest, lane);
      for (let k = 0; k < KNOTS; k++) {
        // Under a logarithm, a knot far past the training range would overflow.
        const knot =
          network.logShift === undefined ? knots[k] : Math.min(knots[k], (network.range?.[1] ?? 0) + 1);
        totals.offsets[(start + row) * KNOTS + k] += (share / lanes) * (fromScaled(network, knot) - value);
      }
    }
  }
}
