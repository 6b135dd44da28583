/**
 * Runs stages on an engine, a chunk of rows at a time, so that working memory does not grow with the table.
 * The work is written once, as generators that ask for runs; `finish` and `finishAsync` carry them out.
 */
import { setImmediate } from "node:timers/promises";
import { UsageError } from "@quantab/core";
import type { HostTensor, Shape, Tensor } from "@quantab/tensor";
import {
  type Engine,
  input,
  type Program,
  type Resident,
  type Run,
  variable,
} from "@quantab/tensor/internal";
import type { Memory } from "../network/block.js";
import { joinNames, type Scope, scopeOf, type Tracer } from "../network/layers.js";
import type { Stage } from "../network/stages.js";

export type Work<Result> = Generator<{ program: Program; run: Run }, Result, HostTensor["data"][]>;

/** [rows, tokens, width] */
export interface Activations {
  readonly shape: Shape;
  readonly data: Float32Array;
}

/** A stage's {@link Memory}, on the engine. */
export type Kept = Readonly<Record<keyof Memory, Resident>>;

/** One entry for each stage; none for a stage that does not remember. */
export type Memories = readonly (Kept | undefined)[];

interface Compiled {
  readonly program: Program;
  /** The weights that it reads, named within the stage's module. */
  readonly weights: readonly string[];
  readonly shapes: readonly Shape[];
}

/** A chunk of this many floats is large enough for fast products, and small enough for the processor's cache. */
const CHUNK_FLOATS = 2 ** 18;
const FEWEST_CHUNK_ROWS = 32;
const MOST_PROGRAMS = 96;

/** An engine that computes on this thread never returns to the event loop by itself; we do, this often. */
const TURN_MS = 20;

export interface RunnerOptions {
  readonly chunkFloats?: number;
  /** Lends every weight that this runner was not given. */
  readonly base?: Runner;
  /** Puts an adapter around the weights. Stages of one kind share a program, so it must treat them alike. */
  adapt?(tracer: Tracer, has: (name: string) => boolean): Tracer;
}

export class Runner {
  readonly #engine: Engine;
  readonly #weights: ReadonlyMap<string, Resident>;
  readonly #chunkFloats: number;
  readonly #options: RunnerOptions;
  readonly #programs = new Map<string, Compiled>();
  /** How many pieces of work are under way. No program is disposed of while one might be running. */
  #active = 0;

  /** Takes over the weights, which every view shares. */
  constructor(engine: Engine, weights: ReadonlyMap<string, Resident>, options: RunnerOptions = {}) {
    this.#chunkFloats = options.chunkFloats ?? CHUNK_FLOATS;
    this.#options = options;
    this.#engine = engine;
    this.#weights = weights;
  }

  weight(name: string): Resident | undefined {
    return this.#weights.get(name) ?? this.#options.base?.weight(name);
  }

  finish<Result>(work: Work<Result>): Result {
    try {
      this.#active++;
      let step = work.next();
      while (!step.done) {
        const { program, run } = step.value;
        if (!program.runSync) {
          throw new UsageError(`The engine "${this.#engine.name}" cannot block. Use predictAsync.`, {
            code: "async_engine",
          });
        }
        step = work.next(program.runSync(run));
      }
      return step.value;
    } finally {
      this.#end(work);
    }
  }

  async finishAsync<Result>(work: Work<Result>, signal?: AbortSignal): Promise<Result> {
    try {
      this.#active++;
      let turnStart = performance.now();
      let step = work.next();
      while (!step.done) {
        if (performance.now() - turnStart > TURN_MS) {
          await setImmediate();
          turnStart = performance.now();
        }
        signal?.throwIfAborted();
        step = work.next(await step.value.program.run(step.value.run));
      }
      return step.value;
    } finally {
      this.#end(work);
    }
  }

  /**
   * Takes the context through the stages. What it leaves on the engine goes into `held`, for the caller to
   * release. Unless `carry` is set, the rows go only as far as the last memory needs them.
   */
  *absorb(
    stages: readonly Stage[],
    context: Activations,
    labels: Float32Array,
    { held, carry }: { readonly held: Set<Resident>; readonly carry: boolean },
  ): Work<{ memories: Memories; rows: Activations }> {
    const end = carry ? stages.length : stages.findLastIndex((stage) => stage.remember);
    const memories: (Kept | undefined)[] = [];
    let rows = context;
    for (const [position, stage] of stages.entries()) {
      const [whole, part] = yield* this.#remember(stage, rows, labels, held);
      if (position < end) rows = yield* this.#apply(stage, rows, whole, labels);
      if (part) this.release(held, Object.values(whole));
      memories.push(part ?? whole);
    }
    return { memories, rows };
  }

  /** Takes query rows through stages that have absorbed a context. */
  *advance(stages: readonly Stage[], memories: Memories, queries: Activations): Work<Activations> {
    let rows = queries;
    for (const [position, stage] of stages.entries())
      rows = yield* this.#apply(stage, rows, memories[position]);
    return rows;
  }

  release(held: Set<Resident>, which: Iterable<Resident> = held): void {
    for (const resident of which) if (held.delete(resident)) this.#engine.release(resident);
  }

