/**
 * Hands a study's runs to workers. The store is the truth and the queue is a cache: whatever the server
 * forgets is sent again, and a verdict leaves it only after it is stored. A job's id follows from its
 * content, so a restarted coordinator finds the jobs that it left, and adding one twice does nothing.
 */
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { QuantabError, type Warning } from "@quantab/core";
import { Queue } from "bullmq";
import type { Executor, HashedDataset, Order } from "../executor.js";
import { type Trainer, type Verdict, versionsOf } from "../job.js";
import type { Address } from "./address.js";
import { connect, DATA_GONE, type Message, QUEUE_NAME } from "./connection.js";
import { FORMAT, FORMAT_VERSION, renewDataset, sendDataset } from "./shipment.js";

/** Workers have jobs waiting, so none idles for this long. */
const POLL_MS = 100;
const RESEND_MS = 2000;
/** For the verdicts of a coordinator that never returns. */
const KEEP = { age: 7 * 24 * 3600 };
const JOB_OPTIONS = { attempts: 3, removeOnComplete: KEEP, removeOnFail: KEEP };
/** Errors that a restarting server gives, and that pass. */
const PASSING = /^(LOADING|NOSCRIPT|BUSY|READONLY|Connection is closed)/;

interface Pending {
  readonly message: Message;
  readonly split: HashedDataset;
  sent: boolean;
  store(verdict: Verdict): void;
  resolve(): void;
  reject(error: unknown): void;
}

export interface CoordinatorOptions {
  /** The study's identity. */
  readonly study: string;
  readonly trainer: Trainer;
  readonly signal: AbortSignal;
  warn(warning: Warning): void;
}

export async function queueExecutor(address: Address, options: CoordinatorOptions): Promise<Executor> {
  const { study, trainer, signal, warn } = options;
  const redis = await connect(address, warn);
  const queue = new Queue<Message, Verdict>(QUEUE_NAME, { connection: redis });
  queue.on("error", () => {}); // `connect` reports these.
  const pending = new Map<string, Pending>();
  const shipped = new Set<string>();
  let [running, lastResend] = [0, 0];
  let ending: unknown;

  const end = (error: unknown): void => {
    ending ??= error;
    for (const entry of pending.values()) entry.reject(ending);
    pending.clear();
  };
  const abort = (): void => end(signal.reason);

  const send = async (): Promise<void> => {
    const again = Date.now() - lastResend > RESEND_MS;
    if (again) lastResend = Date.now();
    const due = [...pending].filter(([, entry]) => again || !entry.sent);
    for (const [key, split] of new Map(due.map(([, entry]) => [entry.message.data.key, entry.split]))) {
      if (!shipped.has(key) || !(await renewDataset(redis, key)))
        await sendDataset(redis, key, split.dataset);
      shipped.add(key);
    }
    const jobs = due.map(([jobId, { message }]) => ({
      name: "run",
      data: message,
      opts: { ...JOB_OPTIONS, jobId },
    }));
    if (jobs.length > 0) await queue.addBulk(jobs);
    for (const [, entry] of due) entry.sent = true;
  };

  const collect = async (): Promise<void> => {
    const [active, ended] = await Promise.all([
      queue.getRanges(["active"], 0, -1),
      queue.getRanges(["completed", "failed"], 0, -1),
    ]);
    running = active.filter((id) => pending.has(id)).length;
    for (const id of ended) {
      const job = pending.has(id) ? await queue.getJob(id) : undefined;
      const entry = pending.get(id);
      if (!job || !entry) continue;
      if (!job.returnvalue && job.failedReason === DATA_GONE) {
        entry.sent = false;
        await job.remove();
        continue;
      }
      entry.store(job.returnvalue ?? { state: "failed", error: job.failedReason, seconds: 0 });
      pending.delete(id);
      // Not awaited, so that the study can end though the server is down. A job left behind expires.
      job.remove().catch(() => {});
      entry.resolve();
    }
  };

  const pump = async (): Promise<void> => {
    while (!ending) {
      try {
        await send();
        if (pending.size > 0) await collect();
      } catch (error) {
        const { name, message } = error as Error;
        if (name === "ReplyError" && !PASSING.test(message)) {
          end(
            new QuantabError(`The queue at ${address.label} refused a command: ${message}`, {
              code: "queue_refused",
            }),
          );
        } else if (!PASSING.test(message)) end(error);
      }
      await sleep(POLL_MS);
    }
  };
  signal.addEventListener("abort", abort);
  void pump();

  return {
    // Twice what is running, so that no worker waits and a new one finds a job.
    get capacity(): number {
      return 2 * running + 2;
    },
    get running(): number {
      return running;
    },
    execute({ key, job, split }: Order, store): Promise<void> {
      const versions = {
        quantab: trainer.version,
        [FORMAT]: FORMAT_VERSION,
        ...versionsOf(trainer.parts(job.config)),
      };
      const message = {
        job,
        versions,
        data: { key: `${QUEUE_NAME}:${FORMAT_VERSION}:${study}:${split.hash}`, hash: split.hash },
      };
      const digest = createHash("sha256")
        .update(JSON.stringify([key, message]))
        .digest("hex");
      return new Promise((resolve, reject) => {
        if (ending) reject(ending);
        else
          pending.set(`${study}-${digest.slice(0, 32)}`, {
            message,
            split,
            sent: false,
            store,
            resolve,
            reject,
          });
      });
    },
    async close(): Promise<void> {
      signal.removeEventListener("abort", abort);
      end(new Error("The study has ended."));
      // One round trip lets the last removals through, unless the server is down.
      await Promise.race([redis.ping().catch(() => {}), sleep(1000, undefined, { ref: false })]);
      redis.disconnect();
      await queue.close();
    },
  };
}
