import type { Drawing } from "./drawing";

export type Illegibility = "scanned" | "garbled";

/** A scan may still carry a stamp or a page number as text. */
const LONGEST_STAMP = 150;
/** Letters drawn as outlines are as good as a picture. */
const SHAPES_OF_OUTLINED_TEXT = 200;

/** Why the page's text cannot be read. A blank page has no such fault. */
export function illegibility({ glyphs, pictureShare, shapes, lostStrings }: Drawing): Illegibility | undefined {
  if (lostStrings * 20 > glyphs.length) return "garbled";
  if (glyphs.length === 0) return pictureShare > 0.1 || shapes > SHAPES_OF_OUTLINED_TEXT ? "scanned" : undefined;
  if (pictureShare > 0.8 && glyphs.length < LONGEST_STAMP) return "scanned";
  return isGarbled(glyphs.map((glyph) => glyph.text).join("")) ? "garbled" : undefined;
}

/** A font without a table of its characters gives unknown glyphs, or the wrong letters and signs throughout. */
function isGarbled(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  if (count(/\ufffd/g) > Math.max(5, 0.12 * text.length)) return true;
  if (text.length < 200) return false;
  if (count(/[\u00a1-\u00ff]/g) > 0.5 * text.length || count(/[!"#$%&'*;<>?@^`~]/g) > 0.35 * text.length) return true;
  // Shifted letters lose their vowels. Digits excuse a page of hexadecimal, and a small alphabet one of genes.
  const letters = count(/[a-z]/gi);
  const isWriting = letters > 0.75 * text.length && new Set(text.match(/[a-z]/gi)).size > 15;
  return isWriting && count(/[aeiou]/gi) < 0.16 * letters;
}