  dispose(): void {
    this.#keepPrograms(0);
    this.release(new Set(this.#weights.values()));
  }

  /** The stage's memory, and the part of it for queries if that differs. Wide tables go a few tokens at a time. */
  *#remember(stage: Stage, context: Activations, labels: Float32Array, held: Set<Resident>): Work<Kept[]> {
    const { remember, forQueries } = stage;
    if (!remember) return [];
    const [rows, tokens, width] = context.shape;
    const chunk = evenChunk(tokens, Math.floor(this.#chunkFloats / (rows * width)));
    const compiled = this.#compile(stage, ["remember", rows, chunk], (scope) => {
      const memory = remember(scope, input("x", [rows, chunk, width]), input("labels", [rows]));
      return [memory, ...(forQueries ? [forQueries(memory)] : [])].flatMap(({ keys, values }) => [
        keys,
        values,
      ]);
    });
    const x = chunk === tokens ? context.data : new Float32Array(rows * chunk * width);
    const results = yield* this.#inChunks(stage, compiled, tokens, {}, (first) => {
      for (let row = 0; row < rows && chunk < tokens; row++) {
        const [start, count] = [(row * tokens + first) * width, Math.min(chunk, tokens - first) * width];
        x.set(context.data.subarray(start, start + count), row * chunk * width);
      }
      return { x, labels };
    });
    const residents = results.map((result) => this.#engine.upload(result));
    for (const resident of residents) held.add(resident);
    return residents.flatMap((keys, i) => (i % 2 === 0 ? [{ keys, values: residents[i + 1] }] : []));
  }

  *#apply(stage: Stage, { shape, data }: Activations, kept?: Kept, labels?: Float32Array): Work<Activations> {
    const [rows, tokens, width] = shape;
    const most = Math.max(FEWEST_CHUNK_ROWS, Math.floor(this.#chunkFloats / (tokens * stage.width)));
    // Rounding up leaves fewer shapes to compile.
    const even = evenChunk(rows, most);
    const chunk = even < 8 ? even : 8 * Math.ceil(even / 8);
    const key = [labels ? "context" : "queries", chunk, tokens, kept?.keys.shape];
    const compiled = this.#compile(stage, key, (scope) => {
      const memory = kept && {
        keys: variable("keys", kept.keys.shape),
        values: variable("values", kept.values.shape),
      };
      const given = { memory: memory as Memory, labels: labels && input("labels", [chunk]) };
      return [stage.apply(scope, input("x", [chunk, tokens, width]), given)];
    });
    const [result] = yield* this.#inChunks(stage, compiled, rows, { ...kept }, (first) => ({
      x: padded(data, first * tokens * width, chunk * tokens * width),
      ...(labels && { labels: padded(labels, first, chunk) }),
    }));
    return result;
  }

  /** Runs a program until its outputs, laid end to end along their first axis, reach `length`. */
  *#inChunks(
    stage: Stage,
    { program, weights, shapes }: Compiled,
    length: number,
    variables: Record<string, Resident>,
    inputsFrom: (first: number) => Run["inputs"],
  ): Work<Activations[]> {
    for (const name of weights) variables[name] = this.weight(joinNames(stage.module, name)) as Resident;
    const chunk = shapes[0][0];
    const results: Float32Array[] = [];
    for (let first = 0; first < length; first += chunk) {
      const outputs = yield { program, run: { variables, inputs: inputsFrom(first) } };
      for (const [i, output] of outputs.entries()) {
        const stride = output.length / chunk;
        if (chunk === length && output instanceof Float32Array) results[i] = output;
        else {
          results[i] ??= new Float32Array(length * stride);
          results[i].set(output.subarray(0, (length - first) * stride), first * stride);
        }
      }
    }
    return results.map((data, i) => ({ shape: shapes[i].with(0, length), data }));
  }

  #compile(stage: Stage, parts: readonly unknown[], trace: (scope: Scope) => Tensor[]): Compiled {
    const key = [stage.kind, ...parts].join("/");
    let compiled = this.#programs.get(key);
    if (!compiled) {
      const weights = new Set<string>();
      const weight = (name: string, shape: Shape): Tensor => {
        weights.add(name);
        return variable(name, shape);
      };
      const has = (name: string): boolean => this.weight(joinNames(stage.module, name)) !== undefined;
      const outputs = trace(scopeOf(this.#options.adapt?.({ weight }, has) ?? { weight }));
      const program = this.#engine.compile({ outputs });
      compiled = { program, weights: [...weights], shapes: outputs.map(({ shape }) => shape) };
    }
    // A map keeps the order of insertion, so the first entry is the one least recently used.
    this.#programs.delete(key);
    this.#programs.set(key, compiled);
    return compiled;
  }

  /** Lets unfinished work release what it holds. */
  #end(work: Work<unknown>): void {
    work.return(undefined);
    if (--this.#active === 0) this.#keepPrograms(MOST_PROGRAMS);
  }

  #keepPrograms(count: number): void {
    for (const [key, { program }] of this.#programs) {
      if (this.#programs.size <= count) return;
      program.dispose();
      this.#programs.delete(key);
    }
  }
}

/** The size, at most `most` and at least 1, that cuts `length` into the fewest chunks with the least padding. */
function evenChunk(length: number, most: number): number {
  return Math.ceil(length / Math.ceil(length / Math.max(most, 1)));
}

function padded(values: Float32Array, start: number, count: number): Float32Array {
  const part = values.subarray(start, start + count);
  if (part.length === count) return part;
  const whole = new Float32Array(count);
  whole.set(part);
  return whole;
}
