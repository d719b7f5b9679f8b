import type { Illustrations } from "./illustrations";

// Lengths are in points from the top left of the page as it is read. `y` is a baseline; `size` is a font size, or em.

export interface Extent {
  left: number;
  right: number;
}

export interface Typeface {
  /** Of the font. Empty for text that mixes fonts. */
  name: string;
  bold: boolean;
  monospaced: boolean;
}

export interface Glyph extends Extent {
  text: string;
  y: number;
  size: number;
  face: Typeface;
  /** The file draws a space before it. Many files only leave a gap. */
  afterSpace: boolean;
  /** Signs to write on the baseline before and after it, where it begins or ends part of a fraction. */
  opens?: string;
  closes?: string;
}

/** A drawn horizontal line. */
export interface Rule extends Extent {
  y: number;
  glyphsBefore: number;
}

/** Text that is on the baseline, above it or below it. */
export interface Piece {
  text: string;
  shift: "none" | "raised" | "lowered";
}

/** Text on one baseline with no wide gap in it: most lines, a table's cell, a label. */
export interface Fragment extends Extent, Typeface {
  text: string;
  pieces: Piece[];
  y: number;
  size: number;
}

/** The fragments that share a baseline within a column. */
export interface Line extends Extent, Typeface {
  text: string;
  cells: Fragment[];
  y: number;
  size: number;
  page: Page;
  /** Lines of one column on one page share this object. */
  column: Extent;
}

export interface Page {
  /** From 0. */
  index: number;
  width: number;
  height: number;
  fragments: Fragment[];
  rules: Rule[];
  illustrations: Illustrations;
  /** The part of a court's decision that the running head names. */
  part?: string;
}

export interface Block {
  kind: "prose" | "heading" | "caption" | "code" | "table";
  lines: [Line, ...Line[]];
}

export const lastLine = ({ lines }: Block): Line => lines.at(-1) ?? lines[0];
export const widthOf = ({ left, right }: Extent): number => right - left;
export const middleOf = ({ left, right }: Extent): number => (left + right) / 2;
export const sameSize = (a: { size: number }, b: { size: number }): boolean =>
  Math.abs(a.size - b.size) <= 0.06 * Math.max(a.size, b.size);

export function extentOf(parts: Extent[]): Extent {
  return {
    left: parts.reduce((least, part) => Math.min(least, part.left), Infinity),
    right: parts.reduce((most, part) => Math.max(most, part.right), -Infinity),
  };
}

export function isCentred(line: Line): boolean {
  return line.left > line.column.left + line.size && Math.abs(middleOf(line) - middleOf(line.column)) < line.size;
}

/** Cuts a list wherever `parts` says that an item does not belong with the group before it. */
export function splitWhere<T>(items: T[], parts: (group: T[], last: T, next: T) => boolean): [T, ...T[]][] {
  const groups: [T, ...T[]][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && !parts(group, group.at(-1) ?? group[0], item)) group.push(item);
    else groups.push([item]);
  }
  return groups;
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? 0;
}

/** The value, to a tenth, that carries most weight. */
export function commonest<T>(
  items: T[],
  valueOf: (item: T) => number,
  weightOf: (item: T) => number = () => 1,
): number {
  const weights = new Map<number, number>();
  let [best, most] = [0, 0];
  for (const item of items) {
    const value = Math.round(valueOf(item) * 10) / 10;
    const weight = (weights.get(value) ?? 0) + weightOf(item);
    weights.set(value, weight);
    if (weight > most) [best, most] = [value, weight];
  }
  return best;
}

/** The name of the font in which nearly all of the text is set, or nothing. */
export function soleFont(parts: { text: string; name: string }[], share = 0.9): string {
  const lengths = new Map<string, number>();
  for (const { name, text } of parts) lengths.set(name, (lengths.get(name) ?? 0) + text.length);
  const all = Array.from(lengths.values()).reduce((sum, length) => sum + length, 0);
  return Array.from(lengths).find(([, length]) => length > share * all)?.[0] ?? "";
}

export function mainSize(parts: { size: number; text: string }[]): number {
  return commonest(
    parts,
    (part) => part.size,
    (part) => part.text.length,
  );
}

/** The share of the text, by length, that passes a test. */
export function shareOf<T extends { text: string }>(parts: T[], passes: (part: T) => boolean): number {
  let [passed, all] = [0, 0];
  for (const part of parts) {
    all += part.text.length;
    if (passes(part)) passed += part.text.length;
  }
  return all > 0 ? passed / all : 0;
}
