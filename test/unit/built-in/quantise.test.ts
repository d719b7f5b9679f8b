import fc from "fast-check";
import { expect, test } from "vitest";
import { quantise } from "../../../src/core/models/built-in/convert/gguf";

const fromHalf = (bits: number) =>
  bits < 1024 ? bits * 2 ** -24 : (1 + (bits % 1024) / 1024) * 2 ** ((bits >> 10) - 15);

test("every weight comes back within half a step, and the rounding of its scale", () => {
  const blocks = fc.float32Array({ minLength: 32, maxLength: 32, min: -64, max: 64, noNaN: true });
  fc.assert(
    fc.property(blocks, (weights) => {
      const block = quantise(weights);
      const step = Math.max(...weights.map(Math.abs)) / 127;
      const errors = weights.map((weight, index) =>
        Math.abs(weight - fromHalf(block.readUInt16LE()) * block.readInt8(2 + index)),
      );
      expect(Math.max(...errors)).toBeLessThanOrEqual(0.57 * step + 127 * 2 ** -25);
    }),
    { seed: 1, numRuns: 500 },
  );
});
