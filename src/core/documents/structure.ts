import type { Syntax } from "../task/markup";

const LONGEST_HEADING = 300;
const MARKDOWN_HEADING = /^#{1,6}[ \t]+(\S.*)$/;
const LATEX_HEADING = /^\\(?:title|part|[a-z]*chapter|[a-z]*section)\*?(?:\[[^\]]*\])?\{(.*)\}$/;
const SECTION_NUMBER = /^(?:(?:Appendix|Chapter|Section|Part|Article|§) ?\w+[.:]?|(?:\d+|[A-Z]|[IVX]+)\.(?:\d+\.?)*) +/;
const MINOR_WORD = /^(?:about|after|against|between|from|into|over|under|versus|with|without)$/;

/** The title, if this line is a heading. In plain text, a line is one only if it also stands alone. */
export function headingOf(line: string, syntax: Syntax): string | undefined {
  if (line.length > LONGEST_HEADING) return undefined;
  if (syntax === "markdown") return MARKDOWN_HEADING.exec(line)?.[1];
  if (syntax === "latex") return LATEX_HEADING.exec(line)?.[1];
  return syntax === "plain" && isPlainHeading(line) ? line : undefined;
}

const LATEX_LEVELS = ["title", "part", "chapter", "section", "subsection", "subsubsection"];

/** How deep a heading lies. Only the order of the numbers means anything. */
export function headingLevel(line: string, syntax: Syntax): number {
  if (syntax === "markdown") return line.search(/[^#]/);
  if (syntax === "latex") return LATEX_LEVELS.findLastIndex((level) => /^\\\w+/.exec(line)?.[0].endsWith(level));
  const number = SECTION_NUMBER.exec(line)?.[0];
  // "2.1" lies under "2.", and so does a heading with no number, unless it is in capitals.
  if (number) return number.trim().split(".").filter(Boolean).length;
  return line === line.toUpperCase() ? 1 : 9;
}

function isPlainHeading(line: string): boolean {
  if (line.length > 90 || /[.,;:!?]["')]?$|[=|{}<>]|\.{3}| {3}/.test(line)) return false;
  if (/^(?:Figure|Fig\.|Table) \d/.test(line)) return false;
  if (/^第.{1,6}[章节節][^。]{0,30}$/.test(line)) return true;
  const title = line.replace(SECTION_NUMBER, "");
  if (title !== line && /^\w+\.\d/.test(line)) return /^["\p{Lu}]/u.test(title);
  const isMinor = (word: string): boolean => word.length < 4 || MINOR_WORD.test(word);
  return /^\p{Lu}/u.test(title) && title.split(" ").every((word) => isMinor(word) || !/^\p{Ll}/u.test(word));
}

const BOLD_LABEL = /^(\*\*|__)(?:[^*_.。]|\.(?=\d)){1,100}[.:]?\1[.:]?$/;
const RULE = /^[-=*_|:+~ ]{3,}$/;
const LATEX_FRAME = /^(?:\\(?:begin|end)\{[^}]*\}(?:\[[^\]]*\]|\{[^}]*\})*|\\hline|\\(?:top|mid|bottom)rule)$/;

/** Whether a trimmed line only gives shape to what is around it: a label, a rule, or the edge of an environment. */
export function isFrame(line: string, syntax: Syntax): boolean {
  return syntax === "latex" ? LATEX_FRAME.test(line) : BOLD_LABEL.test(line) || RULE.test(line);
}

export const LIST_MARKER = /^[ \t]*(?:[-*+•◦▪]|o(?= {2})|\d{1,3}[.)]|\\item\b(?:\[[^\]]*\])?)[ \t]+/;
