import { randomUUID } from "node:crypto";
import { detectDomain } from "../authoring/detect-domain";
import type { CleanDocument, Passage } from "../documents/document";
import { GooseError } from "../errors";
import { shortHash } from "../hash";
import type { Domain } from "../task/domain";
import { BY_HAND, type Draft } from "../task/draft";
import { freshSeed } from "../task/random";
import { MASK, type Recipe } from "../task/row";

export interface AuthoringSettings {
  recipe: Recipe;
  optionCount: number;
  /** Detected for each passage when absent. */
  domain?: Domain;
  instructions?: string;
}

/** A document that has been read. */
export interface Origin {
  document: CleanDocument;
  /** The text as it was before cleaning. */
  source: string;
  /** As rows record it. Absent for an unsaved buffer. */
  path?: string;
}

export const passageHash = (passage: Pick<Passage, "text">): string => shortHash(passage.text);

export function maskProblem(text: string): string | undefined {
  if (!text.includes(MASK)) return undefined;
  return `The text itself contains ${MASK}, which would read as a second gap. Leave that part out, or reword it.`;
}

export function blankDraft(settings: AuthoringSettings, seed = freshSeed()): Draft {
  return {
    id: randomUUID(),
    context: "",
    passage: "",
    pivots: [],
    choices: [],
    optionCount: settings.optionCount,
    domain: settings.domain ?? "general",
    syntax: "markdown",
    recipe: BY_HAND,
    seed,
    verbatim: false,
    source: {},
  };
}

/** A draft with its passage and nothing hidden yet. */
export function startDraft(origin: Origin, passage: Passage, settings: AuthoringSettings, seed?: number): Draft {
  const problem = maskProblem(passage.text);
  if (problem) throw new GooseError(problem);
  const { start, end } = origin.document.toSource(passage);
  return {
    ...blankDraft(settings, seed),
    passage: passage.text,
    domain: settings.domain ?? detectDomain(passage, origin.document.text),
    syntax: passage.syntax,
    codeLanguage: passage.codeLanguage,
    verbatim: true,
    source: {
      path: origin.path,
      section: passage.section,
      line: lineAt(origin.source, start),
      start,
      end,
      hash: passageHash(passage),
    },
  };
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}
