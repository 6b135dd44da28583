/** Downloads that are retried, checked and kept. */
import { mkdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { DataError, isQuantabError, QuantabError } from "@quantab/core";
import { replaceFile } from "../replace-file.js";

const ATTEMPTS = 4;
const FIRST_PAUSE_MS = 200;
/** The hub's rate limits last five minutes. A server that asks for more is not waited for. */
const LONGEST_PAUSE_MS = 300_000;

/** A file on a server. */
export interface Remote<Value> {
  /** Its place in the cache. */
  readonly path: readonly string[];
  /** What messages call it. */
  readonly name: string;
  /** Fetches it through `request`; null means that the server has no such file. */
  download(request: typeof fetch): Promise<Uint8Array | null>;
  /** Reads it, and throws if it is damaged. */
  parse(bytes: Uint8Array): Value | Promise<Value>;
}

/** `$QUANTAB_CACHE`, or `quantab` in the user's cache folder. */
function cacheFolder(): string {
  const { QUANTAB_CACHE, XDG_CACHE_HOME } = process.env;
  return QUANTAB_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "quantab");
}

/** The file from the cache, with no request; or else from its server. Only a file that parses is kept. */
export async function obtain<Value>(remote: Remote<Value>, signal: AbortSignal | undefined): Promise<Value> {
  const path = join(cacheFolder(), "datasets", ...remote.path);
  try {
    return await remote.parse(await readFile(path));
  } catch {
    // It is absent or damaged, and either way is fetched.
  }
  const bytes = await downloadPatiently(remote, signal);
  const value = await remote.parse(bytes);
  try {
    await mkdir(dirname(path), { recursive: true });
    await replaceFile(path, bytes);
  } catch (cause) {
    const message = `Cannot write ${path} (${(cause as Error).message}). Set QUANTAB_CACHE to a folder with room.`;
    throw new QuantabError(message, { code: "cannot_cache", path }, { cause });
  }
  return value;
}

async function downloadPatiently(
  remote: Remote<unknown>,
  signal: AbortSignal | undefined,
): Promise<Uint8Array> {
  const absent = (answer: string): DataError =>
    new DataError(
      `Cannot download ${remote.name}: ${answer}. Check its name, and that you have access to it.`,
      {
        code: "not_on_server",
      },
    );
  for (let attempt = 1; ; attempt++) {
    let pauseMs = FIRST_PAUSE_MS * 2 ** (attempt - 1);
    const request: typeof fetch = async (url, init) => {
      const response = await fetch(url, { ...init, signal });
      if (response.ok) return response;
      await response.body?.cancel();
      const answer = `the server answered ${response.status}`;
      if (response.status < 500 && ![408, 429].includes(response.status)) throw absent(answer);
      pauseMs = Math.max(pauseMs, askedPauseMs(response.headers));
      throw new Error(response.status === 429 ? `${answer}, a rate limit` : answer);
    };
    try {
      const bytes = await remote.download(request);
      if (!bytes) throw absent("the server has no such file");
      return bytes;
    } catch (error) {
      signal?.throwIfAborted();
      if (isQuantabError(error)) throw error;
      if (attempt === ATTEMPTS || pauseMs > LONGEST_PAUSE_MS) {
        const { message } = ((error as Error).cause ?? error) as Error;
        throw new QuantabError(
          `Cannot download ${remote.name} (${message}), and it is not in ${cacheFolder()}. Check the connection, or try again later.`,
          { code: "download_failed" },
          { cause: error },
        );
      }
      await setTimeout(pauseMs, undefined, { signal });
    }
  }
}

/** From `Retry-After`, in seconds or as a date, or from the `t=` of the hub's `RateLimit`. */
function askedPauseMs(headers: Headers): number {
  const asked = headers.get("retry-after") ?? /\bt=(\d+)/.exec(headers.get("ratelimit") ?? "")?.[1] ?? "0";
  return 1000 * Number(asked) || Date.parse(asked) - Date.now() || 0;
}
