import { tokenHashes } from "../task/tokens";

export const FINGERPRINT_SIZE = 24;

const least = new Uint32Array(FINGERPRINT_SIZE);

/** A MinHash of a text's word pairs. Two fingerprints agree in about the share that the texts have in common. */
export function writeFingerprint(text: string, target: Uint16Array, offset: number): void {
  least.fill(0xffffffff);
  const words = tokenHashes(text);
  let previous = 0;
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? 0;
    let value = Math.imul(previous, 31) ^ word;
    for (let slot = 0; slot < FINGERPRINT_SIZE; slot++) {
      value = (Math.imul(value ^ (value >>> 15), 0x2c1b3c6d) + 0x9e3779b9) | 0;
      if (value >>> 0 < (least[slot] ?? 0)) least[slot] = value;
    }
    previous = word;
  }
  target.set(least, offset);
}

export function agreement(prints: Uint16Array, one: number, other: number): number {
  let same = 0;
  for (let slot = 0; slot < FINGERPRINT_SIZE; slot++) if (prints[one + slot] === prints[other + slot]) same++;
  return same / FINGERPRINT_SIZE;
}
