/** PyTorch's side of the step benchmark. */
import type { Case } from "./cases.js";
import { startPeer } from "./peer.js";

export interface PyTorch {
  /** Builds the case's network, and says which type makes its Newton-Schulz fastest. */
  prepare(example: Case, rows: number): Promise<{ version: string; dtype: string | null }>;
  /** The milliseconds of a step, with its share of one pass over the validation rows. */
  time(steps: number, validationRows: number): Promise<number>;
  end(): void;
}

export function startPyTorch(python: string, threads: number, device = "cpu"): PyTorch {
  const { ask, end } = startPeer(python, new URL("pytorch.py", import.meta.url), [threads, device], threads);
  return {
    prepare: (example, rows) => ask({ case: example, rows }),
    time: async (steps, validationRows) =>
      (await ask<{ milliseconds: number }>({ steps, validationRows })).milliseconds,
    end,
  };
}
