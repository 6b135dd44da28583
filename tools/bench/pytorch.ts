/** Talks to `pytorch.py`, which stays alive so that the two sides can take turns. */
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import type { Case } from "./cases.js";

export interface PyTorch {
  /** Builds the case's network, and says which type makes its Newton-Schulz fastest. */
  prepare(example: Case, rows: number): Promise<{ version: string; dtype: string | null }>;
  /** The milliseconds of a step, with its share of one pass over the validation rows. */
  time(steps: number, validationRows: number): Promise<number>;
  end(): void;
}

export function startPyTorch(python: string, threads: number): PyTorch {
  const child = spawn(python, [fileURLToPath(new URL("pytorch.py", import.meta.url)), String(threads)], {
    env: { ...process.env, OMP_NUM_THREADS: String(threads) },
    stdio: ["pipe", "pipe", "inherit"],
  });
  // Either failure ends the answers, which `ask` reports.
  for (const emitter of [child, child.stdin]) emitter.on("error", () => child.stdout.push(null));
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async <Answer>(request: object): Promise<Answer> => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await answers.next();
    if (done)
      throw new Error(`"${python}" stopped. It needs torch, tabm and pytabkit; choose it with --python.`);
    return JSON.parse(value);
  };
  return {
    prepare: (example, rows) => ask({ case: example, rows }),
    time: async (steps, validationRows) =>
      (await ask<{ milliseconds: number }>({ steps, validationRows })).milliseconds,
    end: () => child.stdin.end(),
  };
}
