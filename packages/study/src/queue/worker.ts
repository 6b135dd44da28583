/** Takes jobs from the queue and trains them. It keeps nothing, so it may be killed at any moment. */
import { once } from "node:events";
import { DataError, type Dataset, UsageError, type Warning } from "@quantab/core";
import type { Job as QueuedJob } from "bullmq";
import { checkShape, count } from "../check.js";
import { hashDataset } from "../hash.js";
import { type Job, judge, type Trainer, type Verdict, versionsOf } from "../job.js";
import { parseQueue, type QueueOptions } from "./address.js";
import type { Message } from "./connection.js";
import { FORMAT, FORMAT_VERSION, fetchDataset } from "./shipment.js";

/** What {@link runWorker} is given. */
export interface WorkerRequest {
  /** The same as the coordinator's. */
  readonly queue: QueueOptions;
  /** With the same plugins as the coordinator's. */
  readonly trainer: Trainer;
  /** Jobs at once. */
  readonly concurrency: number;
  /** If it is silent for this long, its jobs go to other workers. Default 30,000. */
  readonly lockMs?: number;
  /** Ends it. Unfinished jobs go back to the queue. */
  readonly signal?: AbortSignal;
  /** Told once it is connected, with the server's address and no password. */
  onReady?(address: string): void;
  /** Told as each run ends. */
  onRun?(run: {
    readonly dataset: string;
    readonly state: string;
    readonly seconds: number;
    readonly job: Job;
  }): void;
  /** Told at once of what the user should know, such as a lost connection. */
  onWarning?(warning: Warning): void;
}

/** A queue's jobs come from few datasets at a time. */
const CACHED_DATASETS = 3;

/**
 * Works until `signal` ends it. It rejects when it meets a job whose release, plugins or data are not its own,
 * and leaves that job for another worker.
 */
export async function runWorker(request: WorkerRequest): Promise<void> {
  const { trainer, concurrency, lockMs = 30_000 } = request;
  checkShape("option", { threads: concurrency, lockMs }, { threads: count(), lockMs: count(86_400_000) });
  const address = parseQueue(request.queue);
  const { UnrecoverableError, WaitingError, Worker } = await import("bullmq");
  const { connect, DATA_GONE, QUEUE_NAME } = await import("./connection.js");
  const redis = await connect(address, (warning) => request.onWarning?.(warning));
  const refusal = new AbortController();
  const signal = AbortSignal.any([refusal.signal, ...(request.signal ? [request.signal] : [])]);
  const cache = new Map<string, Dataset>();

  const datasetOf = async ({ key, hash }: Message["data"]): Promise<Dataset | undefined> => {
    if (cache.has(hash)) return cache.get(hash);
    const dataset = await fetchDataset(redis, key);
    if (dataset === undefined) return undefined;
    if (!dataset?.train || hashDataset(dataset) !== hash) {
      throw new DataError(
        `The dataset that ${address.label} holds does not have the hash that its job names. Restart "bench", which sends it again.`,
        { code: "dataset_changed" },
      );
    }
    cache.set(hash, dataset);
    if (cache.size > CACHED_DATASETS) cache.delete([...cache.keys()][0]);
    return dataset;
  };

  const train = async (message: Message): Promise<Verdict | undefined> => {
    signal.throwIfAborted();
    checkVersions(message, trainer);
    const dataset = await datasetOf(message.data);
    if (!dataset) return undefined;
    const verdict = await judge(() => trainer.run(message.job, dataset, signal), signal);
    request.onRun?.({
      dataset: dataset.name,
      state: verdict.state,
      seconds: verdict.seconds,
      job: message.job,
    });
    return verdict;
  };

  const process = async (queued: QueuedJob<Message>, token?: string): Promise<Verdict> => {
    const verdict = await train(queued.data).catch(async (error) => {
      // The fault is this worker's and not the job's, so the job loses none of its attempts.
      if (!signal.aborted) refusal.abort(error);
      await queued.moveToWait(token);
      throw new WaitingError();
    });
    if (!verdict) throw new UnrecoverableError(DATA_GONE);
    if (verdict.state === "failed") throw new Error(verdict.error);
    return verdict;
  };

  const worker = new Worker<Message, Verdict>(QUEUE_NAME, process, {
    connection: redis,
    concurrency,
    lockDuration: lockMs,
    stalledInterval: lockMs / 2,
    // A job that has outlived this many workers is probably what kills them.
    maxStalledCount: 3,
    runRetryDelay: 1000,
  });
  worker.on("error", () => {}); // `connect` reports an outage; a lost lock means only that a job runs twice.
  request.onReady?.(address.label);
  if (!signal.aborted) await once(signal, "abort");
  await worker.close(redis.status !== "ready");
  redis.disconnect();
  refusal.signal.throwIfAborted();
}

function checkVersions({ job, versions }: Message, trainer: Trainer): void {
  const refuse = (reason: string): UsageError =>
    new UsageError(
      `This worker cannot take the queue's jobs. ${reason} Give it the coordinator's release and --plugin modules.`,
      {
        code: "worker_mismatch",
      },
    );
  let own: Record<string, string> = { quantab: trainer.version, [FORMAT]: FORMAT_VERSION };
  try {
    own = { ...own, ...versionsOf(trainer.parts(job.config)) };
  } catch (error) {
    if (versions.quantab === own.quantab) throw refuse((error as Error).message);
  }
  for (const [name, version] of Object.entries({ ...versions, [FORMAT]: versions[FORMAT] ?? "1" })) {
    if (own[name] !== version)
      throw refuse(`They need version ${version} of ${name}, and it has ${own[name] ?? "none"}.`);
  }
}
