/** How far a study has come, and how long the rest may take. */

/** Reported after each run, and once a second. */
export interface StudyProgress {
  /** Runs that have ended, those of earlier starts included. */
  readonly done: number;
  /** Runs in all. It shrinks when a search ends early. */
  readonly total: number;
  /** Runs that are training now. With a queue, 0 means that no worker has taken a job. */
  readonly running: number;
  /** An estimate, once a run has ended. */
  readonly remainingMs?: number;
  /** In a single search, the lowest validation error so far. */
  readonly bestScore?: number;
}

/** The runs on one dataset. */
export interface Tally {
  readonly rows: number;
  total: number;
  done: number;
  /** Of those that are done. */
  seconds: number;
}

/** A run is expected to take its dataset's mean time so far; on a new dataset, the mean time per row. */
export function progressOf(tallies: readonly Tally[], running: number): StudyProgress {
  const sum = (term: (tally: Tally) => number): number =>
    tallies.reduce((all, tally) => all + term(tally), 0);
  const perRow = sum(({ seconds }) => seconds) / sum(({ done, rows }) => done * rows);
  const left = sum(
    ({ total, done, seconds, rows }) => (total - done) * (done > 0 ? seconds / done : perRow * rows),
  );
  const remainingMs = left === 0 ? 0 : (1000 * left) / running;
  return {
    done: sum(({ done }) => done),
    total: sum(({ total }) => total),
    running,
    ...(Number.isFinite(remainingMs) && { remainingMs }),
  };
}
