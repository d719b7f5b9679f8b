import { type Fragment, mainSize, type Page } from "./layout";
import { rowsOf } from "./lines";

const ROWS_AT_AN_EDGE = 5;
/** The share of the page's height, at the top and at the bottom, where furniture can be. */
const EDGE = 0.22;
/** In points: how far a running head may wander from page to page. */
const DRIFT = 3;
const PAGE_NUMBER = /^(?:page )?[-–—[(]? ?(?:\d{1,4}|[ivx]{1,6}) ?[-–—\])]?(?: ?(?:of|\/) ?\d+)?$/i;
const COURT_PART =
  /^(?:Syllabus|Per Curiam|Decree|(?:Opinion|Statement) of (?:the Court|.{2,50}\bJ\.)|Appendix(?: \w)? to .{2,60}|.{2,60}\bJJ?\., (?:dissenting|concurring).{0,60})$/i;

interface Row {
  page: Page;
  cells: Fragment[];
  text: string;
  size: number;
  /** From the edge of the page. */
  depth: number;
  /** A gap parts it from the next row inwards. */
  apart: boolean;
  /** What it would share with the same running head on another page. */
  keys: string[];
  /** Those keys that it would share with any row that numbers the pages. */
  counts: string[];
}

/** Drops running heads, running feet and page numbers, and notes the part of a decision that a head names. */
export function dropFurniture(pages: Page[], bodySize: number): void {
  const rows = pages.map((page) => ({ page, rows: rowsOf(page.fragments) }));
  const tops = rows.map(({ page, rows }) => edgeOf(page, rows, (y) => y));
  const bottoms = rows.map(({ page, rows }) => edgeOf(page, rows.toReversed(), (y) => page.height - y));
  const heads = furnitureAt(tops, bodySize);
  for (const { page, text } of heads) if (COURT_PART.test(text)) page.part = text;
  const dropped = new Set([...heads, ...furnitureAt(bottoms, bodySize)].flatMap((row) => row.cells));
  for (const page of pages) page.fragments = page.fragments.filter((fragment) => !dropped.has(fragment));
}

/** The rows near one edge, from the outside in. */
function edgeOf(page: Page, rows: [Fragment, ...Fragment[]][], depthOf: (y: number) => number): Row[] {
  const edge = rows.slice(0, ROWS_AT_AN_EDGE).map((cells, index): Row => {
    const text = cells.map((cell) => cell.text).join(" ");
    const [size, depth] = [mainSize(cells), depthOf(cells[0].y)];
    const inner = rows[index + 1]?.[0];
    const apart = !inner || depthOf(inner.y) - depth > 1.65 * Math.min(size, inner.size);
    const numbers = [/^\d{1,4}\b/.exec(text), /\b\d{1,4}$/.exec(text)].filter((match) => match !== null);
    const counts = numbers.map(([number]) => `\n${Number(number) - page.index}`);
    const row = { page, cells, text, size, depth, apart, counts, keys: [text.replace(/\d+/g, "0"), ...counts] };
    // A footnote can repeat, as "Ibid." does, but its mark must be found before it goes.
    return cells[0].pieces[0]?.shift === "raised" ? { ...row, counts: [], keys: [] } : row;
  });
  return edge.filter((row) => row.depth < EDGE * page.height);
}

function furnitureAt(edges: Row[][], bodySize: number): Row[] {
  const repeats = repeatCounter(edges.flat());
  const isSlot = slotFinder(edges.flat(), repeats);
  const often = Math.max(2, edges.length / 3);
  const isFurniture = (row: Row, index: number): boolean => {
    // "Chapter 3" repeats too, but in larger type and on few pages.
    if (row.size > 1.15 * bodySize) return repeats(row) > Math.max(2, 0.6 * edges.length);
    if (index === 0 && PAGE_NUMBER.test(row.text) && !/^[IVX]+$/.test(row.text)) return true;
    if (row.keys.length === 0) return false;
    const reach = row.size < 0.9 * bodySize ? 2 * DRIFT : DRIFT;
    const isSentence = row.size > 0.95 * bodySize && /\p{Ll}{3}[.:]$/u.test(row.text) && row.text.length > 50;
    return !isSentence && (repeats(row) >= often || isSlot(row.depth, reach) || COURT_PART.test(row.text));
  };
  const counters = new Map<string, number>();
  for (const { counts } of edges.flat()) for (const key of counts) counters.set(key, (counters.get(key) ?? 0) + 1);
  const numbersPage = (row: Row): boolean =>
    row.size < 0.95 * bodySize && row.counts.some((key) => (counters.get(key) ?? 0) > often);
  return edges.flatMap((edge) => {
    // A first page may add a line outside its usual foot, which then stands at another depth.
    const numbered = edge.slice(0, 2).findIndex(numbersPage);
    const firstOfBody = edge.findIndex((row, index) => index > numbered && !isFurniture(row, index));
    const outer = firstOfBody < 0 ? edge : edge.slice(0, firstOfBody);
    return outer.slice(0, outer.findLastIndex((row) => row.apart || PAGE_NUMBER.test(row.text)) + 1);
  });
}

/** On how many pages a row recurs at its depth, reading the same or counting the pages. */
function repeatCounter(rows: Row[]): (row: Row) => number {
  const counts = new Map<string, number>();
  const keyAt = (key: string, depth: number, step = 0): string => `${Math.round(depth / DRIFT) + step} ${key}`;
  for (const { keys, depth } of rows) {
    for (const key of new Set(keys)) counts.set(keyAt(key, depth), (counts.get(keyAt(key, depth)) ?? 0) + 1);
  }
  const near = (key: string, depth: number): number =>
    [-1, 0, 1].reduce((sum, step) => sum + (counts.get(keyAt(key, depth, step)) ?? 0), 0);
  return (row) => Math.max(0, ...row.keys.map((key) => near(key, row.depth)));
}

/** A head that names the section may appear only once, but it stands at a depth where many others repeat. */
function slotFinder(rows: Row[], repeats: (row: Row) => number): (depth: number, reach: number) => boolean {
  const tallies = new Map<number, { all: number; repeated: number }>();
  for (const row of rows) {
    const tally = tallies.get(Math.round(row.depth)) ?? { all: 0, repeated: 0 };
    tally.all++;
    if (repeats(row) >= 2) tally.repeated++;
    tallies.set(Math.round(row.depth), tally);
  }
  return (depth, reach) => {
    let [all, repeated] = [0, 0];
    for (let step = -reach; step <= reach; step++) {
      all += tallies.get(Math.round(depth) + step)?.all ?? 0;
      repeated += tallies.get(Math.round(depth) + step)?.repeated ?? 0;
    }
    return repeated >= 2 && repeated >= 0.45 * all;
  };
}
