import { NEGATION } from "./fonts";
import { commonest, extentOf, type Glyph, middleOf, type Rule, widthOf } from "./layout";

const ACCENTS: Record<string, string> = {
  "`": "\u0300",
  "´": "\u0301",
  ˆ: "\u0302",
  "˜": "\u0303",
  "¯": "\u0304",
  "˘": "\u0306",
  "˙": "\u0307",
  "¨": "\u0308",
  "˚": "\u030a",
  "˝": "\u030b",
  ˇ: "\u030c",
  "¸": "\u0327",
  "˛": "\u0328",
};
const OVERPRINTS: Record<string, string> = {
  "+−": "±",
  "C©": "©",
  "c©": "©",
  "/=": "≠",
  "=/": "≠",
  "∈/": "∉",
  "/∈": "∉",
};
/** TeX hangs these from their tops, so their origin is far above the baseline. */
const HANGING = /^[∑∏∫∮⋃⋂⋀⋁√()[\]{}⌊⌋⌈⌉]$/;
const MOST_GLYPHS_IN_A_FRACTION = 80;

/** Turns what is drawn in parts, or off the baseline, into plain characters in a row. */
export function compose(glyphs: Glyph[], rules: Rule[]): Glyph[] {
  for (const rule of rules.toSorted((a, b) => widthOf(a) - widthOf(b))) flattenFraction(glyphs, rule);
  for (const rule of rules) writeUnderscore(glyphs, rule);
  const composed: Glyph[] = [];
  for (const glyph of glyphs) {
    const last = composed.at(-1);
    const merged = last && merge(last, glyph);
    if (merged) composed[composed.length - 1] = merged;
    else composed.push(glyph);
    if (last && !merged) seat(last, glyph);
  }
  return composed;
}

function merge(first: Glyph, second: Glyph): Glyph | undefined {
  const em = Math.max(first.size, second.size);
  if (Math.abs(first.y - second.y) > 0.6 * em) return undefined;
  const onto = (base: Glyph, text: string): Glyph => ({
    ...base,
    afterSpace: first.afterSpace,
    text: text.normalize("NFC"),
  });
  if (first.text === NEGATION) return onto(second, second.text + NEGATION);
  const covers = (base: Glyph, mark: Glyph): boolean => middleOf(mark) > base.left && middleOf(mark) < base.right;
  for (const [base, mark] of [[second, first] as const, [first, second] as const]) {
    const accent = ACCENTS[mark.text];
    if (accent && /^\p{L}$/u.test(base.text) && covers(base, mark)) {
      return onto(base, base.text.replace("ı", "i") + accent);
    }
  }
  if (!covers(first, second)) return undefined;
  const overprint = OVERPRINTS[first.text + second.text];
  if (overprint) return { ...onto(first, overprint), y: first.y + (second.y - first.y) / 4 };
  // Printing a letter twice is the poor man's bold.
  const twice = first.text === second.text && Math.hypot(first.left - second.left, first.y - second.y) < 0.1 * em;
  return twice ? first : undefined;
}

/** Moves a dropped capital, or a large operator or bracket, to the baseline of the text beside it. */
function seat(first: Glyph, second: Glyph): void {
  const gap = second.left - first.right;
  const rise = first.y - second.y;
  if (gap < -0.2 * second.size || gap > 1.2 * second.size) return;
  if (/^\p{Lu}$/u.test(first.text) && first.size > 1.8 * second.size && rise > 0.7 * second.size && rise < first.size) {
    Object.assign(first, { y: second.y, size: second.size, right: second.left });
  } else if (HANGING.test(second.text) && rise > 0.5 * second.size && rise < 2 * second.size) {
    second.y = first.y;
  } else if (HANGING.test(first.text) && -rise > 0.5 * first.size && -rise < 2 * first.size) {
    if (second.size > 0.9 * first.size) first.y = second.y;
  }
}

/** TeX's text fonts have no underscore, so it draws one. */
function writeUnderscore(glyphs: Glyph[], rule: Rule): void {
  const before = glyphs[rule.glyphsBefore - 1];
  if (!before || widthOf(rule) > 0.6 * before.size || Math.abs(rule.y - before.y) > 0.1 * before.size) return;
  if (Math.abs(rule.left - before.right) < 0.2 * before.size) Object.assign(before, { closes: "_", right: rule.right });
}

/** A fraction is drawn as its numerator, a rule just wide enough, and its denominator. It becomes "a/(b + c)". */
function flattenFraction(glyphs: Glyph[], rule: Rule): void {
  const collect = (from: number, step: 1 | -1): Glyph[] => {
    const found: Glyph[] = [];
    for (let glyph = glyphs[from]; glyph; glyph = glyphs[from + step * found.length]) {
      const distance = step * (glyph.y - rule.y);
      const inside = glyph.left > rule.left - 1 && glyph.right < rule.right + 1;
      if (!inside || distance < 0 || distance > 2 * glyph.size) break;
      if (found.push(glyph) > MOST_GLYPHS_IN_A_FRACTION) return [];
    }
    return step === 1 ? found : found.reverse();
  };
  const [above, below] = [collect(rule.glyphsBefore - 1, -1), collect(rule.glyphsBefore, 1)];
  const em = above[0]?.size;
  if (!em || below.length === 0) return;
  const extents = [extentOf(above), extentOf(below)];
  if (extents.some((extent) => Math.abs(middleOf(extent) - middleOf(rule)) > 0.2 * em)) return;
  if (extents.every((extent) => widthOf(extent) < widthOf(rule) - 0.5 * em)) return;
  // An underlined title over a line as wide looks the same, but nothing stands level with its rule.
  const neighbours = [glyphs[rule.glyphsBefore - above.length - 1], glyphs[rule.glyphsBefore + below.length]];
  const isLevel = neighbours.some((glyph) => glyph && Math.abs(glyph.y - rule.y - 0.25 * em) < 0.3 * em);
  if (!isLevel && /\p{L}{5}/u.test(above.map((glyph) => glyph.text).join(""))) return;
  [above, below].forEach((part, half) => {
    const baseline = commonest(
      part,
      (glyph) => glyph.y,
      (glyph) => glyph.size ** 4,
    );
    const { left, right } = extentOf(part);
    // Each half is squeezed into half the rule's width.
    const squeeze = (x: number): number => rule.left + ((half + (x - left) / (right - left)) * widthOf(rule)) / 2;
    const bracketed = part.length > 1 && !part.every((glyph) => /^\d$/.test(glyph.text));
    part.forEach((glyph, index) => {
      const opens = index === 0 ? `${half === 1 ? "/" : ""}${bracketed ? "(" : ""}` : "";
      const closes = index === part.length - 1 && bracketed ? ")" : "";
      const y = glyph.y - baseline + rule.y + 0.25 * em;
      Object.assign(glyph, { y, left: squeeze(glyph.left), right: squeeze(glyph.right) });
      glyph.opens = opens + (glyph.opens ?? "");
      glyph.closes = (glyph.closes ?? "") + closes;
    });
  });
}
