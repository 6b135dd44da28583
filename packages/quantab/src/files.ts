/** Model files and results on disk. */
import { type BigIntStats, fstatSync } from "node:fs";
import { access, constants, open, readFile, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { DataError, QuantabError, UsageError } from "@quantab/core";
import { replaceFile } from "@quantab/datasets/internal";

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

/**
 * A safetensors file opens with its header's length in eight bytes, of which the last four are 0, and then
 * `{`.
 */
export async function isModelFile(path: string): Promise<boolean> {
  const file = await open(path).catch(() => undefined);
  const start = await file?.read(Buffer.alloc(5), 0, 5, 4).catch(() => undefined);
  await file?.close();
  return start?.buffer.toString("latin1") === "\0\0\0\0{";
}

/** Replaces the file in one step, so that a failure leaves an earlier one whole. An error of `data` passes through. */
export async function writeWhole(path: string, data: Parameters<typeof replaceFile>[1]): Promise<void> {
  try {
    await replaceFile(path, data);
  } catch (cause) {
    if (!(cause as NodeJS.ErrnoException).syscall) throw cause;
    throw new QuantabError(
      `Cannot write ${path}: ${reasonOf(cause)}.`,
      { code: "write_failed", path },
      { cause },
    );
  }
}

/** As {@link writeWhole}, for more than memory should hold. */
export const writeParts: (path: string, parts: AsyncIterable<string>) => Promise<void> = writeWhole;

type Inputs = readonly (string | undefined)[];

/** Refuses an output that could not be written, or that is one of the `inputs`, before any time is spent. */
export async function checkOutput(path: string, inputs: Inputs): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile())
    refuse(path, existing.isDirectory() ? "it is a folder" : "it is no ordinary file");
  const folder = dirname(await realpath(path).catch(() => path));
  await access(folder, constants.W_OK).catch((cause) => refuse(path, `${reasonOf(cause)} (${folder})`));
  await checkDistinct(path, inputs);
}

/** Refuses an output that is one of the `inputs` under any name, or will be once it exists. */
export async function checkDistinct(path: string, inputs: Inputs): Promise<void> {
  const existing = await statsOf(path);
  const paths = inputs.flatMap((input) => (input === undefined || input === "-" ? [] : input));
  const clashes = existing
    ? await isAmong(existing, inputs)
    : (await Promise.all(paths.map(placeOf))).includes(await placeOf(path));
  if (clashes) refuse(path, "it is also an input");
}

/** Whether the file is one of the `inputs`, of which "-" is whatever standard input is. */
export async function isAmong(file: BigIntStats, inputs: Inputs): Promise<boolean> {
  const sources = await Promise.all(inputs.map((input) => statsOf(input === "-" ? 0 : (input ?? ""))));
  return sources.some((source) => source?.ino === file.ino && source.dev === file.dev);
}

/**
 * Of a path or a descriptor, in bigints. After a plain `fstatSync` of a pipe, Node's `realpathSync` stops following
 * links, and the next import of a linked package fails.
 */
export async function statsOf(file: string | number): Promise<BigIntStats | undefined> {
  const bigint = true;
  return typeof file === "number"
    ? fstatSync(file, { bigint })
    : stat(file, { bigint }).catch(() => undefined);
}

/** Where a file would be made, whatever links lead to its folder. */
async function placeOf(path: string): Promise<string> {
  return join(await realpath(dirname(path)).catch(() => resolve(dirname(path))), basename(path));
}

function refuse(path: string, why: string): never {
  throw new UsageError(`Cannot write ${path}: ${why}.`, { code: "bad_output", path });
}

/** Node's messages run "ENOENT: no such file or directory, open 'x'"; this is the middle part. */
function reasonOf(cause: unknown): string {
  const { message } = cause as Error;
  return /^\w+: ([^,]+)/.exec(message)?.[1] ?? message;
}
