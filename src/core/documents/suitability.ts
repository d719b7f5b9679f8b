import { cut } from "../task/range";
import { plural } from "../task/text";
import type { Passage } from "./document";
import { MAX_WITH_CONTEXT_TOKENS } from "./passages";
import { splitUnits } from "./sentences";
import { LIST_MARKER } from "./structure";
import { endsSentence, estimateTokens, isBlank, UNSPACED } from "./text";

const MIN_CHARACTERS = 40;
const MAX_CHARACTERS = 12_000;
/** Nobody chose a batch's passages, so they must hold more before a model call is spent on them. */
const MIN_BATCH_CHARACTERS = { prose: 200, code: 120, solution: 80 };
/** One Chinese or Japanese character says about as much as this many letters. */
const UNSPACED_WEIGHT = 3;
const UNSPACED_CHARACTER = new RegExp(`[${UNSPACED}]`, "gu");

const weightOf = (text: string): number =>
  text.length + (UNSPACED_WEIGHT - 1) * (text.match(UNSPACED_CHARACTER)?.length ?? 0);
const characters = (count: number): string => plural(count, "character");

/** Why no task can be made from a passage of this size, as a sentence for the user. */
export function sizeProblem(passage: Pick<Passage, "text" | "syntax">): string | undefined {
  const text = passage.text.trim();
  const size = characters(text.length);
  if (text.length > MAX_CHARACTERS) {
    return `The passage is too long: ${size}, and the limit is ${characters(MAX_CHARACTERS)}. Select one argument, proof or function.`;
  }
  const weight = weightOf(text);
  if (weight >= MIN_CHARACTERS) return undefined;
  const needed = weight > 0 ? Math.ceil((MIN_CHARACTERS * text.length) / weight) : MIN_CHARACTERS;
  const more = passage.syntax === "code" ? "a few lines" : "two or more sentences";
  return `The passage is too short: ${size}, and a task needs at least ${needed}. Select ${more}.`;
}

const LISTING_SECTION =
  /^(?:[\dA-Z]+[.\d]* +)?(?:(?:table of )?contents|index|glossary|key terms|(?:normative |informative )?references|bibliography|acknowledge?ments|further reading|see also|copyright notice|authors?'s?'? address(?:es)?|目录|目次|参考(?:文献|资料).*|المصادر|المراجع)$/i;
const EXERCISE_SECTION = /^(?:[\d.]+ +)?(?:(?:conceptual|review) questions|problems (?:&|and) exercises|exercises)$/i;
const WORKED = /\b(?:solution|proof|answer)[*_]*[.:\n}]|\b(?:because|therefore|hence)\b/i;
const RELEASE = /^(?:#+ |\*\*)?\[?(?:v|version )?\d+\.\d+\.\d+\]?.{0,12}(?:\d{4}-\d\d-\d\d|\w+ \d+, \d{4})/im;
const CHANGELOG = /^(?:change ?log|release notes|unreleased)$/i;
const CHANGES = /^(?:#+ (?:Added|Changed|Fixed|Removed|Bug Fixes)|(?:Features|Changes|Fixes):)\n+ ?[-*] /m;
const CONTENTS_LINE = /(?:\. ?){3}\s*\d+$/;
const REFERENCE_LINE =
  /^(?:\[[^\]]{1,40}\]:? |\\bibitem|(?:[-*] |\d+\. )?\p{Lu}[\p{L}'-]+, \p{Lu}\..*\b(?:19|20)\d\d\b)/u;
const IMPORT_LINE =
  /^(?:import\b|from \S+ import\b|#\s*include\b|(?:use|using|package) [\w.:{}, *]+;?$|export .* from |.*\brequire\(["'])/;
const COMMENT_LINE = /^(?:\/\/|\/?\*|#(?!\s*include)|--|%)/;

/** Why a batch should not spend a model call on this passage. In doubt, the model decides. */
export const skipReason = (passage: Passage): string | undefined =>
  reasonAgainst(passage, MIN_BATCH_CHARACTERS[passage.syntax === "code" ? "code" : "prose"]);

/** The same for a whole solution, whose context is its question. That does the setting up, so it may be shorter. */
export function solutionSkipReason(passage: Passage): string | undefined {
  const { text, context = "" } = passage;
  const tokens = Math.round(estimateTokens(context) + estimateTokens(text));
  if (tokens > MAX_WITH_CONTEXT_TOKENS) {
    return `Too long: question and solution take about ${tokens} tokens, and the limit is ${MAX_WITH_CONTEXT_TOKENS}.`;
  }
  const reason = reasonAgainst(passage, MIN_BATCH_CHARACTERS.solution);
  return reason ?? (context.includes(text) ? "The question contains its solution." : undefined);
}

function reasonAgainst(passage: Passage, leastSize: number): string | undefined {
  const { text, syntax, section = "" } = passage;
  if (text.length > MAX_CHARACTERS) return `Too long: ${characters(text.length)} that cannot be cut.`;
  const units = splitUnits(text, syntax).map((unit) => cut(text, unit).trim());
  const lines = text
    .split("\n")
    .filter((line) => !isBlank(line))
    .map((line) => line.trim());
  const kind = syntax === "code" ? undefined : kindOfListing(text, lines, section);
  if (kind) return `No reasoning: ${kind}.`;
  const statements = units.filter((unit) => !COMMENT_LINE.test(unit));
  if (mostly(statements, (unit) => IMPORT_LINE.test(unit))) return "No reasoning: imports.";
  const size = weightOf(units.join(" "));
  if (units.length < 2 || size < leastSize) {
    return "Too short to hold a step of reasoning.";
  }
  return undefined;
}

function kindOfListing(text: string, lines: string[], section: string): string | undefined {
  if (mostly(lines, (line) => CONTENTS_LINE.test(line))) return "a table of contents";
  if (RELEASE.test(text) || CHANGES.test(text) || RELEASE.test(section) || CHANGELOG.test(section))
    return "a changelog";
  if (mostly(lines, (line) => REFERENCE_LINE.test(line))) return "a list of references";
  if (LISTING_SECTION.test(section)) return `the section "${section}"`;
  if (EXERCISE_SECTION.test(section) && !WORKED.test(text)) return "exercises without solutions";
  if (mostly(lines, (line) => /^\|.*\|$|^\+-/.test(line) && !/\p{L}{2}\. /u.test(line))) return "a table or diagram";
  const isTitle = (line: string): boolean => weightOf(line) < 130 && !endsSentence(line) && !/[=$;；]/.test(line);
  if (lines.length >= 5 && mostly(lines, (line) => LIST_MARKER.test(line) && isTitle(line))) return "a list of titles";
  return undefined;
}

/** By length, so that a paragraph of argument outweighs the short lines around it. */
function mostly(lines: string[], passes: (line: string) => boolean): boolean {
  const length = (some: string[]): number => some.reduce((sum, line) => sum + line.length, 0);
  return length(lines.filter(passes)) > 0.75 * length(lines);
}
