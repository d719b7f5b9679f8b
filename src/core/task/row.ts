import * as z from "zod";
import { DOMAINS } from "./domain";
import { SYNTAXES } from "./markup";

export const FORMAT_VERSION = 1;
export const MASK = "[MASK]";
export const MIN_OPTIONS = 2;
export const MAX_OPTIONS = 9;
/** Tasks made elsewhere may have more options than ours, but not more than can be lettered. */
export const LETTERS = 26;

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

const ROLES = ["student", "teacher", "no-passage"] as const;
export type Role = (typeof ROLES)[number];

export const measurementSchema = z.looseObject({
  model: z.string(),
  /** "no-passage" is the student, shown only the options. */
  role: z.enum(ROLES),
  sampling: z.looseObject({ temperature: z.number(), topP: z.number(), maxTokens: count }),
  /** Of the student's prompt and the answer. A measurement whose task has changed is void. */
  promptHash: z.string(),
  planned: count,
  /** Chosen beforehand to run in full. The others stop once the outcome is mixed. */
  full: z.boolean(),
  right: count,
  wrong: count,
  cutOff: count,
  failed: count,
  /** How often each letter was chosen. "none" counts replies with no letter in a box. */
  picks: z.record(z.string(), count),
  /** Derived from the counts, for other tools to read. */
  verdict: z.string().optional(),
});
export type Measurement = z.infer<typeof measurementSchema>;

export const OPINIONS = ["right", "doubtful", "wrong", "nonsense"] as const;

export const judgementSchema = z.looseObject({
  model: z.string(),
  promptHash: z.string(),
  /** Only where the judge disagrees with the task. */
  objections: z.array(z.looseObject({ option: count, opinion: z.enum(OPINIONS), reason: z.string() })),
  /** Wrong phrases that it had replaced by spares. */
  replaced: z.array(z.string()),
});
export type Judgement = z.infer<typeof judgementSchema>;

/** Datasets made elsewhere use these field names in their own ways, and their rows are still tasks. */
const ifUnderstood = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> =>
  schema.optional().catch(undefined);

/** One line of a dataset. Only the first three fields are required, as in GooseReason. */
const rowSchema = z.looseObject({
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
  macros: ifUnderstood(z.record(z.string(), z.string())),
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
  judgement: ifUnderstood(judgementSchema),
});
export type Task = z.infer<typeof rowSchema>;

/** Compiled, where code may be generated, since it reads every row of a dataset. */
export const taskSchema = z.config().jitless ? rowSchema : z.compile(rowSchema);

export const letterOf = (index: number): string => String.fromCharCode(65 + index);

/** The position of the right option, or -1 when the answer names none. */
export function answerIndex(task: Pick<Task, "options" | "answer">): number {
  const index = task.answer.length === 1 ? task.answer.charCodeAt(0) - 65 : -1;
  return index >= 0 && index < Math.min(LETTERS, task.options.length) ? index : -1;
}
