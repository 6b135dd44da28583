/** An engine's workers, and the tasks that wait for them. They start when there is work, and end when idle. */
import type { Opener, Port } from "./port.js";
import type { Job, Reply } from "./station.js";

/** A place for one worker. */
export interface Seat {
  /** The ids of what its station keeps. */
  readonly known: Set<number>;
  /** How many boosters live there. Nothing else holds their state, so it must not end. */
  boosters: number;
  port?: Port;
  task?: Task;
  /** Let go here, and not yet there. */
  stale: number[];
  idle?: ReturnType<typeof setTimeout>;
}

export interface Task {
  /** The only one that can take it. */
  readonly seat?: Seat;
  /** How many bytes need not be sent to a station that has these ids. */
  saving(known: ReadonlySet<number>): number;
  /** Adds what it sends along to `known`. */
  describe(known: Set<number>): { job?: Job; transfer: ArrayBuffer[] };
  /** `known` is that of the station that took it, if one did. */
  finish(reply: Reply, known?: Set<number>): void;
}

export interface Crew {
  readonly seats: readonly Seat[];
  submit(task: Task): void;
  cancel(task: Task): void;
  /** Frees the copies of something, in every station but the one that has these ids. */
  forget(id: number, except?: ReadonlySet<number>): void;
}

/** A module's memory never shrinks, so only the end of its worker gives that back. */
const IDLE_MS = 2000;

export function createCrew(size: number, open: Opener, module: WebAssembly.Module): Crew {
  const seats = Array.from({ length: size }, (): Seat => ({ known: new Set(), boosters: 0, stale: [] }));
  const waiting: Task[] = [];

  const dismiss = (seat: Seat): void => {
    seat.port?.close();
    seat.known.clear();
    Object.assign(seat, { port: undefined, stale: [] });
  };

  const rest = (seat: Seat): void => {
    clearTimeout(seat.idle);
    if (seat.task || !seat.port) return;
    seat.port.hold(false);
    seat.idle = setTimeout(() => (seat.boosters > 0 ? rest(seat) : dismiss(seat)), IDLE_MS);
    seat.idle.unref?.();
  };

  const end = (seat: Seat, reply: Reply): void => {
    const { task, known } = seat;
    seat.task = undefined;
    // Only a fault of the C++ itself is a trap, and its memory is not to be trusted after one.
    if (reply.error?.name === "RuntimeError") dismiss(seat);
    task?.finish(reply, known);
    dispatch();
    rest(seat);
  };

  const start = (seat: Seat): Port => {
    const port = open(
      (reply) => end(seat, reply),
      (error) => {
        if (seat.port !== port) return;
        dismiss(seat);
        end(seat, { error });
      },
    );
    port.post({ module });
    return port;
  };

  const assign = (seat: Seat, task: Task): void => {
    clearTimeout(seat.idle);
    seat.task = task;
    try {
      seat.port ??= start(seat);
      seat.port.hold(true);
      const { job, transfer } = task.describe(seat.known);
      seat.port.post({ forget: seat.stale.splice(0), job }, transfer);
    } catch (error) {
      dismiss(seat);
      queueMicrotask(() => end(seat, { error: error as Error }));
    }
  };

  function dispatch(): void {
    for (let i = 0; i < waiting.length && seats.some(({ task }) => !task); ) {
      const task = waiting[i];
      // A booster will soon be back for its own seat. After that, the less there is to send or to start the better.
      const worth = (seat: Seat): number =>
        (seat.boosters > 0 ? -1 : 0) + (seat.port ? 1 - 1 / (2 + task.saving(seat.known)) : 0);
      const [best] = (task.seat ? [task.seat] : seats)
        .filter((seat) => !seat.task)
        .sort((a, b) => worth(b) - worth(a));
      if (best) assign(best, waiting.splice(i, 1)[0]);
      else i++;
    }
  }

  return {
    seats,
    submit(task) {
      waiting.push(task);
      dispatch();
    },
    cancel(task) {
      seats.find((seat) => seat.task === task)?.port?.post({ cancel: true });
      if (!waiting.includes(task)) return;
      waiting.splice(waiting.indexOf(task), 1);
      queueMicrotask(() => task.finish({ error: new Error("The run was cancelled.") }));
    },
    forget(id, except) {
      for (const { known, stale } of seats) if (known !== except && known.delete(id)) stale.push(id);
    },
  };
}
