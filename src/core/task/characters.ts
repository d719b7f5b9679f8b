// Tables and loops, for text that is read by the gigabyte. A pattern that makes a string of each match is ten times slower.

export const SPACE = 1;
const SYMBOL = 2;
export const LETTER_OR_DIGIT = 3;
const HAN = 4;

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

/** What `\s` matches. */
export const SPACES =
  "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff";

export const FNV_START = 0x811c9dc5 | 0;
export const FNV_PRIME = 0x01000193;
