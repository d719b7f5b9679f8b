import { endsSentence } from "../../text";
import { isPseudocode, sideBySide } from "./code";
import { isEnumerator, isHeading, isSubhead } from "./headings";
import type { HouseStyle, Pitch } from "./house-style";
import { type Block, lastLine, type Line, middleOf, sameSize, splitWhere, widthOf } from "./layout";
import { splitParagraphs } from "./paragraphs";
import { areRows, isTable } from "./tables";

const CAPTION =
  /^(?:Figure|Fig\.|Table|Scheme|Exhibit|Abbildung|Tabelle|图|図|表) ?[A-Z]?\d+(?:[.-]\d+)*(?![\d.]*\d)(.{0,2})/i;
const ORNAMENT = /^[—_–\-\ufffd ]+$/;

type Lines = [Line, ...Line[]];

/** Sorts the lines of one page into paragraphs, headings, captions, code and tables. Labels of figures are dropped. */
export function blocksOf(lines: Line[], style: HouseStyle, pitch: Pitch): Block[] {
  const written = lines.filter(
    (line) => (line.monospaced || !ORNAMENT.test(line.text)) && line.text !== line.page.part,
  );
  const groups = splitWhere(written, (group, last, next) => standApart(group, last, next, style, pitch));
  return groups.flatMap((group, index): Block[] => {
    const kind = kindOf(group, groups[index + 1]?.[0], style);
    if (kind === "label") return [];
    if (kind === "code") return sideBySide(group).map((listing) => ({ kind, lines: listing }));
    return kind === "prose" ? splitProse(group, style) : [{ kind, lines: group }];
  });
}

/** Subheads can stand in the text with no space around them. */
function splitProse(lines: Lines, style: HouseStyle): Block[] {
  const subheads = new Set<Line>();
  const stretches = splitWhere(lines, (_, last, next) => last.name !== next.name);
  stretches.forEach((stretch, index) => {
    const before = stretches[index - 1]?.at(-1);
    const isOne = stretch.length < 4 && isSubhead(stretch, stretches[index + 1]?.[0], style);
    if (isOne && (!before || endsSentence(before.text))) for (const line of stretch) subheads.add(line);
  });
  return splitWhere(lines, (_, last, next) => subheads.has(last) !== subheads.has(next)).flatMap((group): Block[] =>
    subheads.has(group[0]) ? [{ kind: "heading", lines: group }] : splitParagraphs(group),
  );
}

function standApart(group: Line[], last: Line, next: Line, style: HouseStyle, pitch: Pitch): boolean {
  if (last.column !== next.column || !sameSize(last, next)) return true;
  if (isEnumerator(last, style) || isEnumerator(next, style)) return true;
  const step = next.y - last.y;
  if (areRows(group.findLast((line) => line.cells.length > 1) ?? last, next) && !last.monospaced)
    return step > 12 * last.size;
  const mayBeRow =
    group.length > 1 && last.cells.length > 1 && (next.cells.length > 1 || widthOf(next) < 0.5 * widthOf(next.column));
  if (mayBeRow && step < 1.7 * last.size && isTable(group.slice(-3))) return false;
  if (last.monospaced && next.monospaced && !style.monospaced) return step > 4 * last.size;
  const scripted = [last, next].some((line) => line.cells.some((cell) => cell.pieces.length > 1));
  const leeway = scripted && last.right > last.column.right - 1 && Math.abs(last.left - next.left) < 1 ? 1.35 : 1.22;
  if (step > Math.max(leeway * pitch(last), last.size > 1.12 * style.size ? 1.5 * last.size : 0)) return true;
  // A sentence can fill a whole line with bold words or an address, so a change of type alone parts nothing.
  const midSentence = widthOf(last) > 0.65 * widthOf(last.column) && !endsSentence(last.text) && !/:$/.test(last.text);
  if (last.monospaced !== next.monospaced)
    return !midSentence && !(last.monospaced && group.some((line) => !line.monospaced));
  if (last.bold && !next.bold)
    return group.every((line) => line.bold) && !/^\p{Ll}/u.test(next.text) && !isCaption(group[0] ?? last, style);
  return next.bold && !last.bold && endsSentence(last.text);
}

function kindOf(lines: Lines, next: Line | undefined, style: HouseStyle): Block["kind"] | "label" {
  if (isCaption(lines[0], style)) return "caption";
  if (!style.monospaced && lines.every((line) => line.monospaced) && lines[0].size < 1.12 * style.size) return "code";
  if (isPseudocode(lines)) return "code";
  if (isLabel(lines, style)) return "label";
  if (isTable(lines)) return "table";
  return isHeading(lines, next, style) ? "heading" : "prose";
}

/** "Figure 2 shows" opens a sentence. A caption has punctuation or a capital there, or other type. */
function isCaption(line: Line, style: HouseStyle): boolean {
  const after = CAPTION.exec(line.text)?.[1];
  return (
    after !== undefined && (line.size < 0.94 * style.size || line.bold || /^(?:[.:—]|$| [\p{Lu}|–—])/u.test(after))
  );
}

/** Scraps of text in or beside a drawing. */
function isLabel(lines: Lines, style: HouseStyle): boolean {
  const cells = lines.flatMap((line) => line.cells);
  if (cells.some((cell) => cell.text.split(" ").length > 5 || widthOf(cell) > 0.6 * style.measure)) return false;
  const [first] = lines;
  const near = (reach: number): boolean =>
    cells.filter((cell) => first.page.illustrations.near(middleOf(cell), cell.y, reach)).length > cells.length / 2;
  const wordless = !cells.some((cell) => /\p{L}{3}/u.test(cell.text));
  const atMargin = Math.abs(first.left - first.column.left) < 2;
  const namesPanels = cells.every((cell) => /^(?:[A-Z]|\([a-z]\))$/.test(cell.text)) && !isEnumerator(first, style);
  if (namesPanels && near(3 * first.size)) return true;
  if (first.size >= 0.94 * style.size) {
    return !atMargin && near(0) && !cells.some((cell) => endsSentence(cell.text)) && first.size < 1.12 * style.size;
  }
  if (!wordless && atMargin && (first.bold || isTable(lines))) return false;
  return near(isTable(lines) && !wordless ? 0 : 2 * first.size) || (wordless && first.text.length < 4 && !lines[1]);
}

/** Joins a chapter's number to its title, and the parts of a listing that a column's end has cut. */
export function joinNeighbours(blocks: Block[]): Block[] {
  const belongTogether = (last: Block, next: Block): boolean => {
    const [above, below] = [lastLine(last), next.lines[0]];
    if (last.kind !== next.kind) return false;
    if (last.kind === "code") return above.monospaced && below.monospaced && above.column !== below.column;
    const isNumber = /^(?:(?:chapter|part|appendix) \w+|\d+)$/i.test(above.text) && above.size > 14;
    return last.kind === "heading" && above.page === below.page && isNumber && below.size > 14;
  };
  return splitWhere(blocks, (_, last, next) => !belongTogether(last, next)).map(([first, ...rest]) => ({
    kind: first.kind,
    lines: [...first.lines, ...rest.flatMap((block) => block.lines)],
  }));
}
