/** Does one job away from the page's thread. It keeps nothing, so ending it cancels the job. */
import { isQuantabError, type Progress } from "@quantab/core";
import { type Note, noteOf } from "./note.js";
import { predict } from "./predict.js";
import { read } from "./read.js";
import { explain, train } from "./train.js";

const JOBS = { read, train, explain, predict };
export type Jobs = typeof JOBS;

/** A job, or a wish that the fit end with the best model so far. */
export type Request = { readonly job: keyof Jobs; readonly input: unknown } | "stop";
export type Reply = { readonly progress: Progress } | { readonly output: unknown } | { readonly error: Note };

const reply = (message: Reply): void => postMessage(message);
const stop = new AbortController();

addEventListener("message", async ({ data }: MessageEvent<Request>) => {
  if (data === "stop") return stop.abort(new Error("Stopped before any model was trained."));
  try {
    const watch = { signal: stop.signal, onProgress: (progress: Progress) => reply({ progress }) };
    reply({ output: await JOBS[data.job](data.input as never, watch) });
  } catch (error) {
    if (!isQuantabError(error) && error !== stop.signal.reason) console.error(error);
    reply({ error: noteOf(error) });
  }
});
