import { jointBetween } from "../../text";
import { compose } from "./composites";
import { isRightToLeft, reflect } from "./direction";
import type { Drawing } from "./drawing";
import {
  commonest,
  extentOf,
  type Fragment,
  type Glyph,
  mainSize,
  type Piece,
  quantile,
  shareOf,
  soleFont,
} from "./layout";
import { render } from "./scripts";

/** In ems. */
const GAP = { word: 0.14, beforePunctuation: 0.23, afterComma: 0.08, drawnSpace: 0.04, fragment: 0.95 };
const TAKES_LIMITS = /^[∑∏∫∮⋃⋂⋀⋁]$/;

export function fragmentsOf(drawing: Drawing): Fragment[] {
  const composed = compose(drawing.glyphs, drawing.rules);
  const glyphs = isRightToLeft(composed) ? reflect(composed, drawing.width) : composed;
  const seen = new Set<string>();
  // Shadows and imitation bold draw the same text twice.
  const isNew = ({ text, left, y }: Fragment): boolean => {
    const key = `${Math.round(left / 4)} ${Math.round(y / 4)} ${text}`;
    return !seen.has(key) && Boolean(seen.add(key));
  };
  return runsOf(glyphs)
    .map(fragmentOf)
    .filter((fragment) => fragment.text !== "." && isNew(fragment));
}

/** Glyphs that follow each other along a baseline, with their scripts and limits. */
function runsOf(glyphs: Glyph[]): Glyph[][] {
  const runs: Glyph[][] = [];
  let anchor: Glyph | undefined;
  let right = 0;
  for (const glyph of glyphs) {
    if (anchor && follows(anchor, right, glyph)) {
      runs.at(-1)?.push(glyph);
      right = Math.max(right, glyph.right);
      if (glyph.size > 0.9 * anchor.size || Math.abs(glyph.y - anchor.y) < 0.05 * anchor.size) anchor = glyph;
    } else {
      runs.push([glyph]);
      [anchor, right] = [glyph, glyph.right];
    }
  }
  return runs;
}

/** `anchor` is the run's last glyph that is not a script. */
function follows(anchor: Glyph, right: number, glyph: Glyph): boolean {
  const em = Math.max(anchor.size, glyph.size);
  const isLimit = TAKES_LIMITS.test(anchor.text) && glyph.size < 0.9 * anchor.size;
  if (Math.abs(glyph.y - anchor.y) > (isLimit ? 1.6 : 0.6) * em) return false;
  if (glyph.left < anchor.left - (isLimit ? 3 : 0.5) * em) return false;
  // Typists leave two spaces after a sentence.
  const typed = anchor.face.monospaced && /[.:;?!"”)]/.test(anchor.text);
  return glyph.left - right < (typed ? 1.5 : GAP.fragment) * em;
}

function fragmentOf(glyphs: Glyph[]): Fragment {
  const size = baseSize(glyphs);
  const y = commonest(
    glyphs.filter((glyph) => Math.abs(glyph.size - size) < 0.1),
    (glyph) => glyph.y,
  );
  const pieces = piecesOf(glyphs, y, size);
  const letters = glyphs.filter((glyph) => /[\p{L}\p{N}]/u.test(glyph.text));
  return {
    ...extentOf(glyphs),
    text: render(pieces),
    pieces,
    y,
    size,
    name: soleFont(letters.map(({ text, face }) => ({ text, name: face.name }))),
    bold: shareOf(letters, (glyph) => glyph.face.bold) > 0.9,
    monospaced: shareOf(glyphs, (glyph) => glyph.face.monospaced) > 0.9,
  };
}

/** Scripts and small capitals can outnumber the letters that set the line's size. */
function baseSize(glyphs: Glyph[]): number {
  const usual = mainSize(glyphs);
  const larger = glyphs.filter((glyph) => glyph.size > 1.1 * usual && /[\p{L}\p{N}]/u.test(glyph.text));
  const smallCapitals = larger.length > 0 && !glyphs.some((glyph) => /\p{Ll}/u.test(glyph.text));
  const level = glyphs.filter((glyph) => Math.abs(glyph.y - (larger[0]?.y ?? glyph.y)) < 0.05 * usual);
  const scripts = larger.length > 0 && level.every((glyph) => glyph.size > 1.1 * usual);
  return smallCapitals || scripts || larger.length > 0.15 * glyphs.length ? mainSize(larger) : usual;
}

function piecesOf(glyphs: Glyph[], y: number, size: number): Piece[] {
  const pieces: Piece[] = [];
  const add = (text: string | undefined, shift: Piece["shift"]): void => {
    const last = pieces.at(-1);
    if (last?.shift === shift) last.text += text ?? "";
    else if (text) pieces.push({ text, shift });
  };
  const tracking = trackingOf(glyphs, size);
  let right = -Infinity;
  glyphs.forEach((glyph, index) => {
    const before = glyphs[index - 1];
    const shift = shiftOf(glyph, y, size);
    if (before && isSpaced(before, glyph, (glyph.left - right) / size - tracking, shift)) {
      add(" ", pieces.at(-1)?.shift === shift ? shift : "none");
    }
    add(glyph.opens, "none");
    add(glyph.text, shift);
    add(glyph.closes, "none");
    right = Math.max(right, glyph.right);
  });
  return pieces;
}

function shiftOf(glyph: Glyph, y: number, size: number): Piece["shift"] {
  if (glyph.size > 0.9 * size) return "none";
  if (y - glyph.y > 0.18 * size) return "raised";
  return glyph.y - y > 0.08 * size ? "lowered" : "none";
}

/** The space, in ems, that is set between all letters, as in some headings. */
function trackingOf(glyphs: Glyph[], size: number): number {
  if (glyphs.length < 7 || shareOf(glyphs, (glyph) => /\p{L}/u.test(glyph.text)) < 0.8) return 0;
  const gaps = glyphs.slice(1).map((glyph, index) => (glyph.left - (glyphs[index]?.right ?? 0)) / size);
  return Math.max(0, quantile(gaps, 0.15));
}

function isSpaced(before: Glyph, glyph: Glyph, gap: number, shift: Piece["shift"]): boolean {
  if (glyph.afterSpace && gap > GAP.drawnSpace) return true;
  if (before.text === "," && gap > GAP.afterComma && !/\d/.test(glyph.text)) return true;
  // An italic letter leaves room for its slant, which is not a space.
  const clings = (shift !== "none" && before.size > glyph.size) || /^[,.;:)\]’′⌉⌋]/.test(glyph.text);
  return gap > (clings ? GAP.beforePunctuation : GAP.word) && jointBetween(before.text, glyph.text) === " ";
}
