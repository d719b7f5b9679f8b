import type { HouseStyle } from "./house-style";
import {
  type Extent,
  extentOf,
  type Fragment,
  type Line,
  type Page,
  quantile,
  sameSize,
  splitWhere,
  widthOf,
} from "./layout";
import { lineOf, rowsOf } from "./lines";
import { isWide } from "./margins";

const FEWEST_LINES = 3;

/** A line of prose, and not a cell of a table. The usual measure is no guide where only some pages have columns. */
const isProse = (fragment: Fragment, style: HouseStyle): boolean =>
  isWide(fragment, style) || (widthOf(fragment) > 12 * fragment.size && fragment.text.split(" ").length > 4);

/** Where a column begins that has another to its left: the leftmost place with prose side by side across it. */
export function findGutter(fragments: Fragment[], style: HouseStyle): number | undefined {
  const prose = fragments.filter((fragment) => isProse(fragment, style));
  for (const start of new Set(prose.map((line) => Math.floor(line.left)).sort((a, b) => a - b))) {
    const before = prose.filter((line) => line.right < start);
    if (before.length < FEWEST_LINES) continue;
    const after = prose.filter((line) => line.left >= start && line.left < start + 3 * line.size);
    const beside = after.filter((line) => before.some((other) => Math.abs(other.y - line.y) < 1.5 * line.size));
    if (beside.length < FEWEST_LINES) continue;
    const ends = before.map((line) => line.right);
    return (quantile(ends, 0.9) + start) / 2;
  }
  return undefined;
}

/** The page's columns in reading order. `usualGutter` serves where a figure or table fills one of them. */
export function columnsOf(page: Page, style: HouseStyle, usualGutter: number | undefined): Line[][] {
  const fits = (gutter: number): boolean => {
    const prose = page.fragments.filter((fragment) => isProse(fragment, style));
    return prose.filter((line) => crosses(line, gutter)).length < prose.length / 2;
  };
  const gutter =
    findGutter(page.fragments, style) ?? (usualGutter !== undefined && fits(usualGutter) ? usualGutter : undefined);
  return divide(page.fragments, gutter, style).map(({ fragments, within }) => {
    const column = edgesOf(within, style);
    return rowsOf(fragments).map((cells) => lineOf(cells, page, column));
  });
}

const crosses = ({ left, right }: Extent, gutter: number): boolean => left < gutter && right > gutter;

interface Row {
  cells: Fragment[];
  spans: boolean;
}

/** `within` is all the text that shares the region's margins. */
interface Region {
  fragments: Fragment[];
  within: Fragment[];
}

/** Text across the gutter cuts the page into bands, and each band is read column by column. */
function divide(fragments: Fragment[], gutter: number | undefined, style: HouseStyle): Region[] {
  if (gutter === undefined) return fragments.length > 0 ? [{ fragments, within: fragments }] : [];
  const rows = markSpanning(rowsOf(fragments), gutter, style);
  return splitWhere(rows, (_, last, next) => last.spans !== next.spans).flatMap((band) => {
    const cells = band.flatMap((row) => row.cells);
    if (band[0].spans) return [{ fragments: cells, within: fragments }];
    const [left, right] = [cells.filter((cell) => cell.left < gutter), cells.filter((cell) => cell.left >= gutter)];
    const further = left.length > 0 ? findGutter(right, style) : undefined;
    return [...divide(left, undefined, style), ...divide(right, further, style)];
  });
}

/** Besides the rows that cross the gutter, those of a table across it, and the short last line of a paragraph. */
function markSpanning(rows: [Fragment, ...Fragment[]][], gutter: number, style: HouseStyle): Row[] {
  const marked = rows.map((cells) => {
    const crossing = cells.some((cell) => crosses(cell, gutter));
    const tabular = !cells.some((cell) => isWide(cell, style)) && cells.every((cell) => sameSize(cell, cells[0]));
    const tableAcross = tabular && cells.length > 3 && crosses(extentOf(cells), gutter);
    return { cells, crossing, tabular, spans: crossing || tableAcross };
  });
  for (const order of [marked, marked.toReversed()]) {
    order.forEach((row, index) => {
      const [before, [cell]] = [order[index - 1], row.cells];
      if (!before?.spans || !sameSize(before.cells[0], cell)) return;
      const step = (cell.y - before.cells[0].y) / cell.size;
      const endsParagraph = before.crossing && row.cells.length === 1 && step > 0;
      row.spans ||= Math.abs(step) < 1.9 && (endsParagraph || (row.tabular && before.cells.length > 1));
    });
  }
  spanFromHeadings(marked, gutter, style);
  return marked;
}

/** A short heading under two finished columns crosses no gutter, but must not be read at the foot of the first. */
function spanFromHeadings(rows: Row[], gutter: number, style: HouseStyle): void {
  for (const band of splitWhere(rows, (_, last, next) => last.spans !== next.spans)) {
    const endOfRight = band.findLastIndex(({ cells }) =>
      cells.some((cell) => cell.left >= gutter && isProse(cell, style)),
    );
    const below = endOfRight < 0 ? [] : band.slice(endOfRight + 1);
    const heading = below.findIndex(
      ({ cells }) => cells.length === 1 && cells.every((cell) => cell.size > 1.12 * style.size),
    );
    const lastOfBand = band.at(-1) === rows.at(-1);
    const inColumn =
      lastOfBand &&
      below.slice(heading + 1).filter(({ cells }) => cells.some((cell) => isProse(cell, style))).length > 2;
    if (heading >= 0 && !inColumn) for (const row of below.slice(heading)) row.spans = true;
  }
}

/** The margins, which a few overlong lines must not move. */
function edgesOf(fragments: Fragment[], style: HouseStyle): Extent {
  const prose = fragments.filter((fragment) => isProse(fragment, style));
  const { left, right } = extentOf(prose.length >= FEWEST_LINES ? prose : fragments);
  if (prose.length < FEWEST_LINES) return { left, right: Math.max(right, left + style.measure) };
  const ends = prose.map((line) => line.right);
  return { left, right: quantile(ends, 0.9) };
}
