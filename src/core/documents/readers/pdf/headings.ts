import type { HouseStyle } from "./house-style";
import { type Block, isCentred, type Line, widthOf } from "./layout";

const LONGEST = { lines: 4, characters: 200, unemphasised: 80 };
const SECTION_NUMBER = /^(?:\d+|[A-Z](?=\.\d))((?:\.\d+)*)\.? +(?=[\p{L}“"])/u;
/** Courts head the parts of an opinion with a bare I, A, 1 or a, in that order of rank. */
const ENUMERATORS = [/^(?:[IVX]+)\.?$/, /^[A-H]\.?$/, /^\d\.?$/, /^[a-h]\.?$/];
const NAMED_DIVISION = /^(?:Chapter|Part|Section|Article|Appendix|§) ?(?:\d+|[IVX]+|[A-Z])\b/i;
const STATEMENT = /^(?:theorem|lemma|proposition|corollary|claim|definition|proof|remark|solution)\b/i;

const textOf = (lines: Line[]): string => lines.map((line) => line.text).join(" ");
const isCapitals = (text: string): boolean => /\p{Lu}{3}/u.test(text) && !/\p{Ll}/u.test(text);
export const enumeratorRank = (text: string): number => ENUMERATORS.findIndex((pattern) => pattern.test(text));

export const isEnumerator = (line: Line, style: HouseStyle): boolean =>
  enumeratorRank(line.text) >= 0 && isCentred(line) && line.size > 0.94 * style.size;

/** A minor heading may differ from the text only in its font, such as italics, and in having no full stop. */
export function isSubhead(lines: Line[], next: Line | undefined, style: HouseStyle): boolean {
  const differs = (line: Line): boolean => line.name !== "" && line.name !== style.font && !line.monospaced;
  const last = lines.at(-1);
  if (!style.font || !last || !next || !lines.every(differs) || differs(next) || next.monospaced) return false;
  const isTitle =
    /^[\p{Lu}\d].*\p{L}{3}/u.test(textOf(lines)) && /[\p{L}\d)?]$/u.test(last.text) && !/ = /.test(last.text);
  return isTitle && last.right < last.column.right - last.size && /^\p{Lu}/u.test(next.text);
}

/** Whether lines that stand by themselves are a heading. `next` is the line that follows them. */
export function isHeading(lines: [Line, ...Line[]], next: Line | undefined, style: HouseStyle): boolean {
  const [first] = lines;
  const text = textOf(lines);
  if (lines.length === 1 && isEnumerator(first, style)) return true;
  if (lines.length > LONGEST.lines || text.length > LONGEST.characters) return false;
  if (/[,=]$|;|\. ?\. ?\. ?\.|^- | = /.test(text) || (STATEMENT.test(text) && first.size < 1.15 * style.size))
    return false;
  if (first.size > 1.5 * style.size) return /[\p{L}\d]/u.test(text);
  if (!/\p{L}{2}/u.test(text) || first.cells.length > 2) return false;
  // Slip opinions name their own parts, and the rest of their display type is the caption of the case.
  if (first.page.part !== undefined && isCapitals(text)) return false;
  const numbered = SECTION_NUMBER.test(text) || NAMED_DIVISION.test(text) || /^(?:[IVX]+|[A-Z])\. \p{Lu}/u.test(text);
  const sentence = /[.:。]$/.test(text);
  if (first.size > 1.12 * style.size) return !/^\p{Ll}+ /u.test(text) && (!sentence || numbered || first.bold);
  const leadsIntoText = next !== undefined && next.size < 1.12 * first.size && next.cells.length < 3;
  if (first.size < 0.94 * style.size && !(leadsIntoText && widthOf(next) > 0.6 * style.measure && !next.bold))
    return false;
  if (first.bold && !style.bold) return (!sentence || numbered) && lines.length < 4;
  const atMargin = first.left < first.column.left + 0.5 * first.size;
  if (atMargin && lines.length < 4 && isSubhead(lines, next, style)) return true;
  if (lines.length > 1 || sentence || text.length > LONGEST.unemphasised || first.size < 0.94 * style.size)
    return false;
  if (isCapitals(text)) return numbered || isCentred(first) || (leadsIntoText && !isCapitals(next.text));
  return NAMED_DIVISION.test(text) || (/^\w+(?:\.\d+)+\.? \p{Lu}/u.test(text) && !/ \d+$/.test(text));
}

/** Levels from 1: larger type ranks higher, then bold, then shorter numbers, then capitals. */
export function headingLevels(blocks: Block[]): Map<Block, number> {
  const ranks = blocks
    .filter((block) => block.kind === "heading")
    .map((block) => {
      const text = textOf(block.lines);
      const size = Math.max(...block.lines.map((line) => Math.round(line.size) + (line.bold ? 0.5 : 0)));
      const depth = Math.max(enumeratorRank(text), (SECTION_NUMBER.exec(text)?.[1] ?? "").split(".").length - 1);
      const manner =
        depth === 0 && !SECTION_NUMBER.test(text) && !isCapitals(text) && enumeratorRank(text) < 0 ? 0.5 : 0;
      return { block, size, detail: depth + manner, numbered: SECTION_NUMBER.test(text) };
    });
  // Beside numbered headings of its size, one without a number, such as "Exercises", is their equal.
  const numberedDetail = new Map<number, number>();
  for (const { size, detail, numbered } of ranks) {
    if (numbered) numberedDetail.set(size, Math.min(detail, numberedDetail.get(size) ?? Infinity));
  }
  const keyed = ranks.map(({ block, size, detail, numbered }) => ({
    block,
    key: (numbered || detail >= 1 ? detail : (numberedDetail.get(size) ?? detail)) - 100 * size,
  }));
  // A heading is one level below the nearest that outranks it, so that a busy title page uses up no levels.
  let open: number[] = [];
  return new Map(
    keyed.map(({ block, key }) => {
      open = [...open.filter((other) => other < key), key];
      return [block, open.length];
    }),
  );
}
