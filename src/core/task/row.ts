import * as z from "zod";
import { DOMAINS } from "./domain";
import { SYNTAXES } from "./markup";

export const FORMAT_VERSION = 1;
export const MASK = "[MASK]";
export const MIN_OPTIONS = 2;
export const MAX_OPTIONS = 9;

export const RECIPES = ["balanced", "paper"] as const;
export type Recipe = (typeof RECIPES)[number];

const count = z.number().int().nonnegative();

export const sourceSchema = z.looseObject({
  /** Relative to the dataset's folder, with forward slashes. Absent for an unsaved buffer. */
  path: z.string().optional(),
  section: z.string().optional(),
  page: count.optional(),
  record: count.optional(),
  /** Where the passage stood in the document. Hints: the passage is found again by its text. */
  line: count.optional(),
  start: count.optional(),
  end: count.optional(),
  /** Of the passage as it was read, before any edit. */
  hash: z.string().optional(),
  licence: z.string().optional(),
  credit: z.string().optional(),
});
export type Source = z.infer<typeof sourceSchema>;

export const pivotSchema = z.looseObject({
  /** The offset of the true phrase in the right option. */
  at: count,
  text: z.string(),
  /** Every wrong phrase, spares included. */
  wrong: z.array(z.string()),
});
export type Pivot = z.infer<typeof pivotSchema>;

export const measurementSchema = z.looseObject({
  model: z.string(),
  sampling: z.looseObject({ temperature: z.number(), topP: z.number(), maxTokens: count }),
  /** Of the student's prompt. A measurement whose prompt has changed is void. */
  promptHash: z.string(),
  right: count,
  wrong: count,
  cutOff: count,
  failed: count,
});
export type Measurement = z.infer<typeof measurementSchema>;

/** One line of a dataset. Only the first three fields are required, as in GooseReason. */
export const taskSchema = z.looseObject({
  question: z.string(),
  options: z.array(z.string()),
  answer: z.string(),
  id: z.string().optional(),
  version: count.optional(),
  /** The opening of `question` that is not part of the passage. */
  context: z.string().optional(),
  // Datasets made elsewhere have their own ideas of these three, and are still tasks.
  domain: z.enum(DOMAINS).optional().catch(undefined),
  syntax: z.enum(SYNTAXES).optional().catch(undefined),
  source: sourceSchema.optional().catch(undefined),
  /** The programming language of a passage that is all code. */
  codeLanguage: z.string().optional(),
  recipe: z.string().optional(),
  model: z.string().optional(),
  seed: count.optional(),
  /** False when the passage is no longer the source's own text. */
  verbatim: z.boolean().optional(),
  pivots: z.array(pivotSchema).optional(),
  /** Unused wrong options of a task that has no pivots. */
  spares: z.array(z.string()).optional(),
  accepted: z.looseObject({ by: z.enum(["person", "rule"]), at: z.string() }).optional(),
  /** Names of the rules whose warnings the expert has dismissed. */
  dismissed: z.array(z.string()).optional(),
  measurements: z.array(measurementSchema).optional(),
});
export type Task = z.infer<typeof taskSchema>;

export const letterOf = (index: number): string => String.fromCharCode(65 + index);

/** The position of the right option, or -1 when the answer names none. */
export function answerIndex(task: Pick<Task, "options" | "answer">): number {
  const index = /^[A-Z]$/.test(task.answer) ? task.answer.charCodeAt(0) - 65 : -1;
  return index < task.options.length ? index : -1;
}
