import type { FileHandle } from "node:fs/promises";
import * as z from "zod";
import type { Tensor } from "./gguf";

const entry = z.object({
  dtype: z.enum(["BF16", "F32"]),
  shape: z.array(z.number()),
  data_offsets: z.tuple([z.number(), z.number()]),
});

/** The tensors of a safetensors file of bfloat16 or float32 weights, each read when it is asked for. */
export async function listTensors(file: FileHandle): Promise<Tensor[]> {
  const read = async (start: number, length: number): Promise<Buffer> =>
    (await file.read(Buffer.alloc(length), 0, length, start)).buffer;
  const headerLength = Number((await read(0, 8)).readBigUInt64LE());
  const header = JSON.parse((await read(8, headerLength)).toString()) as Record<string, unknown>;
  delete header.__metadata__;
  return Object.entries(z.record(z.string(), entry).parse(header)).map(([name, { dtype, shape, data_offsets }]) => ({
    name,
    shape,
    async read() {
      const [start, end] = data_offsets;
      const { buffer } = await read(8 + headerLength + start, end - start);
      return dtype === "F32" ? new Float32Array(buffer) : widen(new Uint16Array(buffer));
    },
  }));
}

/** A bfloat16 is the upper half of a 32-bit float. */
function widen(halves: Uint16Array): Float32Array {
  const bits = new Uint32Array(halves.length);
  for (let index = 0; index < halves.length; index++) bits[index] = (halves[index] ?? 0) << 16;
  return new Float32Array(bits.buffer);
}
