// Tables and loops, for text that is read by the gigabyte. A pattern that makes a string of each match is ten times slower.

export const SPACE = 1;
export const SYMBOL = 2;
export const LETTER_OR_DIGIT = 3;
export const HAN = 4;

/** Filled as characters are met. */
const kinds = new Uint8Array(0x10000);

function classify(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  if (/\s/.test(character)) return SPACE;
  const kind = /[\p{L}\p{N}]/u.test(character) ? LETTER_OR_DIGIT : SYMBOL;
  return kind === LETTER_OR_DIGIT && /\p{Script=Han}/u.test(character) ? HAN : kind;
}

export const kindOf = (codePoint: number): number =>
  codePoint > 0xffff ? classify(codePoint) : kinds[codePoint] || (kinds[codePoint] = classify(codePoint));

/** Whether `\s` matches this code unit. */
export const isSpace = (code: number): boolean =>
  code <= 32 ? code === 32 || (code >= 9 && code <= 13) : code >= 0xa0 && kindOf(code) === SPACE;

export const FNV_START = 0x811c9dc5 | 0;
export const FNV_PRIME = 0x01000193;
