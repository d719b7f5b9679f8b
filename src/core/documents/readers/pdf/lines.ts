import { UNKNOWN } from "./fonts";
import { type Extent, extentOf, type Fragment, type Line, type Page, shareOf, soleFont, splitWhere } from "./layout";

/** Fragments by baseline from the top, and from the left within each. */
export function rowsOf(fragments: Fragment[]): [Fragment, ...Fragment[]][] {
  const rows = splitWhere(
    fragments.toSorted((a, b) => a.y - b.y),
    ([first], last, next) => next.y - (first ?? last).y > 0.5 * Math.min(last.size, next.size),
  );
  return rows.map((row) => row.sort((a, b) => a.left - b.left));
}

export function lineOf(cells: Fragment[], page: Page, column: Extent): Line {
  const longest = cells.reduce((most, cell) => (cell.text.length > most.text.length ? cell : most));
  return {
    ...extentOf(cells),
    text: textOf(cells),
    cells,
    y: longest.y,
    size: Math.max(...cells.map((cell) => (cell.text.length > 0.4 * longest.text.length ? cell.size : 0))),
    name: soleFont(cells),
    bold: shareOf(cells, (cell) => cell.bold) > 0.8,
    monospaced: shareOf(cells, (cell) => cell.monospaced) > 0.8,
    page,
    column,
  };
}

/** An unknown sign tells by its place what it is: a bullet, a mark on an exercise, or the end of a proof. */
function textOf(cells: Fragment[]): string {
  return cells
    .map((cell, index) => (index > 0 && index === cells.length - 1 && cell.text === UNKNOWN ? "∎" : cell.text))
    .join(" ")
    .replace(/^\^?\{?\ufffd+\}?(?: ?(?=\d+\.|\(\w\))|(?=\p{Lu}\p{Ll}{2}))/u, "")
    .replace(/^(?:[•◦▪▫■●○‣⁃] ?|\ufffd )(?=\S)/, "- ");
}
