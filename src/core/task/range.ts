/** Half-open, in UTF-16 code units. */
export interface Range {
  start: number;
  end: number;
}

export const cut = (text: string, range: Range): string => text.slice(range.start, range.end);
export const overlaps = (a: Range, b: Range): boolean => a.start < b.end && b.start < a.end;
export const contains = (outer: Range, inner: Range): boolean => outer.start <= inner.start && inner.end <= outer.end;
export const shift = (range: Range, by: number): Range => ({ start: range.start + by, end: range.end + by });

/** The range without the white space at its edges. */
export function trim(text: string, range: Range): Range {
  const part = cut(text, range);
  const start = range.end - part.trimStart().length;
  return { start, end: start + part.trim().length };
}
