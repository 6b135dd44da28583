/**
 * The add-on's interface, over stations that share no memory.
 *
 * This thread holds every value. A station keeps copies of those that it has met, and sends back what a run
 * updates. So any worker can take a network's next epoch, and reading a value never waits for one.
 */
import { type Backend, type Binding, type Handle, updatedSlots } from "@quantab/engine-native/internal";
import type { Crew, Seat, Task } from "./crew.js";
import {
  type Code,
  createStation,
  type Kept,
  type Problem,
  type RunJob,
  type Station,
  type Values,
} from "./station.js";

/** What a handle stands for. It lives while its handle does, and while a task needs it. */
interface Item<Contents> {
  readonly id: number;
  contents: Contents;
  users: number;
  /** Of a booster. */
  readonly seat?: Seat;
}

type Done = (error: Error | undefined, outputs: ArrayBuffer[]) => void;

export function createBackend(crew: Crew, module: WebAssembly.Module): Backend {
  const items = new WeakMap<object, Item<unknown>>();
  const tasks = new WeakMap<object, Task>();
  /** The station of blocking runs. */
  const here: { readonly known: Set<number>; station?: Station } = { known: new Set() };
  let count = 0;

  const forget = (id: number, except?: ReadonlySet<number>): void => {
    crew.forget(id, except);
    if (here.known !== except && here.known.delete(id)) here.station?.forget([id]);
  };
  const letGo = (item: Item<unknown>): void => {
    if (--item.users > 0) return;
    forget(item.id);
    if (item.seat) item.seat.boosters--;
  };
  const collector = new FinalizationRegistry(letGo);

  const hold = (contents: unknown, seat?: Seat): object => {
    const [handle, item] = [{}, { id: ++count, contents, users: 1, seat }];
    items.set(handle, item);
    collector.register(handle, item, handle);
    return handle;
  };
  const itemOf = <Contents>(handle: object): Item<Contents> => {
    const item = items.get(handle);
    if (!item)
      throw new Error("The wasm engine was given something that is already released, or another engine's.");
    return item as Item<Contents>;
  };

  /** The task holds its items until it ends. */
  const using = (used: readonly Item<unknown>[], task: Task): Task => {
    for (const item of used) item.users++;
    return {
      ...task,
      finish(reply, known) {
        task.finish(reply, known);
        used.forEach(letGo);
      },
    };
  };

  const runTask = (handle: Handle<"program">, given: readonly Binding[], steps: number, done: Done): Task => {
    const program = itemOf<Code>(handle);
    const bound = given.map(
      (binding) => binding && (ArrayBuffer.isView(binding) ? binding.slice() : itemOf<Values>(binding)),
    );
    const held = bound.filter((binding) => binding !== null && "id" in binding);
    const updated = updatedSlots(program.contents.words);
    return using([program, ...held], {
      saving: (known) =>
        held.reduce((total, { id, contents }) => total + (known.has(id) ? contents.byteLength : 0), 0),
      describe(known) {
        const bindings: RunJob["bindings"] = bound.map((binding) =>
          binding && "id" in binding ? sent(binding, known) : binding,
        );
        const transfer = bound.filter((binding) => ArrayBuffer.isView(binding)).map(({ buffer }) => buffer);
        return { job: { program: sent(program, known), bindings, steps, updated }, transfer };
      },
      finish({ error, outputs = [], updated: values }, known) {
        // After a fault, the station may have changed some values and may never have taken others.
        if (!values && known) for (const { id } of [program, ...held]) forget(id);
        values?.forEach((bytes, i) => {
          const item = bound[updated[i]] as Item<Values>;
          item.contents = new Float32Array(bytes);
          forget(item.id, known);
        });
        done(error, outputs);
      },
    });
  };

  return {
    upload: (values) => hold(values.slice()),
    download: (buffer) => itemOf<Values>(buffer).contents.slice().buffer,
    // Contents are replaced and never changed, so two can share them.
    clone: (buffer) => hold(itemOf<Values>(buffer).contents),
    compile: (words, _set, _unit, narrow) => hold({ words, narrow }),
    release(handle) {
      if (collector.unregister(handle)) letGo(itemOf(handle));
      items.delete(handle);
    },
    runSync(_pool, program, bindings, steps) {
      let results: ArrayBuffer[] = [];
      const task = runTask(program, bindings, steps, (_, outputs) => (results = outputs));
      here.station ??= createStation(module);
      const work = here.station.work(task.describe(here.known).job as RunJob);
      let step = work.next();
      while (!step.done) step = work.next();
      task.finish(step.value, here.known);
      if (step.value.error) throw step.value.error;
      return results;
    },
    start(_pool, program, bindings, steps, _threads, done) {
      const [handle, task] = [{}, runTask(program, bindings, steps, done)];
      tasks.set(handle, task);
      crew.submit(task);
      return handle;
    },
    cancel: (run) => crew.cancel(tasks.get(run) as Task),
    createBooster(...problem) {
      const seat = crew.seats.reduce((best, other) => (other.boosters < best.boosters ? other : best));
      seat.boosters++;
      return hold(
        problem.map((array) => array.slice()),
        seat,
      );
    },
    boost(_pool, handle, rounds, _threads, done) {
      const booster = itemOf<Problem | undefined>(handle);
      crew.submit(
        using([booster], {
          seat: booster.seat,
          saving: () => 0,
          describe(known) {
            const { id, contents } = booster;
            if (!contents && !known.has(id)) throw new Error("The worker that grew these trees has failed.");
            known.add(id);
            booster.contents = undefined;
            return {
              job: { booster: { id, contents }, rounds },
              transfer: contents?.map(({ buffer }) => buffer as ArrayBuffer) ?? [],
            };
          },
          finish: ({ error, outputs = [] }) => done(error, outputs),
        }),
      );
    },
  };
}

/** An item as a station is told of it. */
function sent<Contents>({ id, contents }: Item<Contents>, known: Set<number>): Kept<Contents> {
  if (known.has(id)) return { id };
  known.add(id);
  return { id, contents };
}
