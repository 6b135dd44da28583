/**
 * The safetensors container: a 64-bit little-endian length, a JSON header of that length, then the tensors' bytes.
 * Shared with Quantab's own packages; no public promise.
 *
 * @module
 */
import { DataError, type HostTensors } from "@quantab/core";
import type { HostTensor } from "@quantab/tensor";
import { sizeOf } from "@quantab/tensor/internal";
import * as z from "zod/mini";

/** The largest header, as in the format's own reader. */
const MOST_HEADER_BYTES = 100_000_000;

const ARRAYS = { F32: Float32Array, F64: Float64Array, I32: Int32Array, U8: Uint8Array };

/** Tensors by name, as a file holds them. */
export type FileTensors = Readonly<
  Record<string, { readonly shape: readonly number[]; readonly data: HostTensor["data"] | Uint8Array }>
>;

/** What the header says of one tensor. */
export interface TensorEntry {
  /** Such as "F32" or "BF16". */
  readonly dtype: string;
  /** The length of each axis. */
  readonly shape: readonly number[];
  /** The position of its first byte in the file. */
  readonly start: number;
  /** The position after its last byte. */
  readonly end: number;
}

/** A file's header. */
export interface Header {
  /** Free text by name. */
  readonly metadata: Readonly<Record<string, string>>;
  /** By name, in the header's order. */
  readonly tensors: ReadonlyMap<string, TensorEntry>;
}

function unreadable(why: string): DataError {
  return new DataError(`The file is not in the safetensors format: ${why}.`, { code: "not_safetensors" });
}

function truncated(needed: number, size: number): DataError {
  const message = `The file is truncated: it has ${size} bytes, and needs at least ${needed}. Copy it again.`;
  return new DataError(message, { code: "truncated" });
}

/** Where the header ends, from the file's first 9 bytes. */
export function headerEnd(first: Uint8Array): number {
  if (first.length < 9) throw unreadable(`it has only ${first.length} bytes`);
  if (first[8] !== "{".charCodeAt(0)) throw unreadable("it does not start with a header");
  const length = Number(new DataView(first.buffer, first.byteOffset).getBigUint64(0, true));
  if (length > MOST_HEADER_BYTES)
    throw unreadable(`its header is past the limit of ${MOST_HEADER_BYTES} bytes`);
  return 8 + length;
}

/** Reads the header from a file's first {@link headerEnd} bytes or more, and checks it against the file's size. */
export function readHeader(bytes: Uint8Array, fileSize: number = bytes.length): Header {
  const body = headerEnd(bytes);
  if (body > bytes.length) throw truncated(body, fileSize);
  const count = z.int().check(z.nonnegative());
  const entry = z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) });
  let metadata: Header["metadata"];
  let entries: Record<string, z.infer<typeof entry>>;
  try {
    const { __metadata__ = {}, ...rest } = JSON.parse(new TextDecoder().decode(bytes.subarray(8, body)));
    metadata = z.record(z.string(), z.string()).parse(__metadata__);
    entries = z.record(z.string(), entry).parse(rest);
  } catch {
    throw unreadable("its header is damaged");
  }
  const tensors = new Map<string, TensorEntry>();
  let total = body;
  for (const [name, { dtype, shape, data_offsets: offsets }] of Object.entries(entries)) {
    const [start, end] = offsets.map((offset) => body + offset);
    if (start > end) throw unreadable(`the tensor ${JSON.stringify(name)} ends before it starts`);
    tensors.set(name, { dtype, shape, start, end });
    total += end - start;
  }
  const needed = [...tensors.values()].reduce((most, { end }) => Math.max(most, end), total);
  if (needed > fileSize) throw truncated(needed, fileSize);
  return { metadata, tensors };
}

/** Copies out every tensor of a whole file. They must be float32, float64 or int32. */
export function readTensors(bytes: Uint8Array, header: Header): HostTensors;
/** The same, where they may also be bytes. */
export function readTensors(bytes: Uint8Array, header: Header, withBytes: true): FileTensors;
export function readTensors(bytes: Uint8Array, { tensors }: Header, withBytes = false): FileTensors {
  const read = [...tensors].map(([name, { dtype, shape, start, end }]) => {
    const isKnown = Object.hasOwn(ARRAYS, dtype) && (withBytes || dtype !== "U8");
    const Values = isKnown ? ARRAYS[dtype as keyof typeof ARRAYS] : undefined;
    if (!Values || sizeOf(shape) * Values.BYTES_PER_ELEMENT !== end - start) {
      throw unreadable(`the type, shape and size of the tensor ${JSON.stringify(name)} disagree`);
    }
    return [name, { shape, data: new Values(new Uint8Array(bytes.subarray(start, end)).buffer) }];
  });
  return Object.fromEntries(read);
}

/** A whole file. */
export function writeSafetensors(tensors: FileTensors, metadata: Header["metadata"]): Uint8Array {
  let size = 0;
  const entries = Object.entries(tensors).map(([name, { shape, data }]) => {
    const dtype = Object.entries(ARRAYS).find(([, Values]) => data instanceof Values)?.[0];
    size += data.byteLength;
    return [name, { dtype, shape, data_offsets: [size - data.byteLength, size] }];
  });
  const header = new TextEncoder().encode(
    JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }),
  );
  // Spaces pad the header, so that the tensors start on a multiple of 8.
  let offset = 8 + Math.ceil(header.length / 8) * 8;
  const file = new Uint8Array(offset + size).fill(" ".charCodeAt(0), 8, offset);
  new DataView(file.buffer).setBigUint64(0, BigInt(offset - 8), true);
  file.set(header, 8);
  for (const { data } of Object.values(tensors)) {
    file.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), offset);
    offset += data.byteLength;
  }
  return file;
}
