import { cut, overlaps, type Range, trim } from "../task/range";
import type { CleanDocument } from "./document";
import { firstIndex } from "./first-index";
import { type Heading, headingsOver } from "./outline";
import { splitUnits } from "./sentences";
import { opensProof, opensStatement } from "./statements";
import { estimateTokens } from "./text";

const LONGEST_NAME = 80;
const LONGEST_PLACE = 120;
/** In tokens. A statement is given whole or not at all, since half of one misleads. */
const LONGEST_OWN_STATEMENT = 500;
const LONGEST_CITED_STATEMENT = 150;
const MOST_CITED_STATEMENTS = 2;
/** A sentence shorter than this, such as "Let $k$ be a field.", recurs without giving anything away. */
const TELLING_LENGTH = 30;

/** What a student needs beside a range of the document, in at most `room` tokens. Empty where nothing is needed. */
export function contextOf(document: CleanDocument, range: Range, headings: Heading[], room: number): string {
  if (document.syntax === "code") return "";
  const passage = cut(document.text, range);
  const own = ownStatement(document, range);
  const cited = citedStatements(document, passage)
    .filter((statement) => !overlaps(statement, range) && statement.start !== own?.start)
    .map((statement) => statement.name + cut(document.text, statement))
    .filter((text) => estimateTokens(text) <= LONGEST_CITED_STATEMENT);

  const admit = (part: string): string => {
    const tokens = estimateTokens(part);
    if (tokens > Math.min(room, LONGEST_OWN_STATEMENT) || givesAway(part, passage, document)) return "";
    room -= tokens;
    return part;
  };
  const place = admit(placeOf(document, range, headings));
  const statement = admit(own ? cut(document.text, own) : "");
  const lemmas = [...new Set(cited)].slice(0, MOST_CITED_STATEMENTS).map(admit);
  return [place, ...lemmas, statement].filter(Boolean).join("\n\n");
}

function givesAway(part: string, passage: string, { syntax }: CleanDocument): boolean {
  if (part.length < TELLING_LENGTH) return false;
  return splitUnits(passage, syntax).some(
    (unit) => unit.end - unit.start >= TELLING_LENGTH && part.includes(cut(passage, unit)),
  );
}

/** The title and section, less whichever the passage shows as a heading of its own. */
function placeOf(document: CleanDocument, range: Range, headings: Heading[]): string {
  const { blocks, text } = document;
  const shown: string[] = [];
  for (let at = blockAt(document, range.start); blocks[at]?.kind === "heading"; at++) {
    shown.push(cut(text, blocks[at] as Range).toLowerCase());
  }
  const isShown = (name: string): boolean => shown.some((heading) => heading.includes(name.toLowerCase()));
  const trail = headings.map(({ title }) => title);
  const [title, ...sections] = [document.title ?? "", ...trail]
    .map((name) => (name.length > LONGEST_NAME || isShown(name) ? "" : name.replaceAll("**", "")))
    .filter((name, index, names) => index === 0 || (name && !names[0]?.toLowerCase().includes(name.toLowerCase())));
  const line = (...names: (string | undefined)[]): string => [...new Set(names)].filter(Boolean).join(" › ");
  // "Protection" says little without its chapter.
  const [chapter = "", section = ""] = [sections[0], sections.at(-1)];
  const full = line(title, chapter, section);
  return full.length <= LONGEST_PLACE && !section.startsWith(chapter) ? full : line(title, section);
}

const blockAt = ({ blocks }: CleanDocument, offset: number): number =>
  firstIndex(blocks.length, (at) => (blocks[at]?.end ?? 0) > offset);
const groupAfter = ({ groups }: CleanDocument, offset: number): number =>
  firstIndex(groups.length, (at) => (groups[at]?.end ?? 0) > offset);

const WORKING = /^\*\*(?:Strategy|Answer)\b|\\begin\{(?:proof|solution)\}/;

/** The part of a theorem or example that comes before its proof or solution. */
function statementOf(document: CleanDocument, group: Range): Range {
  const { blocks, text, syntax } = document;
  for (
    let at = blockAt(document, group.start), block = blocks[at];
    block && block.start < group.end;
    block = blocks[++at]
  ) {
    const part = cut(text, block);
    const working = opensProof(part, syntax) ? 0 : part.search(WORKING);
    if (working >= 0) return trim(text, { start: group.start, end: block.start + working });
  }
  return group;
}

/** The statement of the proof or solution that the range starts in. */
function ownStatement(document: CleanDocument, range: Range): Range | undefined {
  const index = groupAfter(document, range.start);
  const [before, group] = [document.groups[index - 1], document.groups[index]];
  if (!group || group.start > range.start) return undefined;
  const statement = statementOf(document, group);
  if (statement.end > statement.start) return statement.end <= range.start ? statement : undefined;
  // A remark can stand between a theorem and its proof. A proof that names its theorem gets it as a citation.
  const isNamed = /^.{0,20}(?:proof|solution) (?:of|to) /i.test(document.text.slice(group.start, group.start + 60));
  const isUnproved = before && statementOf(document, before).end === before.end;
  if (isNamed || !isUnproved || !opensStatement(cut(document.text, before), document.syntax)) return undefined;
  const sectionOf = (part: Range): unknown => headingsOver(document, part).at(-1);
  return sectionOf(before) === sectionOf(group) ? before : undefined;
}

const LABELLED = /\\(?:[cC]|auto)?ref\{([^{}]+)\}/g;
const NUMBERED = /\b(?:Theorem|Lemma|Proposition|Corollary|Claim|Exercise|Problem) \d+(?:\.\d+)*/g;

function citedStatements(document: CleanDocument, passage: string): (Range & { name: string })[] {
  const { groups, labels, text, syntax } = document;
  const byLabel = Array.from(passage.matchAll(LABELLED), ([reference, label = ""]) => {
    const offset = labels?.get(label) ?? -1;
    const group = groups[groupAfter(document, offset)];
    const statement = group && statementOf(document, group);
    const holdsLabel = statement && statement.start <= offset && offset < statement.end;
    return holdsLabel && opensStatement(cut(text, statement), syntax) ? [{ ...statement, name: `${reference}: ` }] : [];
  });
  const byNumber = Array.from(passage.matchAll(NUMBERED), ([name]) => {
    const [group, ...others] = numberedGroups(document).get(name) ?? [];
    // Numbers that start again in each chapter do not say which statement is meant.
    return group && others.length === 0 ? [{ ...statementOf(document, group), name: "" }] : [];
  });
  return [...byLabel, ...byNumber].flat();
}

const numberings = new WeakMap<CleanDocument, Map<string, Range[]>>();

function numberedGroups(document: CleanDocument): Map<string, Range[]> {
  const known = numberings.get(document);
  if (known) return known;
  const numbered = new Map<string, Range[]>();
  for (const group of document.groups) {
    const [found] = document.text.slice(group.start, group.start + 40).matchAll(NUMBERED);
    if (found && found.index <= 2) numbered.set(found[0], [...(numbered.get(found[0]) ?? []), group]);
  }
  numberings.set(document, numbered);
  return numbered;
}
