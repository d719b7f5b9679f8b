import { type Extent, type Fragment, type Line, middleOf, splitWhere } from "./layout";

const MARKER = /^(?:\W|\(?\w{1,3}[.)]|\[\w+\]|\d+(?:\.\d+)+\.?)$/;

/** Whether a line falls into cells. A list's marker is no cell, and nor are the words of a loosely justified line. */
function cellsOf(line: Line): Fragment[] {
  const cells = MARKER.test(line.cells[0]?.text ?? "") && line.cells.length === 2 ? [] : line.cells;
  const justified = Math.abs(line.right - line.column.right) < 1;
  const parted = cells.some(
    (cell, index) => cell.left - (cells[index - 1]?.right ?? Infinity) > (justified ? 3 : 0.9) * line.size,
  );
  return parted ? cells : [];
}

/** Whether two lines have cells that stand one above the other. */
export function areRows(upper: Line, lower: Line): boolean {
  const [above, below] = [cellsOf(upper), cellsOf(lower)];
  const aligned = (a: Extent, b: Extent): boolean =>
    Math.min(Math.abs(a.left - b.left), Math.abs(a.right - b.right), Math.abs(middleOf(a) - middleOf(b))) < 3;
  return above.slice(1).some((cell) => below.slice(1).some((other) => aligned(cell, other)));
}

export function isTable(lines: Line[]): boolean {
  const rows = lines.filter((line) => cellsOf(line).length > 0);
  return (
    rows.length >= 0.4 * lines.length && rows.some((row, index) => index > 0 && areRows(rows[index - 1] ?? row, row))
  );
}

/** The rows of a Markdown table. A line with nothing in the first column carries on the row above. */
export function tabulated(lines: Line[]): string {
  const { cells: columns } = lines.reduce((most, line) => (line.cells.length >= most.cells.length ? line : most));
  const columnOf = (cell: Fragment): number => {
    const overlaps = columns.map((column) => Math.min(column.right, cell.right) - Math.max(column.left, cell.left));
    return overlaps.indexOf(Math.max(...overlaps));
  };
  const rows = splitWhere(lines, (_, _last, next) => next.cells.some((cell) => columnOf(cell) === 0)).map((row) => {
    const cells = row.flatMap((line) => line.cells);
    return columns.map((_, index) =>
      cells
        .filter((cell) => columnOf(cell) === index)
        .map((cell) => cell.text.replaceAll("|", "\\|"))
        .join(" "),
    );
  });
  return rows
    .toSpliced(
      1,
      0,
      columns.map(() => "---"),
    )
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}
