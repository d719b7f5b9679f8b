import { overlaps, type Range } from "../../src/core/task/range";

/** A stretch of text to pick out. `kind` is its CSS class. */
export interface Mark extends Range {
  kind: string;
}

/** A range cut at the edges of the marks, each piece with the kind of mark that covers it. */
export function splitByMarks(range: Range, marks: readonly Mark[]): (Range & { kind?: string })[] {
  const pieces: (Range & { kind?: string })[] = [];
  let position = range.start;
  for (const mark of marks.filter((mark) => overlaps(mark, range))) {
    if (mark.start > position) pieces.push({ start: position, end: mark.start });
    position = Math.min(mark.end, range.end);
    pieces.push({ start: Math.max(mark.start, range.start), end: position, kind: mark.kind });
  }
  return position < range.end ? [...pieces, { start: position, end: range.end }] : pieces;
}
