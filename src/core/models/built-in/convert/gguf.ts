import { open } from "node:fs/promises";

const VERSION = 3;
const ALIGNMENT = 32;
const VALUE_TYPE = { uint32: 4, int32: 5, float32: 6, boolean: 7, string: 8, array: 9 };
const TENSOR_TYPE = { F32: 0, Q8_0: 8 };
/** Q8_0 keeps each run of 32 weights as bytes, after one 16-bit scale. */
const BLOCK = 32;
const BLOCK_BYTES = BLOCK + 2;

/** A plain number is a count. */
export type Metadata = Record<string, string | number | boolean | { float: number } | string[] | Int32Array>;

export interface Tensor {
  name: string;
  /** Rows, then columns. */
  shape: number[];
  read(): Promise<Float32Array>;
}

/** Writes a model as llama.cpp reads it, with matrices at eight bits a weight and one tensor in memory at a time. */
export async function writeGguf(
  path: string,
  metadata: Metadata,
  tensors: Tensor[],
  signal?: AbortSignal,
): Promise<void> {
  const header = [Buffer.from("GGUF"), uint32(VERSION), uint64(tensors.length), uint64(Object.keys(metadata).length)];
  for (const [key, value] of Object.entries(metadata)) header.push(text(key), typed(value));
  let offset = 0;
  for (const { name, shape } of tensors) {
    const count = shape.reduce((product, size) => product * size);
    const [type, bytes] =
      shape.length > 1 ? [TENSOR_TYPE.Q8_0, (count / BLOCK) * BLOCK_BYTES] : [TENSOR_TYPE.F32, 4 * count];
    header.push(text(name), uint32(shape.length), ...shape.toReversed().map(uint64), uint32(type), uint64(offset));
    offset += aligned(bytes);
  }

  const file = await open(path, "w");
  const write = (bytes: Buffer): Promise<void> => file.writeFile(Buffer.concat([bytes], aligned(bytes.length)));
  try {
    await write(Buffer.concat(header));
    for (const tensor of tensors) {
      signal?.throwIfAborted();
      const weights = await tensor.read();
      await write(tensor.shape.length > 1 ? quantise(weights) : bytesOf(weights));
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

const aligned = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
const bytesOf = (view: ArrayBufferView): Buffer => Buffer.from(view.buffer, view.byteOffset, view.byteLength);
const uint32 = (value: number): Buffer => bytesOf(Uint32Array.of(value));
const uint64 = (value: number): Buffer => bytesOf(BigUint64Array.of(BigInt(value)));
const text = (value: string): Buffer => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);

function typed(value: Metadata[string]): Buffer {
  const of = (type: keyof typeof VALUE_TYPE, parts: Buffer[]): Buffer =>
    Buffer.concat([uint32(VALUE_TYPE[type]), ...parts]);
  if (typeof value === "string") return of("string", [text(value)]);
  if (typeof value === "number") return of("uint32", [uint32(value)]);
  if (typeof value === "boolean") return of("boolean", [Buffer.of(Number(value))]);
  if ("float" in value) return of("float32", [bytesOf(Float32Array.of(value.float))]);
  const count = uint64(value.length);
  return of("array", [
    Array.isArray(value) ? of("string", [count, ...value.map(text)]) : of("int32", [count, bytesOf(value)]),
  ]);
}

export function quantise(weights: Float32Array): Buffer {
  const blocks = Buffer.alloc((weights.length / BLOCK) * BLOCK_BYTES);
  for (let start = 0, at = 0; start < weights.length; start += BLOCK, at += BLOCK_BYTES) {
    let largest = 0;
    for (let index = 0; index < BLOCK; index++) largest = Math.max(largest, Math.abs(weights[start + index] ?? 0));
    blocks.writeUInt16LE(toHalf(largest / 127), at);
    const inverse = largest === 0 ? 0 : 127 / largest;
    // The shift makes truncating round to the nearest, at a fraction of Math.round's cost.
    for (let index = 0; index < BLOCK; index++)
      blocks[at + 2 + index] = (((weights[start + index] ?? 0) * inverse + 128.5) | 0) - 128;
  }
  return blocks;
}

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

/** The bits of the nearest 16-bit float to a small number that is not negative. */
function toHalf(value: number): number {
  if (value < 2 ** -14) return Math.round(value * 2 ** 24);
  single[0] = value;
  return (((singleBits[0] ?? 0) + 0x1000) >>> 13) - ((127 - 15) << 10);
}
