import { findAtoms } from "../../task/markup";
import { type Edit, rangeOf } from "../mapped-text";
import { hide } from "../text";
import { referenceWords } from "./cross-references";

const WITHIN_PARAGRAPH = String.raw`(?:[^\x60\n]|\n(?![ \t]*\n))`;
const INLINE = new RegExp(
  [
    String.raw`\x60\x60(?<literal>${WITHIN_PARAGRAPH}+)\x60\x60`,
    String.raw`(?:(?<![\w:]):(?<role>[\w:+-]{1,40}):)?\x60(?<content>${WITHIN_PARAGRAPH}+)\x60(?<link>__?)?`,
    // Footnote marks, and the escaped space or letter that lets markup touch a word.
    String.raw` ?\[(?:\d+|#[\w-]*|\*)\]_|\\ |(?<=\x60)\\(?=\p{L})`,
  ].join("|"),
  "gu",
);
const REFERENCE = /^(?:std:)?(?:ref|numref|eq|doc|prf:ref|math:numref)$/;
const PROSE_ROLE = /^(?:term|abbr|dfn|emphasis|strong|guilabel|menuselection|title-reference|download)$/;

/** Roles, links and literals, in text whose blocks are already Markdown. */
export function convertInline(text: string): Edit[] {
  const displays = findAtoms(text, "markdown").filter((atom) => atom.display);
  return Array.from(hide(text, displays).matchAll(INLINE)).flatMap((match) => {
    const { literal, role = "", content, link = "" } = match.groups ?? {};
    const { start, end } = rangeOf(match);
    /** Keeps a stretch of the match, between two marks. */
    const keep = (from: number, length: number, open: string, close = open): Edit[] => [
      { start, end: from, text: open },
      { start: from + length, end, text: close },
    ];
    if (literal) return keep(start + 2, literal.length, "`");
    if (!content || /^(?:foot)?cite/.test(role)) {
      return [{ start, end, text: content && !role.startsWith("foot") ? `[${content}]` : "" }];
    }
    const from = end - link.length - 1 - content.length;
    if (role === "math") return keep(from + content.length - content.trimStart().length, content.trim().length, "$");
    if (/^su[bp]/.test(role)) return keep(from, content.length, `<${role.slice(0, 3)}>`, `</${role.slice(0, 3)}>`);
    if (/^(?:pep|rfc)$/.test(role)) return keep(from, content.length, `${role.toUpperCase()} `, "");
    const title = role || link ? /^([^]*?\S)\s+<[^<>]+>$/.exec(content)?.[1] : undefined;
    if (REFERENCE.test(role) && (!title || title.includes("%s"))) {
      return [{ start, end, text: referenceWords(role.endsWith("eq") ? "eq" : content, text, start, content) }];
    }
    if (title || link || PROSE_ROLE.test(role)) return keep(from, (title ?? content).length, "");
    const sign = role && /^[~!]/.test(content) ? 1 : 0;
    return keep(from + sign, content.length - sign, "`");
  });
}
