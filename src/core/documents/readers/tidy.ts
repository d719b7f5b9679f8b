import { findAtoms, type Syntax } from "../../task/markup";
import { type Edit, type Pass, replacing } from "../mapped-text";
import { COLOUR_CODE, hide, HIDDEN, HIDDEN_DISPLAY } from "../text";

export const normaliseLineEnds: Pass = (text) => [
  ...replacing(text, /^\ufeff/g, ""),
  ...replacing(text, /\r\n?/g, "\n"),
];

/** Differences that cannot be seen, and so cannot be quoted back by a model or typed by a user. */
export const dropInvisibles: Pass = (text) => [
  ...replacing(text, COLOUR_CODE, ""),
  ...replacing(text, /\u00ad\n[ \t]*|[\u00ad\u200b\ufeff]|[^\P{Cc}\s]/gu, ""),
  ...replacing(text, /[\u00a0\u202f\u2009]/g, " "),
  ...replacing(text, /\p{L}[\u0300-\u036f\u3099\u309a]+/gu, ([letter]) => letter.normalize("NFC")),
];

export const dropInvisiblesOutsideCode =
  (syntax: Syntax): Pass =>
  (text) =>
    dropInvisibles(hideCode(text, syntax));

export function hideAtoms(text: string, syntax: Syntax): string {
  return hide(text, findAtoms(text, syntax), (atom) => (atom.display ? HIDDEN_DISPLAY : HIDDEN));
}

export function hideCode(text: string, syntax: Syntax): string {
  const code = findAtoms(text, syntax).filter((atom) => atom.kind === "code");
  return hide(text, code, (atom) => (atom.display ? HIDDEN_DISPLAY : HIDDEN));
}

/** Leaves single spaces in a line and one blank line between blocks. Indentation stays. */
export function tidySpace(hidden: string): Edit[] {
  return replacing(hidden, /\s{2,}|\t|^\s|\s$/g, ({ 0: space, index }) => {
    if (index === 0 || index + space.length === hidden.length) return "";
    const lines = space.split("\n");
    if (lines.length === 1) return " ";
    return (lines.length > 2 ? "\n\n" : "\n") + (lines.at(-1) ?? "");
  }).flatMap((edit) => keepIndentation(hidden, edit));
}

/** Edits only the line ends, so that the indentation after them keeps its exact place in the map. */
function keepIndentation(hidden: string, edit: Edit): Edit[] {
  const indent = edit.text.startsWith("\n") ? edit.text.length - edit.text.lastIndexOf("\n") - 1 : 0;
  const text = edit.text.slice(0, edit.text.length - indent);
  return text === hidden.slice(edit.start, edit.end - indent)
    ? []
    : [{ start: edit.start, end: edit.end - indent, text }];
}

/** A line break inside an inline formula is a hard wrap like any other, and would give the right option away. */
export function unwrapInlineAtoms(text: string, syntax: Syntax): Edit[] {
  return findAtoms(text, syntax)
    .filter((atom) => !atom.display)
    .flatMap(({ start, end }) =>
      replacing(text.slice(start, end), /(?<![ \t])[ \t]*\n[ \t]*/g, " ").map((edit) => ({
        ...edit,
        start: edit.start + start,
        end: edit.end + start,
      })),
    );
}
