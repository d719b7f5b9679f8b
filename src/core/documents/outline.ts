import { cut, type Range } from "../task/range";
import type { CleanDocument } from "./document";
import { firstIndex } from "./first-index";
import { headingLevel, headingOf } from "./structure";
import { isBlank } from "./text";

export interface Heading {
  title: string;
  level: number;
}

/** A heading's place, and the headings that it lies under, ending with itself. */
interface Entry extends Range {
  trail: Heading[];
}

const outlines = new WeakMap<CleanDocument, Entry[]>();

function outlineOf(document: CleanDocument): Entry[] {
  const known = outlines.get(document);
  if (known) return known;
  const { blocks, text, syntax } = document;
  const outline: Entry[] = [];
  for (const block of blocks.filter(({ kind }) => kind === "heading")) {
    const line = cut(text, block);
    const heading = { title: headingOf(line, syntax) ?? "", level: headingLevel(line, syntax) };
    outline.push({ ...block, trail: nest(outline.at(-1)?.trail ?? [], [heading]) });
  }
  outlines.set(document, outline);
  return outline;
}

/** The inner headings, after those of the outer ones that they do not close. */
export function nest(outer: Heading[], inner: Heading[]): Heading[] {
  return [...outer.filter(({ level }) => level < (inner[0]?.level ?? Infinity)), ...inner];
}

/** The headings that a range lies under, outermost first. */
export function headingsOver(document: CleanDocument, range: Range): Heading[] {
  const outline = outlineOf(document);
  let index = firstIndex(outline.length, (at) => (outline[at]?.start ?? 0) > range.start) - 1;
  // A passage that opens with a stack of headings belongs to the last of them.
  for (let next = outline[index + 1]; next && next.end <= range.end; next = outline[++index + 1]) {
    if (!isBlank(document.text.slice(outline[index]?.end ?? 0, next.start))) break;
  }
  return outline[index]?.trail ?? [];
}

/** From 1. Undefined in a document that has no pages. */
export function pageAt({ pageStarts }: CleanDocument, offset: number): number | undefined {
  if (!pageStarts) return undefined;
  return firstIndex(pageStarts.length, (at) => (pageStarts[at] ?? 0) > offset) || 1;
}
