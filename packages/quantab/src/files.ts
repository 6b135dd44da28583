/** Model files and results on disk. */
import { rmSync } from "node:fs";
import { access, constants, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { DataError, QuantabError, UsageError } from "@quantab/core";
import { onExit } from "signal-exit";
import writeFileAtomic from "write-file-atomic";

/** The file's bytes. `what` is a noun for messages, such as "model". */
export async function readBytes(path: string, what: string): Promise<Buffer> {
  try {
    return await readFile(path);
  } catch (cause) {
    throw new DataError(
      `Cannot read the ${what} ${path}: ${reasonOf(cause)}.`,
      { code: "missing_file", path },
      { cause },
    );
  }
}

/** Replaces the file in one step, so that a failure leaves an earlier one whole. */
export async function writeWhole(path: string, data: string | Uint8Array): Promise<void> {
  try {
    await writeFileAtomic(
      path,
      typeof data === "string" ? data : Buffer.from(data.buffer, data.byteOffset, data.length),
    );
  } catch (cause) {
    throw writeError(path, cause);
  }
}

/** As {@link writeWhole}, for more than memory should hold. An error of `parts` passes through. */
export async function writeParts(path: string, parts: AsyncIterable<string>): Promise<void> {
  const partial = `${path}.${process.pid}.partial`;
  const forget = onExit(() => rmSync(partial, { force: true }));
  try {
    await writeFile(partial, parts);
    await rename(partial, path);
  } catch (cause) {
    await rm(partial, { force: true });
    throw (cause as NodeJS.ErrnoException).syscall ? writeError(path, cause) : cause;
  } finally {
    forget();
  }
}

function writeError(path: string, cause: unknown): QuantabError {
  return new QuantabError(
    `Cannot write ${path}: ${reasonOf(cause)}.`,
    { code: "write_failed", path },
    { cause },
  );
}

/** Refuses an output that could not be written, or that is one of the `inputs`, before any time is spent. */
export async function checkOutput(path: string, inputs: readonly (string | undefined)[]): Promise<void> {
  const refuse = (why: string): never => {
    throw new UsageError(`Cannot write ${path}: ${why}.`, { code: "bad_output", path });
  };
  await access(dirname(path), constants.W_OK).catch((cause) =>
    refuse(`${reasonOf(cause)} (${dirname(path)})`),
  );
  const [existing, ...sources] = await Promise.all(
    [path, ...inputs].map((name) => stat(name ?? "").catch(() => undefined)),
  );
  if (!existing) return;
  if (!existing.isFile()) refuse(existing.isDirectory() ? "it is a folder" : "it is no ordinary file");
  if (sources.some((source) => source?.ino === existing.ino && source.dev === existing.dev))
    refuse("it is also an input");
}

/** Node's messages run "ENOENT: no such file or directory, open 'x'"; this is the middle part. */
function reasonOf(cause: unknown): string {
  const { message } = cause as Error;
  return /^\w+: ([^,]+)/.exec(message)?.[1] ?? message;
}
