import { GooseError } from "../errors";
import { type Atom, findAtoms } from "../task/markup";
import { contains, cut, overlaps, type Range, trim } from "../task/range";
import type { CleanDocument, Passage } from "./document";
import { cutPassages, passageAt } from "./passages";
import { linesOfListing } from "./sentences";
import { isBlank, lineEnd, lineStart, UNSPACED } from "./text";

/** The passage that a selection in the original stands for. An empty selection gives the passage around it. */
export function passageFromSelection(document: CleanDocument, sourceRange: Range): Passage {
  const { text, syntax } = document;
  if (isBlank(text)) throw new GooseError("This document has no text to make a task from. Open one that has some.");
  const selected = document.fromSource(sourceRange);
  if (sourceRange.start === sourceRange.end) return passageAround(document, selected.start);
  if (isBlank(cut(text, selected))) {
    throw new GooseError("The selection holds only white space or markup, such as a comment. Select some text.");
  }
  const range = trim(text, selected);
  if (syntax === "code") return passageAt(document, wholeLines(text, range));

  const atoms = findAtoms(text, syntax);
  const listing = atoms.find((atom) => atom.kind === "code" && atom.display && contains(atom, range));
  if (listing && contains(bodyOf(text, listing), range)) {
    const codeLanguage = languageOf(cut(text, listing));
    return { ...passageAt(document, wholeLines(text, range)), syntax: "code", ...(codeLanguage && { codeLanguage }) };
  }
  const grown = wholeWords(text, range);
  for (const atom of atoms) {
    if (!overlaps(atom, grown)) continue;
    grown.start = Math.min(grown.start, atom.start);
    grown.end = Math.max(grown.end, atom.end);
  }
  return passageAt(document, grown);
}

function passageAround(document: CleanDocument, offset: number): Passage {
  const passages = cutPassages(document);
  return passages.find((passage) => offset <= passage.end) ?? passages.reduce((_, last) => last);
}

function bodyOf(text: string, listing: Atom): Range {
  const lines = linesOfListing(text, listing);
  return { start: lines[0]?.start ?? listing.end, end: lines.at(-1)?.end ?? listing.end };
}

function languageOf(listing: string): string | undefined {
  return /^\s*(?:[`~]+[ {.]*|\\begin\{minted\}\{|\\begin\{lstlisting\}\[language=)([\w+#-]+)/
    .exec(listing)?.[1]
    ?.toLowerCase();
}

function wholeLines(text: string, range: Range): Range {
  return { start: lineStart(text, range.start), end: trim(text, { ...range, end: lineEnd(text, range.end) }).end };
}

const LETTER = String.raw`(?![${UNSPACED}])[\p{L}\p{N}\p{M}]`;
const INSIDE_WORD = new RegExp(
  String.raw`(?<=${LETTER}|\\)${LETTER}|(?<=${LETTER})['’_-]${LETTER}|(?<=${LETTER}['’_-])${LETTER}|(?<=\d)[.,]\d|(?<=\d[.,])\d|[\p{M}\u200d]|(?<=\u200d).`,
  "uy",
);

function wholeWords(text: string, { start, end }: Range): Range {
  const splitsWord = (offset: number): boolean => {
    INSIDE_WORD.lastIndex = offset;
    return /[\udc00-\udfff]/.test(text.charAt(offset)) || INSIDE_WORD.test(text);
  };
  while (start > 0 && splitsWord(start)) start--;
  while (end < text.length && splitsWord(end)) end++;
  return { start, end };
}

/** Where a passage's text now stands, in clean offsets: the occurrence nearest to where it was in the original. */
export function findPassage(document: CleanDocument, text: string, nearSourceOffset = 0): Range | undefined {
  if (!text) return undefined;
  const near = document.fromSource({ start: nearSourceOffset, end: nearSourceOffset }).start;
  const [start] = [document.text.lastIndexOf(text, near), document.text.indexOf(text, near)]
    .filter((found) => found >= 0)
    .sort((a, b) => Math.abs(a - near) - Math.abs(b - near));
  return start === undefined ? undefined : { start, end: start + text.length };
}
