import type { Progress } from "@quantab/core";
import type { Jobs, Reply, Request } from "./worker/main.js";
import type { Note } from "./worker/note.js";

export interface Watch {
  /** Ends the worker. The promise then never settles, so nothing stale reaches the page. */
  readonly cancel: AbortSignal;
  /** Asks a fit to end with the best model so far. */
  readonly stop?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

/** Has a new worker do one job. It rejects with a {@link Note}. */
export function ask<Job extends keyof Jobs>(
  job: Job,
  input: Parameters<Jobs[Job]>[0],
  { cancel, stop, onProgress }: Watch,
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  const worker = new Worker("worker.js", { type: "module" });
  const send = (request: Request): void => worker.postMessage(request);
  const end = (): void => {
    worker.onmessage = worker.onerror = null;
    worker.terminate();
  };
  cancel.addEventListener("abort", end);
  stop?.addEventListener("abort", () => send("stop"));
  send({ job, input });
  return new Promise((resolve, reject: (note: Note) => void) => {
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("progress" in data) return onProgress?.(data.progress);
      end();
      if ("error" in data) reject(data.error);
      else resolve(data.output as never);
    };
    worker.onerror = ({ message }) => {
      end();
      reject({ code: "failed", message: message || "The worker did not load. Reload the page." });
    };
  });
}
