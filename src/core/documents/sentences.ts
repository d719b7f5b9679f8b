import { type Atom, findAtoms, type Syntax } from "../task/markup";
import { cut, type Range, shift, trim } from "../task/range";
import { isAbbreviation } from "./abbreviations";
import { headingOf, isFrame, LIST_MARKER } from "./structure";
import { endsSentence, hide, HIDDEN, HIDDEN_DISPLAY, indentOf, isBlank, type Line, linesOf } from "./text";

/** What a model points at by number: sentences in prose, and lines in code. Headings and labels are in no unit. */
export function splitUnits(text: string, syntax: Syntax): Range[] {
  if (syntax === "code") return codeLines(linesOf(text));
  const atoms = findAtoms(text, syntax);
  const listings = atoms.filter((atom) => atom.display && atom.kind === "code");
  const hidden = hideFormulas(text, atoms);
  const units: Range[][] = [];
  let start = 0;
  for (const listing of listings) {
    units.push(proseUnits(text, linesOf(hidden.slice(start, listing.start), start), syntax));
    units.push(codeLines(linesOfListing(text, listing)));
    start = listing.end;
  }
  units.push(proseUnits(text, linesOf(hidden.slice(start), start), syntax));
  return units.flat();
}

/** Some authors put a sentence's full stop inside its last formula. That stop stays visible. */
function hideFormulas(text: string, atoms: Atom[]): string {
  const blots = atoms.flatMap((atom) => {
    const { start, end } = atom;
    if (atom.display) return [{ start, end, blot: HIDDEN_DISPLAY }];
    if (atom.kind === "code" || !/(?<!\.|\\right)\.\$$/.test(cut(text, atom))) return [{ start, end, blot: HIDDEN }];
    return [
      { start, end: end - 1, blot: HIDDEN },
      { start: end - 1, end, blot: "." },
    ];
  });
  return hide(text, blots, ({ blot }) => blot);
}

/** The lines of a code block between its fences. The closing fence may be missing. */
export function linesOfListing(text: string, listing: Atom): Line[] {
  const lines = linesOf(cut(text, listing), listing.start).slice(1);
  return /^\s*(?:[`~]{3,}|\\end\{\w+\})\s*$/.test(lines.at(-1)?.text ?? "") ? lines.slice(0, -1) : lines;
}

function codeLines(lines: Line[]): Range[] {
  return lines
    .filter((line) => !isBlank(line.text))
    .map(({ start, text }) => ({ start, end: start + text.trimEnd().length }));
}

const LEAD_IN = /^\s*(?:> ?|: |\\begin\{[^}]*\}(?:\[[^\]]*\])?|(\*\*|\*)\p{L}+(?: [\d.]+)?(?:[.:]\1|\1[.:])(?= ))*/u;

/** The lines come with their formulas hidden. */
function proseUnits(text: string, lines: Line[], syntax: Syntax): Range[] {
  const units: Range[] = [];
  let leading: Range | undefined;
  let afterFormula = false;
  lines.forEach((line, index) => {
    if (isBlank(line.text)) return;
    const alone = isBlank(lines[index - 1]?.text ?? "") && isBlank(lines[index + 1]?.text ?? "");
    const mayHead = syntax !== "plain" || (alone && lines.length > 1);
    const written = cut(text, line).trim();
    if (isFrame(written, syntax) || (mayHead && headingOf(written, syntax) !== undefined)) {
      leading = undefined;
      afterFormula = false;
      return;
    }
    let from = LEAD_IN.exec(line.text)?.[0].length ?? 0;
    from += LIST_MARKER.exec(line.text.slice(from))?.[0].length ?? 0;
    const body = line.text.slice(from).replace(/\\end\{[^}]*\}\s*$/, "");
    const sentences = body.startsWith("|") ? [trim(body, { start: 0, end: body.length })] : sentencesOf(body);
    for (const sentence of sentences) {
      const unit = shift(sentence, line.start + from);
      const last = units.at(-1);
      const first = sentence === sentences[0];
      if (first && leading && body[sentence.start] === HIDDEN_DISPLAY) leading.end = unit.end;
      else if (first && last && afterFormula && from <= indentOf(line.text) && resumes(cut(text, last), body)) {
        last.end = unit.end;
        leading = last;
      } else units.push((leading = unit));
      const tail = text.slice(Math.max(unit.start, unit.end - 40), unit.end);
      if (endsSentence(tail.replace(/(?:\\tag\{[^}]*\})?(?:\$\$|\\\]|\\end\{[^}]*\})$/, ""))) leading = undefined;
    }
    afterFormula = body.trimEnd().endsWith(HIDDEN_DISPLAY);
  });
  return units;
}

/** Whether the line after a display formula carries on the formula's sentence, as "where …" does. */
const resumes = (sentence: string, line: string): boolean =>
  /^\s*(?:\(?\p{Ll}|[,;，]|其中|式中)/u.test(line) ||
  /[,，](?:\s|\$\$|\\\]|\\end\{[^}]*\})*$/.test(sentence.slice(-60));

const CLOSERS = String.raw`["'”’»)\]}」』）*_]`;
const STOP = new RegExp(
  String.raw`[。！？]+(?:[”’」』）)]|\*+(?=\s|$))*|(?<![.!?؟।۔])[.!?؟।۔]+${CLOSERS}*(?:\[\d+\]|[⁰¹²³⁴-⁹]+)?(?=\s)`,
  "g",
);

function sentencesOf(line: string): Range[] {
  const sentences: Range[] = [];
  let start = 0;
  for (const stop of line.matchAll(STOP)) {
    const end = stop.index + stop[0].length;
    const before = line.slice(Math.max(start, stop.index - 40), stop.index);
    if (!isBoundary(before, stop[0], line.slice(end, end + 40))) continue;
    sentences.push(trim(line, { start, end }));
    start = end;
  }
  sentences.push(trim(line, { start, end: line.length }));
  return sentences.filter((sentence) => sentence.end > sentence.start);
}

function isBoundary(before: string, stop: string, after: string): boolean {
  // A quoted Japanese sentence runs on into the particle that follows it.
  if (/^[。！？]/.test(stop)) return !(/[」』）)]$/.test(stop) && /^[\p{sc=Hiragana}、，。]/u.test(after));
  const next = after.trimStart();
  if (/^[\p{Ll},;:.]/u.test(next) || isBlank(before.replace(/\./g, ""))) return false;
  return !stop.startsWith(".") || (/^\.["”’)]/.test(stop) && !next.startsWith("(")) || !isAbbreviation(before, next);
}
