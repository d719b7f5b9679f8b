import { type Glyph, shareOf, splitWhere } from "./layout";

const RIGHT_TO_LEFT = /[\u0590-\u065f\u066a-\u06ef\u06fa-\u08ff]/;
const LEFT_TO_RIGHT = /[\p{L}\p{N}]/u;
const MIRRORED: Record<string, string> = { "(": ")", ")": "(", "[": "]", "]": "[", "«": "»", "»": "«" };

const runsLeft = ({ text }: { text: string }): boolean => RIGHT_TO_LEFT.test(text);
const runsRight = (glyph: Glyph): boolean => !runsLeft(glyph) && LEFT_TO_RIGHT.test(glyph.text);

export function isRightToLeft(glyphs: Glyph[]): boolean {
  return shareOf(glyphs, runsLeft) > shareOf(glyphs, runsRight);
}

/**
 * Reflects a page of Arabic or Hebrew, so that everything after this can take reading to go from left to right. Numbers
 * and Latin words are then reflected back where they stand.
 */
export function reflect(glyphs: Glyph[], pageWidth: number): Glyph[] {
  const rows = splitWhere(glyphs, (_, last, next) => Math.abs(last.y - next.y) > 0.6 * last.size);
  return rows.flatMap((row) => {
    const reflected = row.map((glyph) => flip(glyph, pageWidth)).sort(byLeft);
    return splitWhere(reflected, (_, last, next) => runsLeft(last) || runsLeft(next)).flatMap((run) => {
      const [start, end] = [run.findIndex(runsRight), run.findLastIndex(runsRight)];
      const axis = (run[start]?.left ?? 0) + (run[end]?.right ?? 0);
      return run.map((glyph, index) => (index >= start && index <= end ? flip(glyph, axis) : glyph)).sort(byLeft);
    });
  });
}

const byLeft = (a: Glyph, b: Glyph): number => a.left - b.left;

function flip(glyph: Glyph, span: number): Glyph {
  const text = MIRRORED[glyph.text] ?? glyph.text;
  return { ...glyph, text, left: span - glyph.right, right: span - glyph.left, afterSpace: false };
}
