import type { Estimate } from "@quantab/core";
import { averageViews, passesOf, runPass } from "./aggregation/passes.js";
import { NATIVE } from "./aggregation/pool.js";
import { type FitHost, unlessStopped } from "./host.js";
import type { Holdout } from "./rows.js";

const PHASE = "predicting held-out rows";

/** The default model's answer for held-out rows. It takes in more views without repeating the earlier ones. */
export class Baseline {
  readonly split: Holdout;
  /** What each complete view took. */
  readonly seconds: number[] = [];
  readonly #host: FitHost;
  readonly #views: Estimate[] = [];

  constructor(host: FitHost, split: Holdout) {
    this.#host = host;
    this.split = split;
  }

  /** The average of `count` views, or of those that are complete when the signal comes. The first always is. */
  async grow(count: number): Promise<Estimate> {
    const [host, { context, held }] = [this.#host, this.split];
    const passes = passesOf(host, context, NATIVE, count);
    await host.meter.time(PHASE, async () => {
      for (let done = this.#views.length; done < passes.length; done++) {
        host.report({ phase: PHASE, fraction: done / passes.length });
        const [began, signal] = [performance.now(), done > 0 ? host.signal : undefined];
        const work = runPass(host, passes[done], held.table, { spread: true, keep: false });
        const estimate = await unlessStopped(signal, host.runner.finishAsync(work, signal));
        if (!estimate) return;
        this.#views.push(estimate);
        this.seconds.push((performance.now() - began) / 1000);
      }
    });
    return averageViews(host, this.#views.slice(0, count), NATIVE, context);
  }
}
