/**
 * Tensors of small whole numbers, or of such numbers times a power of two, in a few bits each. Nothing is lost here:
 * it is the fit that rounds.
 *
 * A packed tensor is a list of bytes, which hold exponential Golomb codes (Teuhola, 1978). The code of order k for
 * n ≥ 0 is n + 2ᵏ in binary, after a zero for each digit past the first k + 1. In order 0 come the type (0 for int32,
 * and for float32 the unit's exponent plus 150), the number of axes, and their lengths. Then each block of 64 values
 * has its order, and its values in that order, with 0, −1, 1, −2, … counted as 0, 1, 2, 3, …
 */
import type { HostTensors } from "@quantab/core";
import type { HostTensor } from "@quantab/tensor";
import { sizeOf } from "@quantab/tensor/internal";
import type { FileTensors } from "./safetensors.js";

const BLOCK = 64;
const BIAS = 150;
/** So that a code's zeros, and its digits, each fit the 25 bits that one read is sure to give. */
const LIMIT = 2 ** 23;

/** Each tensor that packs into half of its size is replaced by its bytes. */
export function packTensors(tensors: HostTensors): FileTensors {
  const entries = Object.entries(tensors).map(([name, tensor]) => {
    const data = pack(tensor);
    return [name, data && 2 * data.length < tensor.data.byteLength ? { shape: [data.length], data } : tensor];
  });
  return Object.fromEntries(entries);
}

export function unpackTensors(tensors: FileTensors): HostTensors {
  const entries = Object.entries(tensors).map(([name, { shape, data }]) => [
    name,
    data instanceof Uint8Array ? unpack(data) : { shape, data },
  ]);
  return Object.fromEntries(entries);
}

/** The largest power of two of which all values are whole multiples below the limit, if there is one. */
function gridOf(values: HostTensor["data"]): number | undefined {
  let [unit, most] = [1, 0];
  for (let i = 0; i < values.length; i++) {
    most = Math.max(most, Math.abs(values[i]));
    while (most < unit * LIMIT && !Number.isInteger(values[i] / unit)) unit /= 2;
    if (!(most < unit * LIMIT) || Object.is(values[i], -0)) return undefined;
  }
  return unit;
}

function pack({ shape, data }: HostTensor): Uint8Array | undefined {
  const unit = data instanceof Float64Array || data.length >= LIMIT ? undefined : gridOf(data);
  if (unit === undefined) return undefined;
  // No code has more than 7 bytes.
  const bytes = new Uint8Array(8 * (data.length + shape.length + 3));
  const view = new DataView(bytes.buffer);
  let at = 0;
  const write = (value: number, order: number): void => {
    const code = value + (1 << order);
    const digits = 32 - Math.clz32(code);
    at += digits - order - 1;
    view.setUint32(at >> 3, view.getUint32(at >> 3) | (code << (32 - digits - (at & 7))));
    at += digits;
  };
  const type = data instanceof Int32Array ? 0 : BIAS + Math.round(Math.log2(unit));
  for (const count of [type, shape.length, ...shape]) write(count, 0);
  const counts = new Int32Array(BLOCK);
  for (let start = 0; start < data.length; start += BLOCK) {
    const size = Math.min(BLOCK, data.length - start);
    let digits = 0;
    for (let i = 0; i < size; i++) {
      const whole = data[start + i] / unit;
      counts[i] = (whole << 1) ^ (whole >> 31);
      digits += 32 - Math.clz32(counts[i]);
    }
    // A few large values among zeros, as a symmetric tree has, must not raise the order.
    const zeros = counts.subarray(0, size).filter((count) => count === 0).length;
    const order = 2 * zeros > size ? 0 : Math.max(0, Math.round(digits / size - 0.4));
    write(order, 0);
    for (let i = 0; i < size; i++) write(counts[i], order);
  }
  // Every read takes four bytes.
  return bytes.slice(0, (at >> 3) + 4);
}

function unpack(bytes: Uint8Array): HostTensor {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const cursor = { view, at: 0 };
  const type = read(cursor, 0);
  const shape: number[] = [];
  for (let axes = read(cursor, 0); axes > 0; axes--) shape.push(read(cursor, 0));
  if (sizeOf(shape) > 8 * bytes.length) throw new RangeError("A packed tensor is shorter than its shape.");
  const data = new (type === 0 ? Int32Array : Float32Array)(sizeOf(shape));
  readValues(cursor, data, type === 0 ? 1 : 2 ** (type - BIAS));
  return { shape, data };
}

/** `at` counts bits. */
type Cursor = { readonly view: DataView; at: number };

function readValues(cursor: Cursor, values: Int32Array | Float32Array, unit: number): void {
  for (let i = 0, order = 0; i < values.length; i++) {
    if (i % BLOCK === 0) order = read(cursor, 0);
    const count = read(cursor, order);
    values[i] = ((count >> 1) ^ -(count & 1)) * unit;
  }
}

function read(cursor: Cursor, order: number): number {
  const zeros = Math.clz32(cursor.view.getInt32(cursor.at >> 3) << (cursor.at & 7));
  const at = cursor.at + zeros;
  const digits = zeros + order + 1;
  cursor.at = at + digits;
  return ((cursor.view.getInt32(at >> 3) << (at & 7)) >>> (32 - digits)) - (1 << order);
}
