import { findAtoms } from "../../task/markup";
import { shift } from "../../task/range";
import { type Edit, type Pass, rangeOf, replacing } from "../mapped-text";
import { hide, linesOf } from "../text";
import { hideAtoms, hideCode } from "./tidy";

const LABEL = String.raw`(?:\\.|[^[\]\\\n]|\n(?!\n)|\[[^[\]\n]*\])*`;
const TITLE = String.raw`\s+(?:"(?:[^"\n]|"(?! *\)))*"|'[^'\n]*')`;
const TARGET = String.raw`\( *(?:<[^<>\n]*>|(?:[^\s()]+(?=[\s()])|\([^\s()]*\))*)(?:${TITLE})? *\)`;
const IMAGE = new RegExp(String.raw`!\[${LABEL}\](?:${TARGET}|\[[^[\]\n]*\])`, "g");
const LINK = new RegExp(
  String.raw`(?<!\\)\[(?<label>${LABEL})\](?:(?<target>${TARGET})|\[(?<reference>[^[\]\n]*)\])?`,
  "g",
);
const DEFINITION = /^ {0,3}\[([^^[\]\n][^[\]\n]*)\]:[ \t]*\n?[ \t]*\S+(?:[ \t]+["'(].*["')])?[ \t]*$\n?/gm;

/** StarMath annotations hold backticks, and two of them would make code of the prose between their formulas. */
export const dropForeignAnnotations: Pass = (text) => {
  const listings = findAtoms(text, "markdown").filter((atom) => atom.kind === "code" && atom.display);
  return replacing(hide(text, listings), /<annotation encoding="(?![^"]*tex")[^<]*<\/annotation>/gi, "");
};

/** These go before formulas are looked for, since a dollar sign in one of them would open a false formula. */
export const dropImagesAndComments: Pass = (text) => {
  const hidden = hideCode(text, "markdown");
  return [
    ...replacing(hidden, /<!--[^]*?(?:-->|(?=\n\n)|$)/g, ""),
    // An embedded image can run to megabytes, and needs a pattern that never backtracks.
    ...replacing(hidden, /!\[[^[\]\n]*\]\(data:[^)]*\)/g, ""),
    ...replacing(hidden, IMAGE, ""),
    // Escaped brackets round a citation would otherwise be taken for LaTeX's display formula.
    ...Array.from(hidden.matchAll(/\\\[(?:\d+|[\p{L}\d][\p{L}\d ,.:–-]{2,60})\\\]/gu), rangeOf).flatMap(
      ({ start, end }) => [
        { start, end: start + 1, text: "" },
        { start: end - 2, end: end - 1, text: "" },
      ],
    ),
  ];
};

export function unlink(text: string): Edit[] {
  const hidden = hideAtoms(text, "markdown");
  const definitions = Array.from(hidden.matchAll(DEFINITION));
  const nameAt = (start: number, length: number): string => text.slice(start, start + length).toLowerCase();
  const defined = new Set(
    definitions.map((match) => nameAt(match.index + match[0].indexOf("[") + 1, match[1]?.length ?? 0)),
  );
  const edits: Edit[] = definitions.map((match) => ({ ...rangeOf(match), text: "" }));
  for (const link of hidden.matchAll(LINK)) {
    const { label = "", target, reference } = link.groups ?? {};
    const { start, end } = rangeOf(link);
    const name = reference ? nameAt(end - 1 - reference.length, reference.length) : nameAt(start + 1, label.length);
    // Without a definition, a[i][j] is not a link.
    if (!target && !defined.has(name)) continue;
    // "[1]" followed by "(a)" must not read as a new link, nor two links as one word.
    const next = hidden.slice(end, end + 2);
    const joint = (label.endsWith("]") && next.startsWith("(")) || /^\[[^^]/.test(next) ? " " : "";
    edits.push({ start, end: start + 1, text: "" }, { start: start + 1 + label.length, end, text: joint });
  }
  for (const { start, end } of Array.from(hidden.matchAll(/<(?:https?:\/\/|mailto:|[\w.-]+@)[^\s<>]+>/g), rangeOf)) {
    edits.push({ start, end: start + 1, text: "" }, { start: end - 1, end, text: "" });
  }
  return edits;
}

const ATTRIBUTES = String.raw`\{:[^{}\n]*\}|\{ ?[#.][a-zA-Z][^{}\n]*\}|\{\{#[^{}\n]*\}\}|\{%[^{}\n]*%\}`;
const ANNOTATION = new RegExp(
  [
    String.raw`^[ \t]*(?:${ATTRIBUTES}|:(?:eq)?label:\ue000+|:(?:width|begin_tab|end_tab):\ue000*|:{3,}.*|\[TOC\])[ \t]*$\n?`,
    ATTRIBUTES,
    String.raw`(?<!^)\[\^[^[\]\s]+\]`,
  ].join("|"),
  "gm",
);

/** Attribute lists, site generators' directives and footnote marks. */
export const dropAnnotations: Pass = (text) => replacing(hideAtoms(text, "markdown"), ANNOTATION, "");

/**
 * Converters put a blank line after inline MathML, in the middle of the sentence. A true new paragraph starts at the
 * margin with a capital, a tag, a label or an item.
 */
export const rejoinAfterMathml: Pass = (text) =>
  replacing(
    hideCode(text, "markdown"),
    /(?<=<\/math>)\n+(?:(\*\*)(?= )|(?= ?[^\s<]| <)(?=[ ,.;:)\]?!’/-]|<\/su[bp]>|\*+[\s,.{]|(\p{Ll})))/gu,
    ({ 0: gap, 2: word, index }) =>
      /^(?:[-*] \p{Lu}| !\[)/u.test(text.slice(index + gap.length, index + gap.length + 3)) ? gap : word ? " " : "",
  );

/** The same converters leave empty emphasis, "**", against a formula. It is bold only if its line has a second one. */
export const dropEmptyEmphasis: Pass = (text) =>
  linesOf(hideCode(text, "markdown")).flatMap((line) => {
    const stray =
      line.text.split("**").length === 2 ? /\*\*(?=<math)|(?<=<\/math>(?:\*\{::\})?)\*\*(?= )/.exec(line.text) : null;
    return stray ? [{ ...shift(rangeOf(stray), line.start), text: "" }] : [];
  });

/** A quotation's empty lines and headings become plain ones, so that it can be cut like any other text. */
export const openQuotations: Pass = (text) =>
  replacing(hideAtoms(text, "markdown"), /^ {0,3}>[> ]*(?:$|(?=#{1,6} ))/gm, "");
