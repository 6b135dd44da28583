/** PyTorch's format: an uncompressed zip of one pickle, `data.pkl`, and a raw buffer `data/KEY` for each storage. */

import { crc32 } from "node:zlib";
import { DataError, isQuantabError } from "@quantab/core";
import { sizeOf, stridesOf } from "@quantab/tensor/internal";
import AdmZip from "adm-zip";
import * as z from "zod/mini";
import {
  BYTES_OF,
  type Checkpoint,
  damaged,
  decodeFloats,
  type Precision,
  unsupported,
} from "./checkpoint.js";
import { unpickle } from "./pickle.js";

/** A view of a storage. Only the pickle's call of `_rebuild_tensor_v2` makes one, so each has been checked. */
class StoredTensor {
  readonly shape: readonly number[];
  readonly #storage: Storage;
  readonly #offset: number;
  readonly #strides: readonly number[];

  constructor(args: readonly unknown[]) {
    const count = z.int().check(z.gte(0));
    const { data } = z
      .tuple([z.instanceof(Storage), count, z.array(count), z.array(count)], z.unknown())
      .safeParse(args);
    if (!data) throw new Error("it describes a tensor wrongly");
    const [storage, offset, shape, strides] = data;
    [this.#storage, this.#offset, this.shape, this.#strides] = [storage, offset, shape, strides];
    const last = shape.reduce((end, length, axis) => end + (length - 1) * strides[axis], this.#offset);
    if (sizeOf(shape) > 0 && !(last < storage.length && sizeOf(shape) <= storage.length)) {
      throw new Error("a tensor reaches beyond its storage");
    }
  }

  read(): Float32Array {
    const { shape } = this;
    const values = decodeFloats(this.#storage.bytes, this.#storage.precision).subarray(this.#offset);
    const dense = stridesOf(shape);
    if (dense.every((stride, axis) => stride === 0 || stride === this.#strides[axis])) {
      return values.subarray(0, sizeOf(shape));
    }
    const source = (position: number): number =>
      dense.reduce(
        (at, stride, axis) =>
          at + (stride && Math.floor(position / stride) % shape[axis]) * this.#strides[axis],
        0,
      );
    return new Float32Array(sizeOf(shape)).map((_, position) => values[source(position)]);
  }
}

class Storage {
  readonly bytes: Uint8Array;
  readonly precision: Precision;
  readonly length: number;

  constructor(bytes: Uint8Array, precision: Precision) {
    this.bytes = bytes;
    this.precision = precision;
    this.length = bytes.length / BYTES_OF[precision];
  }
}

/** All that a pickle may name. A function gets the pickle's arguments as one array. */
const GLOBALS: Readonly<Record<string, Precision | ((args: readonly unknown[]) => unknown)>> = {
  "collections.OrderedDict": () => new Map(),
  "torch._utils._rebuild_tensor_v2": (args) => new StoredTensor(args),
  "torch._utils._rebuild_parameter": ([tensor]) => tensor,
  "torch.FloatStorage": "F32",
  "torch.HalfStorage": "F16",
  "torch.BFloat16Storage": "BF16",
};

export function readTorchCheckpoint(path: string, bytes: Buffer): Checkpoint {
  let root: unknown;
  try {
    root = unpack(path, bytes);
  } catch (error) {
    if (isQuantabError(error)) throw error;
    throw damaged(path, (error as Error).message.replace(/^ADM-ZIP: /, ""));
  }
  const state = root instanceof Map ? root.get("state_dict") : undefined;
  if (!(root instanceof Map && state instanceof Map)) throw unsupported(path, 'it has no "state_dict"');
  const tensors = new Map<string, StoredTensor>();
  for (const [name, tensor] of state) {
    if (typeof name === "string" && tensor instanceof StoredTensor) tensors.set(name, tensor);
  }
  return {
    path,
    heldBytes: bytes.length,
    metadata: new Map([...root].filter(([key]) => key !== "state_dict")),
    shapes: new Map([...tensors].map(([name, { shape }]) => [name, shape])),
    read: (name) => (tensors.get(name) as StoredTensor).read(),
  };
}

function unpack(path: string, bytes: Buffer): unknown {
  const files = new Map<string, Uint8Array>();
  for (const entry of new AdmZip(bytes).getEntries()) {
    const name = entry.entryName.slice(entry.entryName.indexOf("/") + 1);
    if (entry.header.method !== 0) throw new Error("it is compressed, which PyTorch's files never are");
    // Nothing is compressed, so these are the contents, without a copy. The library would skip their checksum.
    const contents = entry.getCompressedData();
    if (crc32(contents) !== entry.header.crc) throw new Error(`${JSON.stringify(name)} fails its checksum`);
    files.set(name, contents);
  }
  const file = (name: string): Uint8Array => {
    const contents = files.get(name);
    if (!contents) throw new Error(`it lacks ${JSON.stringify(name)}`);
    return contents;
  };
  if (new TextDecoder().decode(files.get("byteorder")) === "big") throw unsupported(path, "it is big-endian");

  return unpickle(file("data.pkl"), {
    global(name) {
      if (Object.hasOwn(GLOBALS, name)) return GLOBALS[name];
      throw new DataError(
        `The checkpoint ${path} asks for the Python object ${JSON.stringify(name.slice(0, 200))}. Quantab reads ` +
          "only floating-point tensors and plain values, and has run nothing. Use the publisher's own file.",
        { code: "unsafe_checkpoint", path },
      );
    },
    persistent(id) {
      const [, precision, key, , length] = Array.isArray(id) ? id : [];
      const named = typeof key === "string" && typeof precision === "string";
      const storage = named ? new Storage(file(`data/${key}`), precision as Precision) : undefined;
      if (!storage || !Number.isInteger(length) || storage.length !== length) {
        throw new Error("a storage is not of its stated size");
      }
      return storage;
    },
  });
}
