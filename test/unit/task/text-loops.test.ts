import fc from "fast-check";
import { distance } from "fastest-levenshtein";
import { expect, test } from "vitest";
import { numberHash, shortHash } from "../../../src/core/hash";
import { NumberMap } from "../../../src/core/number-map";
import { SPACES } from "../../../src/core/task/characters";
import { editDistance } from "../../../src/core/task/edit-distance";
import { tokenHashes } from "../../../src/core/task/tokens";

const text = fc.string({
  unit: fc.constantFrom(..."aAbİ1 \n\u00a0.$水位é🪿𠀀𝑥", "\ud83e"),
  maxLength: 120,
  size: "max",
});

test("edit distance agrees with a library's", () => {
  fc.assert(
    fc.property(text, text, text, (a, b, shared) => {
      expect(editDistance(a, b)).toBe(distance(a, b));
      expect(editDistance(shared + a + shared, shared + b)).toBe(distance(shared + a + shared, shared + b));
    }),
    { numRuns: 500 },
  );
});

test("tokens are words, single symbols and Chinese characters, in any case", () => {
  const pattern = (items: unknown[]) => items.map((item) => items.indexOf(item));
  fc.assert(
    fc.property(text, (sample) => {
      const tokens = sample.toLowerCase().match(/\p{Script=Han}|[\p{L}\p{N}]+|\S/gu) ?? [];
      expect(pattern([...tokenHashes(sample)])).toEqual(pattern(tokens));
    }),
    { numRuns: 500 },
  );
});

test("a space is what a pattern takes for one", () => {
  const codes = Array.from({ length: 0x10000 }, (_, code) => code);
  expect(Array.from(SPACES, (space) => space.charCodeAt(0))).toEqual(
    codes.filter((code) => /\s/.test(String.fromCharCode(code))),
  );
});

test("a number map behaves as a map while it grows, and its keys are the start of SHA-256", () => {
  const [numbers, plain] = [new NumberMap(), new Map<number, number>()];
  for (let value = 0; value < 5000; value++) {
    const name = String((value * value) % 3001);
    const key = value % 3 ? numberHash(name) : -Number(name);
    expect(numberHash(name)).toBe(parseInt(shortHash(name).slice(0, 13), 16));
    expect(numbers.claim(key, value)).toBe(plain.get(key));
    if (!plain.has(key) || value % 2) numbers.set(key, plain.set(key, value).get(key)!);
  }
  expect([...plain.keys()].map((key) => numbers.get(key))).toEqual([...plain.values()]);
  expect([numbers.size, numbers.get(0.5)]).toEqual([plain.size, undefined]);
});
