import { FNV_PRIME, FNV_START, kindOf, LETTER_OR_DIGIT, SPACE } from "./characters";

let hashes = new Int32Array(1024);

/**
 * A hash for each word and each single symbol, in lower case. A Chinese character counts as a word.
 * The next call writes over the result.
 */
export function tokenHashes(original: string): Int32Array {
  const text = original.toLowerCase();
  if (hashes.length < text.length) hashes = new Int32Array(2 * text.length);
  const found = hashes;
  let count = 0;
  let hash = 0;
  let isInWord = false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (isInWord && code >= 0x61 && code <= 0x7a) {
      found[count - 1] = hash = Math.imul(hash ^ code, FNV_PRIME);
      continue;
    }
    const point = code >= 0xd800 && code < 0xdc00 ? (text.codePointAt(at) ?? code) : code;
    const kind = kindOf(point);
    if (!isInWord || kind < LETTER_OR_DIGIT) {
      isInWord = kind === LETTER_OR_DIGIT;
      if (kind === SPACE) continue;
      hash = FNV_START;
      count++;
    }
    hash = Math.imul(hash ^ code, FNV_PRIME);
    if (point > 0xffff) hash = Math.imul(hash ^ text.charCodeAt(++at), FNV_PRIME);
    found[count - 1] = hash;
  }
  return found.subarray(0, count);
}
