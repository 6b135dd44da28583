/** What the coordinator and its workers share: the connection, the queue's name and the form of a message. */
import { QuantabError, UsageError, type Warning } from "@quantab/core";
import { Redis } from "ioredis";
import type { Job } from "../job.js";
import type { Address } from "./address.js";

export const QUEUE_NAME = "quantab";

/** A job as the queue holds it. */
export interface Message {
  readonly job: Job;
  /** The versions of the queue's format, the coordinator's release and its plugins. A worker must have the same. */
  readonly versions: Readonly<Record<string, string>>;
  /** Where the server holds the dataset, and what its hash must be. */
  readonly data: { readonly key: string; readonly hash: string };
}

/** A worker fails a job with this when the server has lost its dataset; the coordinator sends both again. */
export const DATA_GONE = "The queue no longer holds this job's dataset.";

const CONNECT_TIMEOUT_MS = 10_000;

/** Fails quickly if the server cannot be used. Once connected, commands wait out any outage. */
export async function connect({ label, client }: Address, warn: (warning: Warning) => void): Promise<Redis> {
  let state: "starting" | "up" | "down" = "starting";
  const redis = new Redis({
    ...client,
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: (attempts) => (state === "starting" ? null : Math.min(100 * attempts, 2000)),
  });
  // Only the message is kept: the error itself holds the command, and so the password.
  let reason: string | undefined;
  redis.on("error", (error: Error) => {
    reason ??= error.message;
  });
  const timer = setTimeout(() => redis.disconnect(), CONNECT_TIMEOUT_MS);
  const connected = await redis.connect().then(
    () => reason === undefined,
    () => false,
  );
  clearTimeout(timer);
  if (!connected) {
    redis.disconnect();
    if (/^(NOAUTH|WRONGPASS|NOPERM)/.test(reason ?? "")) {
      throw new UsageError(
        `The queue at ${label} did not accept the user and password. Put the password in QUANTAB_QUEUE_PASSWORD.`,
        { code: "queue_refused" },
      );
    }
    throw new QuantabError(
      `Cannot use the queue at ${label} (${reason ?? "it does not answer"}). Check that Redis or Valkey listens there.`,
      { code: "queue_unreachable" },
    );
  }
  state = "up";
  redis.on("reconnecting", () => {
    if (state === "up")
      warn({ code: "queue_lost", message: `Lost the queue at ${label}; waiting for it to return.` });
    state = "down";
  });
  redis.on("ready", () => {
    state = "up";
  });
  return redis;
}
