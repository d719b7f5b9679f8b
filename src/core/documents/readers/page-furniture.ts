import { type Edit, replacing } from "../mapped-text";
import { isBlank, type Line, linesOf } from "../text";

const PAGE_NUMBER = /^(?:[-–—] ?\d+ ?[-–—]|\[?page \d+(?: of \d+)?\]?)$|\s\[page \d+\]$/i;
const LINES_AT_AN_EDGE = 3;

/** Drops running heads, running feet and page numbers. Blank lines stay where they stood. */
export function dropPageFurniture(text: string): Edit[] {
  let start = 0;
  const pages = text.split("\f").map((page) => {
    const lines = linesOf(page, start).filter((line) => !isBlank(line.text));
    start += page.length + 1;
    return lines;
  });
  const tops = pages.map((lines) => lines.slice(0, LINES_AT_AN_EDGE));
  const bottoms = pages.map((lines) => lines.slice(-LINES_AT_AN_EDGE).reverse());
  const numbered = pages.flat().filter((line) => line.text.length < 200 && PAGE_NUMBER.test(line.text.trim()));
  const furniture = pages.length > 1 ? [...repeatedAt(tops), ...repeatedAt(bottoms), ...numbered] : numbered;
  return [...furniture.map((line) => ({ ...line, text: "" })), ...replacing(text, /\f/g, "\n\n\n")];
}

/** Each edge lists a page's lines from the outside in. Furniture reads the same on many pages, but for its numbers. */
function repeatedAt(edges: Line[][]): Line[] {
  const shapeOf = (line: Line): string => line.text.trim().replace(/\d+/g, "0").replace(/\s+/g, " ");
  const counts = new Map<string, number>();
  for (const edge of edges) {
    for (const shape of new Set(edge.map(shapeOf))) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  }
  return edges.flatMap((edge) => {
    const firstOfBody = edge.findIndex((line, depth) => {
      const shape = shapeOf(line);
      // Heads change by chapter, so a few repeats are enough for the outermost line. Further in, text repeats by chance.
      const needed = depth === 0 ? Math.min(4, Math.max(2, edges.length / 3)) : Math.max(3, edges.length / 3);
      return (
        shape !== "0" && ((counts.get(shape) ?? 0) < needed || shape.length > 120 || /\p{Ll}{3}[.:]$/u.test(shape))
      );
    });
    return firstOfBody < 0 ? edge : edge.slice(0, firstOfBody);
  });
}
