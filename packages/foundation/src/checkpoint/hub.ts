/** Fetches one pinned file from the Hugging Face hub, into the cache that the hub's own clients use. */
import { createHash } from "node:crypto";
import { mkdir, rm, symlink } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import { QuantabError } from "@quantab/core";
import { download, onHub, replaceFile } from "@quantab/datasets/internal";
import { isFile, sha256OfFile } from "./file.js";

export interface HubFile {
  readonly repository: string;
  /** A commit, so that the file cannot change. */
  readonly revision: string;
  readonly name: string;
  readonly bytes: number;
  readonly sha256: string;
}

export interface Download {
  readonly signal?: AbortSignal;
  /** Called with the share received, at most once for each hundredth. */
  onProgress?(fraction: number): void;
}

/** Where the cache keeps the file: under its hash, and linked, or on Windows copied, under its name. */
export function cachePaths(file: HubFile): [blob: string, snapshot: string] {
  const { HF_HUB_CACHE, HUGGINGFACE_HUB_CACHE, HF_HOME, XDG_CACHE_HOME } = process.env;
  const home = HF_HOME || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "huggingface");
  const cache = (HF_HUB_CACHE || HUGGINGFACE_HUB_CACHE || join(home, "hub")).replace(
    /^~(?=$|[/\\])/,
    homedir,
  );
  const folder = join(cache, `models--${file.repository.replace("/", "--")}`);
  return [join(folder, "blobs", file.sha256), join(folder, "snapshots", file.revision, file.name)];
}

/** The path of a copy with the right hash. Nothing gets its name in the cache before it has been checked. */
export async function fetchFromHub(file: HubFile, { signal, onProgress }: Download = {}): Promise<string> {
  const [blob, snapshot] = cachePaths(file);
  for (const path of [snapshot, blob]) {
    if (isFile(path) && sha256OfFile(path) === file.sha256) return path;
  }
  const remote = onHub(file.repository, file.revision, file.name);
  const keep = async (body: AsyncIterable<Uint8Array>): Promise<void> => {
    await mkdir(dirname(blob), { recursive: true });
    await replaceFile(blob, verified(body, file, onProgress));
  };
  try {
    for (const path of [snapshot, blob]) await rm(path, { force: true });
    await download(remote, keep, signal);
  } catch (cause) {
    const reason = signal?.aborted ? "it was stopped" : (cause as Error).message;
    throw new QuantabError(
      `Could not download ${file.name} from ${file.repository}: ${reason}. ` +
        "Try again, or get the file another way and name it with --checkpoint, or the backbone's checkpoint option.",
      { code: "download_failed", url: remote.url },
      { cause },
    );
  }
  try {
    await mkdir(dirname(snapshot), { recursive: true });
    await symlink(relative(dirname(snapshot), blob), snapshot);
    return snapshot;
  } catch {
    // The link is a courtesy to other clients. Windows may forbid it, or another process may have been first.
    return blob;
  }
}

/** Passes the body on. It throws, after the last piece at the latest, unless that was the right file. */
async function* verified(
  body: AsyncIterable<Uint8Array>,
  file: HubFile,
  onProgress: Download["onProgress"],
): AsyncIterable<Uint8Array> {
  const hash = createHash("sha256");
  let [received, percent] = [0, -1];
  for await (const piece of body) {
    received += piece.length;
    if (received > file.bytes) break;
    hash.update(piece);
    yield piece;
    if (Math.floor((100 * received) / file.bytes) > percent) onProgress?.(received / file.bytes);
    percent = Math.floor((100 * received) / file.bytes);
  }
  if (received !== file.bytes) throw new Error(`what came is not ${file.bytes} bytes long`);
  if (hash.digest("hex") !== file.sha256) throw new Error("what came has the wrong SHA-256");
}
