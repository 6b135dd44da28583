/** Counts passes, time and memory by phase. */
import type { PhaseCost } from "@quantab/core";

export interface Meter {
  /** Phases do not nest. One that comes again adds to its account. */
  time<Result>(phase: string, work: () => Promise<Result>): Promise<Result>;
  countPass(): void;
  costs(): PhaseCost[];
}

const SAMPLE_MS = 20;

export function createMeter(): Meter {
  const accounts = new Map<string, PhaseCost>();
  let passes = 0;
  return {
    async time(phase, work) {
      const before = accounts.get(phase) ?? { phase, passes: 0, seconds: 0, peakBytes: 0 };
      const [began, passesBefore] = [performance.now(), passes];
      let { peakBytes } = before;
      const sample = (): void => {
        peakBytes = Math.max(peakBytes, process.memoryUsage.rss());
      };
      const timer = setInterval(sample, SAMPLE_MS);
      try {
        return await work();
      } finally {
        clearInterval(timer);
        sample();
        const seconds = before.seconds + (performance.now() - began) / 1000;
        accounts.set(phase, { phase, passes: before.passes + passes - passesBefore, seconds, peakBytes });
      }
    },
    countPass() {
      passes++;
    },
    costs: () => [...accounts.values()],
  };
}
