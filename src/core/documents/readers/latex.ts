import { bracedAt, collectMacros, findDefinitions } from "../macros";
import { type Edit, type MappedText, type Pass, type Reading, replacing, runPasses } from "../mapped-text";
import { headingOf, isFrame } from "../structure";
import { HIDDEN_DISPLAY, indentOf, isBlank, jointBetween, linesOf } from "../text";
import { dropInvisiblesOutsideCode, hideAtoms, hideCode, tidySpace, unwrapInlineAtoms } from "./tidy";

export function readLatex(input: MappedText): Reading {
  const tidy: Pass = (text) => tidySpace(hideAtoms(text, "latex"));
  const unwrapFormulas: Pass = (text) => unwrapInlineAtoms(text, "latex");
  const whole = runPasses(input, dropInvisiblesOutsideCode("latex"), dropComments);
  const clean = runPasses(
    whole,
    keepBody,
    dropDefinitions,
    breakAtInputs,
    dropTypesetting,
    unwrapFormulas,
    unwrapProse,
    tidy,
  );
  const written = hideCode(whole.text, "latex");
  const labels = Array.from(written.matchAll(/\\label\{([^{}]+)\}/g), ({ 1: label = "", index }): [string, number] => [
    label,
    clean.fromSource(whole.toSource({ start: index, end: index })).start,
  ]);
  return { clean, title: titleIn(written), macros: collectMacros(written), labels: new Map(labels) };
}

function titleIn(text: string): string | undefined {
  const command = /\\title(?:\[[^\]]*\])?\s*(?=\{)/.exec(text);
  const title = command && bracedAt(text, command.index + command[0].length)?.content;
  return title
    ?.replace(/\\(?:thanks|footnote)\{[^]*/, "")
    .replace(/\\\\(?:\[[^\]]*\])?|\\(?:bf|sc|bfseries|[lL]arge|LARGE|[hH]uge)\b|~/g, " ");
}

const dropDefinitions: Pass = (text) =>
  findDefinitions(hideCode(text, "latex")).map(({ start, end }) => ({
    start,
    end: text[end] === "\n" && (start === 0 || text[start - 1] === "\n") ? end + 1 : end,
    text: "",
  }));

/** One scan from the left, since a comment can hold `\begin{verbatim}` and verbatim text can hold `%`. */
const COMMENT_SCANNER = new RegExp(
  [
    String.raw`(?<comment>^[ \t]*%.*\n?|%.*(?:\n[ \t]*(?=[^\s%]))?|\\begin\{comment\}[^]*?(?:\\end\{comment\}|(?![^])))`,
    String.raw`\\begin\{(?<name>verbatim|lstlisting|minted)\}[^]*?(?:\\end\{\k<name>\}|(?![^]))`,
    String.raw`\\verb\*?(?<bar>[^a-zA-Z\s]).*?\k<bar>`,
    String.raw`\\(?:url|href)\{[^}\n]*\}`,
    String.raw`\\.`,
  ].join("|"),
  "gm",
);

function dropComments(text: string): Edit[] {
  return replacing(text, COMMENT_SCANNER, ({ 0: match, index, groups }) => {
    if (groups?.comment === undefined) return match;
    // TeX lets a comment swallow its line end. That matters only inside a word; elsewhere the layout is worth keeping.
    const wholeLine = index === 0 || text[index - 1] === "\n";
    const insideWord = /\p{L}/u.test(text.charAt(index - 1)) && /\p{L}/u.test(text.charAt(index + match.length));
    return wholeLine || insideWord || !/\n[ \t]*$/.test(match) ? "" : "\n";
  });
}

/** The text at its own length, with spaces for its comments. */
export const blankComments = (text: string): string =>
  text.replace(COMMENT_SCANNER, (match, comment?: string) => (comment ? " ".repeat(match.length) : match));

function keepBody(text: string): Edit[] {
  const hidden = hideCode(text, "latex");
  const begin = /\\begin\{document\}/.exec(hidden);
  const end = hidden.indexOf("\\end{document}");
  return [
    ...(begin ? [{ start: 0, end: begin.index + begin[0].length, text: "" }] : []),
    ...(end >= 0 ? [{ start: end, end: text.length, text: "" }] : []),
  ];
}

const ARGUMENT = String.raw`\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}`;
const WITH_ARGUMENT =
  "[a-z]*label|index|[vh]space|includegraphics|bibliography(?:style)?|input|include|subfile|usepackage";
const BARE = `noindent|maketitle|tableofcontents|phantomsection|centering|(?:front|main|back)matter|appendix|newpage|clearpage|(?:small|med|big)skip`;
const TYPESETTING = String.raw`\\(?:${WITH_ARGUMENT})\*?(?:\[[^\]\n]*\])?${ARGUMENT}|\\(?:sub)?import\*?${ARGUMENT}${ARGUMENT}|\\input +[^\s{}\\]+|\\(?:${BARE})\b(?:\{\})?`;
const TYPESETTING_SCANNER = new RegExp(String.raw`^[ \t]*(?:(?:${TYPESETTING})[ \t]*)+\n?|${TYPESETTING}`, "gm");

/** A line that held nothing else goes too: a blank line in its place would end the paragraph or break the formula. */
const dropTypesetting: Pass = (text) => replacing(hideCode(text, "latex"), TYPESETTING_SCANNER, "");

/** Another file's text stands between these two sentences, so they are not one paragraph. */
const breakAtInputs: Pass = (text) =>
  replacing(
    hideAtoms(text, "latex"),
    /(?<=[.!?]\s{0,9})\n(?=[ \t]*\\(?:input|include|subfile|(?:sub)?import)\b)/g,
    "\n\n",
  );

const ROWS = /\\(begin|end)\{(?:tabular[x*]?|longtable|tikzpicture|algorithmic|tabbing|alltt|verse)\}/g;

function unwrapProse(text: string): Edit[] {
  const lines = linesOf(hideAtoms(text, "latex"));
  const standsAlone = (line: string): boolean => isFrame(line, "latex") || headingOf(line, "latex") !== undefined;
  const edits: Edit[] = [];
  let depthInRows = 0;
  lines.forEach((line, index) => {
    for (const edge of line.text.matchAll(ROWS))
      depthInRows = Math.max(0, depthInRows + (edge[1] === "begin" ? 1 : -1));
    const next = lines[index + 1];
    if (!next || isBlank(next.text) || depthInRows > 0) return;
    const [before, after] = [line.text.trim(), next.text.trim()];
    const breaks =
      !before ||
      standsAlone(before) ||
      standsAlone(after) ||
      before.endsWith("\\\\") ||
      before.endsWith(HIDDEN_DISPLAY) ||
      after.startsWith(HIDDEN_DISPLAY) ||
      /^\\(?:item|bibitem|begin|end|paragraph)\b/.test(after);
    const end = next.start + indentOf(next.text);
    if (breaks) edits.push({ start: next.start, end, text: "" });
    else edits.push({ start: line.start + line.text.trimEnd().length, end, text: jointBetween(before, after) });
  });
  return edits;
}
