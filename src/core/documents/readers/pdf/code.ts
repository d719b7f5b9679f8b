import { fenceFor } from "../../text";
import { type Extent, extentOf, type Fragment, type Line, quantile, splitWhere, widthOf } from "./layout";
import { lineOf } from "./lines";

const LINE_NUMBER = /^\d{1,3}:? /;
const PROCEDURE = /^[\p{L}\d_-]+\(.*\):?$/u;
const STATEMENT =
  /←|:=|^(?:for(?: ?each| all)?|while|if|else|elif|repeat|until|return|end|do|function|procedure)\b(?!.*\p{L}[.,;]$)|^[\p{L}\d_]+\(.*\)[:;]?$|[{}]$/u;

/** Pseudocode is set in ordinary type, so it is known by its words, its short lines and its steps of indentation. */
export function isPseudocode(lines: Line[]): boolean {
  const statements = lines.filter((line) => STATEMENT.test(line.text.replace(LINE_NUMBER, "")));
  const full = lines.filter((line) => line.right > line.column.right - line.size);
  const stepped = new Set(lines.map((line) => Math.round(startOf(line) / line.size))).size > 1;
  const enough = stepped
    ? statements.length >= Math.max(2, 0.4 * lines.length)
    : statements.length >= Math.max(3, 0.7 * lines.length);
  return enough && full.length <= lines.length / 4;
}

/** Two procedures can be printed beside each other, and then share their baselines. */
export function sideBySide(lines: [Line, ...Line[]]): [Line, ...Line[]][] {
  const seconds = lines.flatMap((line) => line.cells.slice(1));
  const divide = seconds.find((cell) => PROCEDURE.test(cell.text))?.left;
  if (divide === undefined || lines[0].monospaced) return [lines];
  const sideOf = (isOnIt: (cell: Fragment) => boolean): Line[] =>
    lines.flatMap(({ cells, page, column }) =>
      cells.some(isOnIt) ? [lineOf(cells.filter(isOnIt), page, column)] : [],
    );
  const sides = [sideOf((cell) => cell.left < divide - 1), sideOf((cell) => cell.left >= divide - 1)];
  const [[left, ...moreLeft] = [], [right, ...moreRight] = []] = sides;
  if (!left || !right || !PROCEDURE.test(left.text) || moreRight.length < 2) return [lines];
  return [
    [left, ...moreLeft],
    [right, ...moreRight],
  ];
}

function startOf({ cells, left }: Line): number {
  return /^\d{1,3}:?$/.test(cells[0]?.text ?? "") ? (cells[1]?.left ?? left) : left;
}

/** The lines of a listing between fences, with indentation and blank lines rebuilt from their places. */
export function fenced(lines: Line[]): string[] {
  const indented = lines.every((line) => line.monospaced) ? byCharacters(lines) : bySteps(lines);
  const steps = lines.map((line, index) => {
    const before = lines[index - 1];
    return before?.column === line.column ? line.y - before.y : 0;
  });
  const pitch = quantile(
    steps.filter((step) => step > 0),
    0.25,
  );
  const fence = fenceFor(indented.join("\n"));
  return indented.map((text, index) => {
    const before = index === 0 ? `${fence}\n` : (steps[index] ?? 0) > 1.6 * pitch ? "\n\n" : "\n";
    return before + text + (index === lines.length - 1 ? `\n${fence}` : "");
  });
}

function byCharacters(lines: Line[]): string[] {
  const widths = lines.flatMap((line) => line.cells.map((cell) => widthOf(cell) / cell.text.length));
  const character = Math.max(1, quantile(widths, 0.5));
  // A page of nothing but code has no prose to show that the listing is set in.
  const margins = new Map<Extent, number>();
  let least = Infinity;
  for (const part of splitWhere(lines, (_, last, next) => last.column !== next.column)) {
    const { column } = part[0];
    least = Math.min(least, extentOf(part).left - column.left);
    margins.set(column, column.left + least);
  }
  return lines.map((line) =>
    line.cells.reduce((text, cell) => {
      const column = Math.min(200, Math.round((cell.left - (margins.get(line.column) ?? 0)) / character));
      return text.padEnd(Math.max(column, text ? text.length + 1 : 0)) + cell.text;
    }, ""),
  );
}

function bySteps(lines: Line[]): string[] {
  const indentOf = (line: Line): number => startOf(line) - line.column.left;
  const stops: number[] = [];
  for (const line of lines.toSorted((a, b) => indentOf(a) - indentOf(b))) {
    if (indentOf(line) - (stops.at(-1) ?? -Infinity) > 0.5 * line.size) stops.push(indentOf(line));
  }
  return lines.map((line) => {
    const indent = "    ".repeat(stops.findLastIndex((stop) => stop <= indentOf(line)));
    const number = startOf(line) === line.left ? "" : (LINE_NUMBER.exec(line.text)?.[0] ?? "");
    return (number && number.padStart(4)) + indent + line.text.slice(number.length);
  });
}
