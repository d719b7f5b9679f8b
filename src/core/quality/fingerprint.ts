import { tokenise } from "../task/cues";

export const FINGERPRINT_SIZE = 24;

/** A MinHash of a text's word pairs. Two fingerprints agree in about the share that the texts have in common. */
export function fingerprint(text: string): Uint16Array {
  const least = new Uint32Array(FINGERPRINT_SIZE).fill(0xffffffff);
  let previous = 0;
  for (const token of tokenise(text)) {
    let word = 0x811c9dc5;
    for (let index = 0; index < token.length; index++) word = Math.imul(word ^ token.charCodeAt(index), 0x01000193);
    let value = Math.imul(previous, 31) ^ word;
    for (let slot = 0; slot < FINGERPRINT_SIZE; slot++) {
      value = Math.imul(value ^ (value >>> 15), 0x2c1b3c6d) + 0x9e3779b9;
      least[slot] = Math.min(least[slot] ?? 0, value >>> 0);
    }
    previous = word;
  }
  return Uint16Array.from(least);
}

export function agreement(a: Uint16Array, b: Uint16Array): number {
  return a.reduce((same, value, slot) => same + Number(value === b[slot]), 0) / FINGERPRINT_SIZE;
}
