import { endsSentence } from "../../text";
import type { HouseStyle } from "./house-style";
import { type Fragment, type Line, mainSize, sameSize, splitWhere, widthOf } from "./layout";
import { lineOf } from "./lines";
import { render } from "./scripts";

const TYPED_RULE = /^[—_–-]{4,}$/;
const ISOTOPE = /^[⁰¹²³⁴-⁹]+\p{Lu}\p{Ll}?(?:[-{]| NMR| and\b)/u;
const MARK = /^(?:\d{1,3}|[*∗†‡§¶]{1,3}|[a-z])$/;

/** Drops the footnotes of each page in turn, with their marks in the text. A note can run on from page to page. */
export class FootnoteRemover {
  private runsOn = false;

  constructor(private readonly style: HouseStyle) {}

  clean(columns: Line[][]): Line[] {
    const raised = new Set(columns.flat().flatMap(raisedWithin));
    const notes: Line[] = [];
    const kept = columns.flatMap((lines) => {
      const start = this.startOfNotes(lines, raised, columns);
      notes.push(...lines.slice(start));
      return lines.slice(0, start);
    });
    this.runsOn = !endsSentence(notes.at(-1)?.text ?? ".");
    const marks = notes.flatMap((line) => markOf(line, raised) ?? []);
    return removeMarks(kept, new Set(marks));
  }

  private startOfNotes(lines: Line[], raised: Set<string>, columns: Line[][]): number {
    const groups = splitWhere(lines, (_, last, next) => !sameSize(last, next) || next.y - last.y > 1.9 * next.size);
    const isLowest = (line: Line): boolean =>
      !columns.some((other) => other !== lines && other.some((below) => isUnder(below, line)));
    let start = 0;
    for (const group of groups) {
      // Notes wider than their column are a region of their own.
      const above = start > 0 ? lines.slice(0, start) : columns.flat().filter((line) => line.y < group[0].y);
      const rest = lines.slice(start);
      const largest = Math.max(...rest.map((line) => line.size));
      const textSize = Math.max(mainSize(above), above.at(-1)?.size === this.style.size ? this.style.size : 0);
      const small = largest < 0.94 * (textSize || this.style.size);
      const mayBeNotes = largest < 1.06 * group[0].size || small;
      if (above.length > 0 && mayBeNotes && this.opensNotes(group, small, raised) && isLowest(group[0])) return start;
      start += group.length;
    }
    return start;
  }

  private opensNotes(group: [Line, ...Line[]], small: boolean, raised: Set<string>): boolean {
    const [first] = group;
    const { page } = first;
    const referredTo = raised.has(markOf(first, raised) ?? "");
    if (TYPED_RULE.test(first.text))
      return first.left < first.column.left + 2 * first.size && (small || group.length > 1);
    if (!small) return referredTo && (hasRuleAbove(first) || first.cells[0]?.pieces[0]?.shift === "raised");
    const opensNote = (line: Line, index: number): boolean =>
      markOf(line, raised) !== undefined && line.text.length > 6 && endsSentence(group[index - 1]?.text ?? ".");
    if (group.some(opensNote)) return true;
    if (first.y < page.height / 2 || first.monospaced || /^(?:Fig|Table)/i.test(first.text)) return false;
    // Unmarked, as the address of a paper's author is, or the end of a note from the page before.
    const tiny = first.size < 0.72 * this.style.size && first.y > 0.8 * page.height && widthOf(first) > 10 * first.size;
    return tiny || hasRuleAbove(first) || (this.runsOn && /^\p{Ll}/u.test(first.text));
  }
}

const isUnder = (below: Line, line: Line): boolean =>
  below.y > line.y && below.size > 1.06 * line.size && below.left < line.right && below.right > line.left;

/** The short rule that parts notes from the text. */
function hasRuleAbove(line: Line): boolean {
  return line.page.rules.some(
    (rule) =>
      line.y > rule.y &&
      line.y - rule.y < 2.2 * line.size &&
      Math.abs(rule.left - line.column.left) < 3 &&
      widthOf(rule) > 30 &&
      widthOf(rule) < 0.6 * widthOf(line.column),
  );
}

function raisedWithin(line: Line): string[] {
  const pieces = line.cells.flatMap((cell) => cell.pieces).slice(1);
  return pieces.flatMap((piece) => (piece.shift === "raised" ? piece.text.trim().split(/, ?/) : []));
}

/** The mark with which a note begins: raised, or on the baseline and matching a raised one in the text. */
function markOf(line: Line, raised: Set<string>): string | undefined {
  const first = line.cells[0]?.pieces[0];
  if (ISOTOPE.test(line.text)) return undefined;
  if (first?.shift === "raised") return MARK.test(first.text.trim()) ? first.text.trim() : undefined;
  const mark = /^(?:\d{1,3}(?=\.? [\p{Lu}“"])|[*∗†‡]{1,3}(?= ?\p{L}))/u.exec(line.text)?.[0];
  return mark !== undefined && (raised.has(mark) || !/\d/.test(mark)) ? mark : undefined;
}

/** A page with note 2 may also hold x². The mark is the one after punctuation, or failing that after a word. */
function removeMarks(lines: Line[], marks: Set<string>): Line[] {
  const candidates = lines.flatMap((line) =>
    line.cells.flatMap((cell) =>
      cell.pieces.flatMap((piece, index) => {
        if (
          piece.shift !== "raised" ||
          !piece.text
            .trim()
            .split(/, ?/)
            .every((mark) => marks.has(mark))
        )
          return [];
        const before = render(cell.pieces.slice(0, index));
        const likeness = /[.,;:!?”’"†‡]$|\p{L}{2}\)$/u.test(before) ? 2 : Number(/\p{L}{3}$/u.test(before));
        return [{ piece, likeness }];
      }),
    ),
  );
  const found = new Set(
    candidates.flatMap(({ piece, likeness }) => {
      const rivals = candidates.filter((other) => other.piece !== piece && other.piece.text === piece.text);
      return rivals.every((rival) => rival.likeness < likeness || (likeness > 0 && rival.likeness === likeness))
        ? [piece]
        : [];
    }),
  );
  const without = (cell: Fragment): Fragment => {
    const pieces = cell.pieces.filter((piece) => !found.has(piece));
    return { ...cell, pieces, text: render(pieces) };
  };
  return lines.map((line) =>
    line.cells.some((cell) => cell.pieces.some((piece) => found.has(piece)))
      ? lineOf(line.cells.map(without), line.page, line.column)
      : line,
  );
}
