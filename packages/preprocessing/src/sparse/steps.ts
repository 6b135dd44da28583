/** Long work as a generator that pauses often, so that one body serves callers that block and callers that do not. */

export type Steps<Result> = Generator<void, Result, void>;

/** The longest stretch for which {@link finishAsync} holds the event loop, unless one step is longer. */
const SLICE_MS = 20;

export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const next = steps.next();
    if (next.done) return next.value;
  }
}

export async function finishAsync<Result>(steps: Steps<Result>): Promise<Result> {
  for (let due = performance.now() + SLICE_MS; ; ) {
    const next = steps.next();
    if (next.done) return next.value;
    if (performance.now() < due) continue;
    await new Promise((resolve) => setTimeout(resolve));
    due = performance.now() + SLICE_MS;
  }
}

type Job<Result> = { readonly steps: Steps<Result>; outcome?: { value: Result } | { error: unknown } };

/**
 * Work that is done once for each pair of keys, and kept for as long as both live. Callers that come while it is
 * under way take turns at its steps.
 */
export class Once<Result> {
  readonly #jobs = new WeakMap<object, WeakMap<object, Job<Result>>>();

  *for(first: object, second: object, start: () => Steps<Result>): Steps<Result> {
    const jobs = this.#jobs.get(first) ?? new WeakMap<object, Job<Result>>();
    const job = jobs.get(second) ?? { steps: start() };
    this.#jobs.set(first, jobs.set(second, job));
    while (!job.outcome) {
      try {
        const { done, value } = job.steps.next();
        if (done) job.outcome = { value };
      } catch (error) {
        job.outcome = { error };
      }
      yield;
    }
    if ("error" in job.outcome) throw job.outcome.error;
    return job.outcome.value;
  }
}
