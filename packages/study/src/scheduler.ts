/** Keeps a number of runs in flight, drawn from as few pieces of work as will fill it. */

/** Starts a run, and resolves once its verdict is stored. */
export type Task = () => Promise<void>;

/** Runs that depend on each other, such as a search and then its seeds. */
export interface Work {
  /** A run that can start now. None may mean that those in flight must end first. */
  next(): Task | undefined;
  /** Whether it has no run in flight and none to come. */
  readonly finished: boolean;
}

export interface ScheduleOptions {
  /** How many runs may be in flight now. */
  capacity(): number;
  /** Once it returns an error, no run starts. Those in flight are stored, and then it is thrown. */
  halt(): unknown;
  /** Called after each run, and once a second. */
  tick(): void;
}

/** Earlier work goes first. The next piece is opened only when those open cannot fill the capacity. */
export async function schedule(
  works: AsyncIterator<Work> | Iterator<Work>,
  { capacity, halt, tick }: ScheduleOptions,
): Promise<void> {
  let open: Work[] = [];
  let [running, exhausted] = [0, false];
  let failure: unknown;
  let wake = (): void => {};
  const stopped = (): unknown => failure ?? halt();

  const fill = async (): Promise<void> => {
    while (running < capacity() && !stopped()) {
      const task = firstTask(open);
      open = open.filter((work) => !work.finished);
      if (task) {
        running++;
        task()
          .catch((error) => {
            failure ??= error;
          })
          .finally(() => {
            running--;
            wake();
          });
      } else {
        if (exhausted) return;
        const { done, value } = await works.next();
        if (done) exhausted = true;
        else open.push(value);
      }
    }
  };

  const timer = setInterval(() => wake(), 1000);
  try {
    do {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      await fill()
        .then(tick)
        .catch((error) => {
          failure ??= error;
        });
      if (running > 0) await woken;
    } while (running > 0 || !(stopped() || (exhausted && open.length === 0)));
  } finally {
    clearInterval(timer);
  }
  if (stopped()) throw stopped();
}

function firstTask(works: readonly Work[]): Task | undefined {
  for (const work of works) {
    const task = work.next();
    if (task) return task;
  }
  return undefined;
}
