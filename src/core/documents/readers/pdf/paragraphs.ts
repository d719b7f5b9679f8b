import { endsSentence, jointBetween } from "../../text";
import { type Block, extentOf, isCentred, lastLine, type Line, sameSize, splitWhere, widthOf } from "./layout";

const ENUMERATOR = /^[“"]?(?:\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})\)|\d{1,3}\.|\[\w{1,12}\]) /;
const CONTENTS_LINE = /(?:\. ?){4} ?\w{1,4}$/;
/** How many figures, tables and notes may stand between the halves of a paragraph. */
const LONGEST_INTERRUPTION = 40;

const isClosed = (line: Line): boolean => endsSentence(line.text) || /[:：∎□■]$/.test(line.text);
const startsLowerCase = (line: Line): boolean => /^\p{Ll}/u.test(line.text) && !ENUMERATOR.test(line.text);

/** Whether the last line ended only because the next word would not fit. */
function isFull(paragraph: Line[], last: Line, next: Line): boolean {
  const word = jointBetween(last.text, next.text) === "" ? 2 : (next.text.split(" ")[0]?.length ?? 0) + 1;
  const needed = (1.2 * word * widthOf(next)) / Math.max(1, next.text.length);
  const own = paragraph.slice(-4).filter((line) => line.column === last.column);
  // A quotation is set in from both sides, so its own lines show its margin best.
  const inset = Math.min(last.left - last.column.left, 4 * last.size);
  const { right } = extentOf(next.column === last.column ? [...own, next] : own);
  const margin = Math.min(
    last.column.right,
    Math.max(right, last.column.right - inset - (own.length > 1 ? last.size : 0)),
  );
  return last.right + needed + 0.5 * last.size > margin;
}

/** Cuts evenly spaced lines into paragraphs, by indentation, short lines and the markers of lists. */
export function splitParagraphs(lines: Line[]): Block[] {
  return splitWhere(lines, opensParagraph).map((paragraph) => ({ kind: "prose", lines: paragraph }));
}

function opensParagraph(paragraph: Line[], last: Line, next: Line): boolean {
  if (next.text.startsWith("- ") || CONTENTS_LINE.test(last.text)) return true;
  const [closed, full] = [isClosed(last), isFull(paragraph, last, next)];
  const shift = (next.left - last.left) / next.size;
  if (ENUMERATOR.test(next.text)) {
    // A wrapped sentence can bring "(2)" to the head of a line, but does not move it out of line with the rest.
    const inList = paragraph.length === 1 && ENUMERATOR.test(last.text) && shift < 0.5;
    if (!full || inList || (paragraph.length > 1 && Math.abs(shift) > 0.5) || /[:;]$/.test(last.text)) return true;
  }
  if (!closed && isCentred(next) && (isCentred(last) || (paragraph.length === 1 && full))) return false;
  if (!closed && startsLowerCase(next) && widthOf(last) > 0.4 * widthOf(last.column) && shift < 4) return false;
  // Entries with a hanging indent, such as references, are often set ragged.
  const hangs = next.left > (paragraph[0] ?? last).left + 0.5 * next.size && shift > -0.5 && shift < 3;
  const isItem = /^(?:- |\d)/.test(paragraph[0]?.text ?? "") || ENUMERATOR.test(paragraph[0]?.text ?? "");
  if (hangs && isItem && widthOf(last) > 0.75 * widthOf(last.column) && (paragraph.length === 1 || shift < 0.5))
    return false;
  if (!full) return true;
  if (paragraph.length === 1) {
    const flush = last.right > last.column.right - 0.5 * last.size;
    return closed && (last.text.startsWith("- ") || (shift > 0.5 && !flush));
  }
  return shift > 0.5 ? closed || shift > 4 : shift < -0.5 && (closed || !startsLowerCase(next));
}

/** Rejoins paragraphs across columns, pages and figures. What stood between the halves comes after them. */
export function mendParagraphs(blocks: Block[]): Block[] {
  const indents = usesIndents(blocks);
  const absorbed = new Set<Block>();
  const mended: Block[] = [];
  blocks.forEach((block, index) => {
    if (absorbed.has(block)) return;
    mended.push(block);
    if (block.kind !== "prose") return;
    for (let from = index + 1; ;) {
      const ahead = blocks.slice(from, from + LONGEST_INTERRUPTION);
      const distance = ahead.findIndex((other) => !interrupts(block, other));
      const rest = ahead[distance];
      if (rest?.kind !== "prose" || absorbed.has(rest) || !carriesOn(block, rest, distance > 0, indents)) return;
      block.lines.push(...rest.lines);
      absorbed.add(rest);
      from += distance + 1;
    }
  });
  return mended;
}

function interrupts(paragraph: Block, other: Block): boolean {
  const [last, first] = [lastLine(paragraph), other.lines[0]];
  if (other.kind === "heading") return false;
  if (other.kind === "code") return first.column !== last.column && !isClosed(last);
  if (other.kind !== "prose" || first.size < 0.94 * last.size) return true;
  // A sentence that breaks off at the foot of a column is not carried on by a scrap of a figure.
  const isScrap = other.lines.length === 1 && first.text.length < 30 && !isClosed(first) && !startsLowerCase(first);
  return first.column !== last.column && !isClosed(last) && isScrap;
}

function carriesOn(paragraph: Block, rest: Block, interrupted: boolean, indents: boolean): boolean {
  const [last, [next, second]] = [lastLine(paragraph), rest.lines];
  if (!sameSize(last, next) || last.page.part !== next.page.part || next.text.startsWith("- ")) return false;
  if (CONTENTS_LINE.test(last.text) || !isFull(paragraph.lines, last, next)) return false;
  const displayed = next.left - next.column.left > 5 * next.size && !second;
  if (displayed || widthOf(last) < 0.5 * widthOf(last.column)) return false;
  if (startsLowerCase(next)) return !/:$/.test(last.text) || last.column !== next.column;
  const flush = last.right > last.column.right - 0.5 * last.size;
  if (last.column === next.column && !interrupted) {
    // A tall formula pushes two lines of a paragraph apart, and so does a picture with no caption.
    return (
      !isClosed(last) &&
      last.right > last.column.right - 1.5 * last.size &&
      Math.abs(next.left - last.left) < 1 &&
      !ENUMERATOR.test(next.text)
    );
  }
  const indent = (next.left - (second?.left ?? next.column.left)) / next.size;
  if (ENUMERATOR.test(next.text) && (isClosed(last) || Math.abs(indent) > 0.5)) return false;
  if (!isClosed(last)) return indent > -0.5 && (flush || paragraph.lines.length > 1 || indent < 0.5);
  return indents && Math.abs(indent) < 0.5 && !/[:∎□■]$/.test(last.text);
}

/** Where first lines are indented, a page that begins without an indent carries on the paragraph before. */
function usesIndents(blocks: Block[]): boolean {
  const shifts = blocks.flatMap(({ kind, lines: [first, second] }) =>
    kind === "prose" && second ? [(first.left - second.left) / first.size] : [],
  );
  return shifts.filter((shift) => shift > 0.5).length > 0.4 * shifts.filter((shift) => shift > -0.5).length;
}
