import { isOtherLanguage } from "../task/language";
import { findAtoms, hostAtom, type Syntax, syntaxAt } from "../task/markup";
import { cut, type Range } from "../task/range";
import { MASK } from "../task/row";
import { CONTROL_CHARACTER, spacingKey, weight } from "../task/text";
import type { Brief } from "./brief";

const CLOSING_MARKS = new Set(".,;:。，；：");
const CAPITALISED = /^(?:\p{Lu}\p{Ll}+\b|A \p{Ll}{3})/u;
/** A model that letters its distractors leaves the key as the only option without a letter. */
const LABEL = /^\s*\(?(?:[A-La-l]|\d{1,2})[.):]\s+/;
/** Shorter repeats of the neighbouring text may be meant. */
const MIN_ECHO = 12;

/** Gathers a model's stand-ins for one stretch of the passage, shaped so that form does not tell them from it. */
export class WrongPhrases {
  readonly kept: string[] = [];
  private readonly faults = new Set<string>();
  private readonly truth: string;
  private readonly syntax: Syntax;
  private readonly isPivot: boolean;
  private readonly isProse: boolean;
  private readonly seen: Set<string>;

  constructor(
    private readonly brief: Pick<Brief, "passage" | "syntax">,
    private readonly range: Range,
    { known = [], isPivot = true }: { known?: readonly string[]; isPivot?: boolean } = {},
  ) {
    this.isPivot = isPivot;
    this.truth = cut(brief.passage, range);
    this.syntax = syntaxAt(brief.passage, brief.syntax, range);
    this.isProse = this.syntax !== "code" && !hostAtom(brief.passage, brief.syntax, range);
    this.seen = new Set([this.truth, ...known].map((text) => this.keyOf(text)));
  }

  add(candidates: readonly string[]): this {
    // One capital may be a name. Capitals on most of them are the model's habit.
    const isHabit = 2 * candidates.filter((candidate) => CAPITALISED.test(candidate)).length > candidates.length;
    const isListed =
      !LABEL.test(this.truth) && candidates.length > 1 && candidates.every((candidate) => LABEL.test(candidate));
    for (const candidate of candidates) {
      const phrase = this.conform(isListed ? candidate.replace(LABEL, "") : candidate, isHabit);
      const key = this.keyOf(phrase);
      const fault = this.faultOf(phrase, key);
      if (fault) this.faults.add(fault);
      else {
        this.kept.push(phrase);
        this.seen.add(key);
      }
    }
    return this;
  }

  /** Why some were dropped, as the end of a sentence. */
  get dropped(): string {
    return this.faults.size > 0 ? `; others ${[...this.faults].join(", or ")}` : "";
  }

  private keyOf(text: string): string {
    return spacingKey(this.isProse ? unclosed(text) : text, this.syntax);
  }

  private faultOf(phrase: string, key: string): string | undefined {
    const { truth } = this;
    if (!unclosed(phrase).trim()) return "were empty";
    if (this.seen.has(key)) return "repeated the true text or each other";
    if (phrase.includes(MASK)) return `held ${MASK}`;
    if (CONTROL_CHARACTER.test(phrase)) return "held stray characters";
    if (isOtherLanguage(phrase, truth, this.brief.passage)) return "were not in the passage's language";
    // Whole options of an odd length are the expert's to weigh, with a warning. A phrase would spoil three.
    if (this.isPivot && weight(phrase) > 2.5 * weight(truth) + 40) return "were far longer than the true text";
    if (this.isPivot && weight(phrase) < weight(truth) / 4 - 15) return "were far shorter than the true text";
    if (this.syntax !== "code" && dollars(phrase) % 2 !== dollars(truth) % 2) {
      if (findAtoms(this.brief.passage, this.syntax).length > 0) return "left a formula unclosed";
    }
    return undefined;
  }

  private conform(candidate: string, isHabit: boolean): string {
    const { truth } = this;
    let phrase = candidate.replace(/\r\n/g, "\n").trim();
    if (this.syntax !== "code" && !truth.includes("\n")) phrase = phrase.replace(/\s*\n\s*/g, " ");
    phrase = this.withoutEcho(phrase);
    if (this.isProse) {
      phrase = unclosed(this.matchCase(phrase, isHabit));
      if (!/[?!]$/.test(phrase)) phrase += truth.slice(unclosed(truth).length);
      phrase = this.matchQuotes(phrase);
    }
    return truth.slice(0, truth.length - truth.trimStart().length) + phrase + truth.slice(truth.trimEnd().length);
  }

  /** Models often rewrite the sentence around the phrase, which would then stand twice. */
  private withoutEcho(phrase: string): string {
    const before = this.brief.passage.slice(0, this.range.start);
    const after = this.brief.passage.slice(this.range.end);
    const echoesBefore = before.includes(phrase.slice(0, MIN_ECHO));
    let rest = phrase;
    for (let size = rest.length - 1; echoesBefore && size >= MIN_ECHO; size--) {
      if (!before.endsWith(rest.slice(0, size)) || this.truth.startsWith(rest.slice(0, size))) continue;
      rest = rest.slice(size);
      break;
    }
    const echoesAfter = after.includes(rest.slice(-MIN_ECHO));
    for (let size = rest.length - 1; echoesAfter && size >= MIN_ECHO; size--) {
      if (!after.startsWith(rest.slice(-size)) || this.truth.endsWith(rest.slice(-size))) continue;
      return rest.slice(0, -size).trim();
    }
    return rest.trim();
  }

  private matchCase(phrase: string, isHabit: boolean): string {
    const { passage } = this.brief;
    const word = /^\p{L}+(?=[\s,]|$)/u.exec(phrase)?.[0] ?? "";
    if (/^\p{Lu}/u.test(this.truth) && /^\p{Ll}{2,}$|^a$/u.test(word)) {
      const opensSentence = /(?:^|[.!?]\s+|\n)$/.test(passage.slice(0, this.range.start));
      return opensSentence ? phrase.charAt(0).toUpperCase() + phrase.slice(1) : phrase;
    }
    if (!/^\p{Ll}/u.test(this.truth) || !CAPITALISED.test(phrase)) return phrase;
    const isName = new RegExp(`\\p{Ll} ${word}\\b`, "u").test(passage);
    const isStray = !isName && (isHabit || passage.includes(` ${word.toLowerCase()} `));
    return isStray ? phrase.charAt(0).toLowerCase() + phrase.slice(1) : phrase;
  }

  /** Typeset sources have curly apostrophes, and models type straight ones. */
  private matchQuotes(phrase: string): string {
    const { passage } = this.brief;
    if (!phrase.includes("'") || !/\p{L}’\p{L}/u.test(passage) || /\p{L}'\p{L}/u.test(passage)) return phrase;
    return phrase.replace(/(?<=\p{L}{2})'(?=\p{L})/gu, "’");
  }
}

const dollars = (text: string): number => text.match(/(?<!\\)\$/g)?.length ?? 0;

function unclosed(text: string): string {
  let end = text.length;
  while (CLOSING_MARKS.has(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}
