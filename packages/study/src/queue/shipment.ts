/** Datasets travel through the server, so that workers need no disk, cache or loader. */
import type { Dataset } from "@quantab/core";
import type { Redis } from "ioredis";

/** Far below the 512 MB that one value may hold, so that no command holds up the server. */
const PIECE_BYTES = 2 ** 23;
/** The coordinator renews this while it has use for the dataset. */
const LIFETIME_SECONDS = 600;

/** It travels with each job's versions. Jobs that name none have version 1, whose datasets were in V8's own format. */
export const FORMAT = "the queue's format";
export const FORMAT_VERSION = "2";

const ARRAYS = { Float64Array, Int32Array, Uint16Array };

/**
 * One line of JSON, in which each typed array is `{"array": "Float64Array", "length": 3}`, and then those arrays'
 * bytes in order. So a number takes 8 bytes, NaN and the infinities included.
 */
export function encodeDataset(dataset: Dataset): Buffer {
  const arrays: Uint8Array[] = [];
  const json = JSON.stringify(dataset, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    arrays.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    return { array: value.constructor.name, length: (value as Float64Array).length };
  });
  return Buffer.concat([Buffer.from(`${json}\n`), ...arrays]);
}

export function decodeDataset(bytes: Buffer): Dataset {
  let offset = bytes.indexOf("\n") + 1;
  return JSON.parse(bytes.toString("utf8", 0, offset), (_, value) => {
    if (!value?.array) return value;
    const array = new ARRAYS[value.array as keyof typeof ARRAYS](value.length);
    offset += bytes.copy(new Uint8Array(array.buffer), 0, offset);
    return array;
  });
}

/** Sends a dataset as a hash of numbered pieces. The field `pieces` is written last, and says that it is whole. */
export async function sendDataset(redis: Redis, key: string, dataset: Dataset): Promise<void> {
  const bytes = encodeDataset(dataset);
  const pieces = Math.ceil(bytes.length / PIECE_BYTES);
  for (let i = 0; i < pieces; i++) {
    await redis.hset(key, i, bytes.subarray(i * PIECE_BYTES, (i + 1) * PIECE_BYTES));
    await redis.expire(key, LIFETIME_SECONDS);
  }
  await redis.hset(key, "pieces", pieces);
}

/** Renews a dataset's lifetime, and tells whether the server still holds all of it. */
export async function renewDataset(redis: Redis, key: string): Promise<boolean> {
  await redis.expire(key, LIFETIME_SECONDS);
  return (await countPieces(redis, key)) > 0;
}

/** Undefined if the server does not hold all of it; null if what it holds cannot be decoded. */
export async function fetchDataset(redis: Redis, key: string): Promise<Dataset | null | undefined> {
  const length = await countPieces(redis, key);
  const pieces = await Promise.all(Array.from({ length }, (_, i) => redis.hgetBuffer(key, String(i))));
  if (length === 0 || !pieces.every((piece) => piece !== null)) return undefined;
  try {
    return decodeDataset(Buffer.concat(pieces));
  } catch {
    return null;
  }
}

async function countPieces(redis: Redis, key: string): Promise<number> {
  const [pieces, fields] = await Promise.all([redis.hget(key, "pieces"), redis.hlen(key)]);
  return Number(pieces) === fields - 1 ? fields - 1 : 0;
}
