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

/** Datasets made elsewhere use these field names in their own ways, and their rows are still tasks. */
const ifUnderstood = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> =>
  schema.optional().catch(undefined);

/** One line of a dataset. Only the first three fields are required, as in GooseReason. */
export const taskSchema = z.looseObject({
  question: z.string(),
  options: z.array(z.string()),
  answer: z.string(),
  id: ifUnderstood(z.union([z.string(), z.number().transform(String)])),
  version: ifUnderstood(count),
  /** The opening of `question` that is not part of the passage. */
  context: ifUnderstood(z.string()),
  domain: ifUnderstood(z.enum(DOMAINS)),
  syntax: ifUnderstood(z.enum(SYNTAXES)),
  /** The programming language of a passage that is all code. */
  codeLanguage: ifUnderstood(z.string()),
  recipe: ifUnderstood(z.string()),
  model: ifUnderstood(z.string()),
  seed: ifUnderstood(count),
  /** False when the passage is no longer the source's own text. */
  verbatim: ifUnderstood(z.boolean()),
  source: ifUnderstood(sourceSchema),
  pivots: ifUnderstood(z.array(pivotSchema)),
  /** Unused wrong options of a task that has no pivots. */
  spares: ifUnderstood(z.array(z.string())),
  accepted: ifUnderstood(z.looseObject({ by: z.enum(["person", "rule"]), at: z.string() })),
  /** Names of the rules whose warnings the expert has dismissed. */
  dismissed: ifUnderstood(z.array(z.string())),
  measurements: ifUnderstood(z.array(measurementSchema)),
});
export type Task = z.infer<typeof taskSchema>;

export const letterOf = (index: number): string => String.fromCharCode(65 + index);

/** The position of the right option, or -1 when the answer names none. */
export function answerIndex(task: Pick<Task, "options" | "answer">): number {
  const index = /^[A-Z]$/.test(task.answer) ? task.answer.charCodeAt(0) - 65 : -1;
  return index < task.options.length ? index : -1;
}
