import { type Edit, type MappedText, type Pass, rangeOf, type Reading, runPasses } from "../mapped-text";
import { headingOf, isFrame, LIST_MARKER } from "../structure";
import { hide, HIDDEN_DISPLAY, indentOf, isBlank, jointBetween, linesOf } from "../text";
import { wordCrossReferences } from "./cross-references";
import { readEmbeddedHtml, tidyMarkdown } from "./html";
import { isHtmlTag } from "./html-roles";
import { dropFrontMatter, frontMatterTitle, normaliseBlocks, openAdmonitions } from "./markdown-blocks";
import {
  dropAnnotations,
  dropEmptyEmphasis,
  dropForeignAnnotations,
  dropImagesAndComments,
  openQuotations,
  rejoinAfterMathml,
  unlink,
} from "./markdown-inline";
import { dropInvisiblesOutsideCode, hideAtoms, unwrapInlineAtoms } from "./tidy";

export function readMarkdown(input: MappedText): Reading {
  const blocks = runPasses(input, dropFrontMatter, openAdmonitions, normaliseBlocks, dropForeignAnnotations);
  const inline = runPasses(
    blocks,
    wordCrossReferences,
    dropImagesAndComments,
    rejoinAfterMathml,
    dropEmptyEmphasis,
    unlink,
    dropAnnotations,
  );
  const { clean, groups } = readEmbeddedHtml(inline, hideAllButHtml(inline.text));
  const unwrapFormulas: Pass = (text) => unwrapInlineAtoms(text, "markdown");
  return {
    clean: runPasses(
      clean,
      dropInvisiblesOutsideCode("markdown"),
      openQuotations,
      unwrapFormulas,
      unwrapProse,
      tidyMarkdown,
    ),
    groups,
    title: frontMatterTitle(input.text),
  };
}

/** These swallow everything up to their closing tag, so a mere mention of one must stay text. */
const SWALLOWING =
  /^(?:script|style|title|textarea|template|select|button|iframe|object|svg|nav|head|noscript|math|pre|code|footer|audio|video|canvas|dialog|picture|rt|rp)$/;

/** Hides code, formulas, and each "<" that opens no real tag, as in `Vec<T>` or "a <b and c> d". */
function hideAllButHtml(text: string): string {
  const hidden = hideAtoms(text, "markdown");
  const closed = new Set(hidden.toLowerCase().match(/(?<=<\/)[a-z\d:]+/g));
  const strays = Array.from(hidden.matchAll(/<(?:\/?([a-zA-Z][a-zA-Z\d:-]*)(\s[^<>]*|\/)?>)?/g)).filter((tag) => {
    const { 1: written = "", 2: attributes = "" } = tag;
    const name = written.toLowerCase();
    if (hidden[tag.index - 1] === "\\" || !name) return true;
    if (closed.has(name) || (attributes.endsWith("/") && !/^[A-Z]$/.test(written))) return false;
    return (
      !isHtmlTag(name) || SWALLOWING.test(name) || (!/^(?:br|hr|p|li|wbr)$/.test(name) && !attributes.includes("="))
    );
  });
  return hide(
    hidden,
    strays.map((tag) => ({ ...rangeOf(tag), end: tag.index + 1 })),
  );
}

const QUOTE = /^(?: {0,3}> ?)*/;
const TABLE_RULE = /^(?=.*\|)[-:| ]+$/;

function unwrapProse(text: string): Edit[] {
  const lines = linesOf(hideAtoms(text, "markdown")).map((line) => {
    const quote = QUOTE.exec(line.text)?.[0] ?? "";
    const body = line.text.slice(quote.length);
    return {
      ...line,
      depth: quote.split(">").length,
      words: body.trim(),
      from: line.start + quote.length + indentOf(body),
    };
  });
  const standsAlone = (words: string): boolean =>
    !words || words.startsWith("|") || headingOf(words, "markdown") !== undefined || /^[-*_ ]{3,}$/.test(words);
  const edits: Edit[] = [];
  let inTable = false;
  let inList = false;
  lines.forEach((line, index) => {
    const next = lines[index + 1];
    if (!next) return;
    const opens = isBlank(lines[index - 1]?.text ?? "");
    if (line.words) inList = LIST_MARKER.test(line.words) || (inList && (!opens || indentOf(line.text) > 0));
    if (opens && line.words && !inList && line.depth === 1) edits.push({ start: line.start, end: line.from, text: "" });
    inTable = Boolean(line.words) && (inTable || TABLE_RULE.test(next.words));
    // As in CommonMark, only a list that starts at 1 can interrupt a paragraph: "1996." may be a wrapped year.
    const item = LIST_MARKER.test(next.words) && (inList || /^(?:\D|1\D)/.test(next.words));
    const breaks =
      inTable ||
      item ||
      standsAlone(line.words) ||
      standsAlone(next.words) ||
      (opens && isFrame(line.words, "markdown") && !/^\p{Ll}/u.test(next.words)) ||
      next.depth > line.depth ||
      line.words.endsWith(HIDDEN_DISPLAY) ||
      next.words.startsWith(HIDDEN_DISPLAY) ||
      /^(?:: |\[\^)/.test(next.words) ||
      line.words.endsWith("\\") ||
      (line.text.endsWith("  ") && !/^\p{Ll}/u.test(next.words));
    if (breaks) return;
    edits.push({
      start: line.start + line.text.trimEnd().length,
      end: next.from,
      text: jointBetween(line.words, next.words),
    });
  });
  return edits;
}
