import * as z from "zod";
import type { BlindTally } from "./blind-rules";
import { compose, isRight, optionParts } from "./compose";
import { DOMAINS } from "./domain";
import { SYNTAXES } from "./markup";
import { cut, type Range } from "./range";
import {
  FORMAT_VERSION,
  judgementSchema,
  letterOf,
  MASK,
  MAX_OPTIONS,
  measurementSchema,
  MIN_OPTIONS,
  type Pivot,
  pivotSchema,
  sourceSchema,
  type Task,
} from "./row";

export const optionCountSchema = z.number().int().min(MIN_OPTIONS).max(MAX_OPTIONS);

/** A task in the making. It may be unfinished: no span yet, or no wrong options. */
export const draftSchema = z.looseObject({
  id: z.string(),
  context: z.string(),
  passage: z.string(),
  span: z.object({ start: z.number(), end: z.number() }).optional(),
  /** In order, never overlapping. A free-form task has one, which covers the whole span. */
  pivots: z.array(pivotSchema),
  /** The options in their lettered order. */
  choices: z.array(z.array(z.number())),
  optionCount: optionCountSchema,
  domain: z.enum(DOMAINS),
  syntax: z.enum(SYNTAXES),
  codeLanguage: z.string().optional(),
  recipe: z.string(),
  model: z.string().optional(),
  seed: z.number(),
  verbatim: z.boolean(),
  source: sourceSchema,
  dismissed: z.array(z.string()).optional(),
  measurements: z.array(measurementSchema).optional(),
  judgement: judgementSchema.optional(),
  /** The author's LaTeX macros that the passage uses. */
  macros: z.record(z.string(), z.string()).optional(),
  /** Set when this is an accepted task, reopened: how to find its row. */
  replaces: z.string().optional(),
  /** A person has worked on it, so no batch may decide on it. */
  touched: z.boolean().optional(),
});
export type Draft = z.infer<typeof draftSchema>;

/** The recipe of a task that no model proposed. */
export const BY_HAND = "manual";

export const spanText = (draft: Draft): string => (draft.span ? cut(draft.passage, draft.span) : "");

export const wholeSpanPivot = (span: string, wrong: string[] = []): Pivot => ({ at: 0, text: span, wrong });

export function isFreeForm(draft: Draft): boolean {
  return draft.pivots.length === 1 && draft.pivots[0]?.text === spanText(draft);
}

export const pivotRange = (pivot: Pivot, spanStart = 0): Range => ({
  start: spanStart + pivot.at,
  end: spanStart + pivot.at + pivot.text.length,
});

export function maskedPassage({ passage, span }: Pick<Draft, "passage" | "span">): string {
  return span ? passage.slice(0, span.start) + MASK + passage.slice(span.end) : passage;
}

function questionOf(draft: Draft): string {
  return draft.context ? `${draft.context}\n\n${maskedPassage(draft)}` : maskedPassage(draft);
}

export function optionsOf(draft: Draft): string[] {
  return draft.choices.map((choice) => optionParts(spanText(draft), draft.pivots, choice).join(""));
}

/** Whether a pivot's wrong phrase (counted from 0) is in some option. The others are spares. */
export function isInUse(draft: Draft, pivot: number, phrase: number): boolean {
  return draft.choices.some((choice) => choice[pivot] === phrase + 1);
}

export function sparesOf(draft: Draft, pivot: number): string[] {
  return draft.pivots[pivot]?.wrong.filter((_, phrase) => !isInUse(draft, pivot, phrase)) ?? [];
}

export function recompose(draft: Draft, tally: BlindTally): Draft {
  if (!draft.span) return { ...draft, choices: [] };
  return { ...draft, choices: compose({ ...draft, question: questionOf(draft), span: spanText(draft) }, tally) };
}

/** The row that accepting this draft would write. */
export function toTask(draft: Draft): Task {
  const { id, context, passage, span, pivots, choices, optionCount, source, replaces, touched, ...rest } = draft;
  return {
    question: questionOf(draft),
    options: optionsOf(draft),
    answer: letterOf(Math.max(0, choices.findIndex(isRight))),
    id,
    version: FORMAT_VERSION,
    ...(context ? { context } : {}),
    ...rest,
    source,
    ...(isFreeForm(draft) ? { spares: sparesOf(draft, 0) } : { pivots }),
  };
}
