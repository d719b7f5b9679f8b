import { randomUUID } from "node:crypto";
import { detectDomain } from "../authoring/detect-domain";
import type { Dataset } from "../dataset/dataset";
import type { SourceRules } from "../dataset/workspace-rules";
import type { CleanDocument, DocumentFile, Passage } from "../documents/document";
import { GooseError } from "../errors";
import { shortHash } from "../hash";
import type { Domain } from "../task/domain";
import { BY_HAND, type Draft } from "../task/draft";
import { mapDraftText } from "../task/map-text";
import { freshSeed } from "../task/random";
import { MASK, type Recipe } from "../task/row";

export interface AuthoringSettings {
  recipe: Recipe;
  optionCount: number;
  /** Detected for each passage when absent. */
  domain?: Domain;
  instructions?: string;
}

/** A passage, and the document that it is in. */
export interface Origin extends DocumentFile {
  passage: Passage;
  /** On this machine. Absent for an unsaved buffer. */
  path?: string;
  record?: number;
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

/** What all the drafts of one document share. */
export interface Filing extends SourceRules {
  sourcePath?: string;
}

export function filingOf(dataset: Dataset, path: string | undefined): Filing {
  const rules = dataset.rules(path);
  const credit = path ? rules.creditFor(path) : {};
  return { replacements: rules.replacements, credit, sourcePath: path && dataset.sourcePath(path) };
}

/** A draft with its passage and nothing hidden yet. Names on the workspace's list are already gone from it. */
export function startDraft(
  dataset: Dataset,
  origin: Origin,
  settings: AuthoringSettings,
  seed?: number,
  filing = filingOf(dataset, origin.path),
): Draft {
  const { document, passage, record } = origin;
  const problem = maskProblem(passage.text);
  if (problem) throw new GooseError(problem);
  const { start, end } = document.toSource(passage);
  const draft: Draft = {
    ...blankDraft(settings, seed),
    passage: passage.text,
    context: passage.context?.includes(MASK) ? "" : (passage.context ?? ""),
    domain: settings.domain ?? detectDomain(passage, document.text),
    syntax: passage.syntax,
    codeLanguage: passage.codeLanguage,
    macros: passage.macros,
    verbatim: true,
    source: {
      path: filing.sourcePath,
      section: passage.section,
      page: passage.page,
      ...(record === undefined ? { line: lineAt(origin, start) } : { record }),
      start,
      end,
      hash: passageHash(passage),
      ...filing.credit,
    },
  };
  return mapDraftText(draft, filing.replacements.apply);
}

/** Where counting stopped, since a batch asks for a document's passages in order. */
const counted = new WeakMap<CleanDocument, { offset: number; line: number }>();

function lineAt({ document, source }: DocumentFile, offset: number): number {
  const last = counted.get(document);
  const from = last && last.offset <= offset ? last : { offset: 0, line: 1 };
  const line = from.line + source.slice(from.offset, offset).split("\n").length - 1;
  counted.set(document, { offset, line });
  return line;
}
