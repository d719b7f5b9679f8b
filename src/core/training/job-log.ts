import * as z from "zod";
import { parseJson } from "../json";
import { QUESTION_SETS } from "./run-report";

/** trainer/report.py starts each line that is meant for us with this. */
const TAG = "[golden-goose] ";

const count = z.number().int().nonnegative();

const evaluationSchema = z
  .object({
    set: z.enum(QUESTION_SETS),
    when: z.enum(["before", "after"]),
    total: count.min(1),
    right: count,
    /** Replies that gave no answer in the form that was asked for, or were cut off. */
    unanswered: count.optional(),
    /** What guessing among the options would score. */
    chance: z.number().min(0).max(1).optional(),
    /** Questions that training turned from wrong to right, and from right to wrong. */
    gained: count.optional(),
    lost: count.optional(),
  })
  .refine(({ right, total, gained = 0, lost = 0 }) => right <= total && gained + lost <= total);
export type Evaluation = z.infer<typeof evaluationSchema>;

const lineSchema = z
  .object({
    step: z.number(),
    totalSteps: z.number(),
    /** The share of right replies in the latest rollout. */
    reward: z.number(),
    /** The share of its tasks that had both right and wrong replies. Only those teach anything. */
    mixed: z.number(),
    evaluation: evaluationSchema,
    warning: z.string(),
    /** Where on the cluster the trained model is. Present once it is saved. */
    modelFolder: z.string(),
    /** Why the job failed, and what to do about it. */
    problem: z.string(),
  })
  .partial();

export interface JobProgress extends Pick<
  z.infer<typeof lineSchema>,
  "step" | "totalSteps" | "modelFolder" | "problem"
> {
  rewards: { step: number; reward: number; mixed?: number }[];
  evaluations: Evaluation[];
  warnings: string[];
}

/** Everything that the launcher has reported. A line that is still being written is ignored. */
export function parseJobLog(log: string): JobProgress {
  const progress: JobProgress = { rewards: [], evaluations: [], warnings: [] };
  for (const line of log.split(/[\r\n]/)) {
    if (!line.startsWith(TAG)) continue;
    const fields = lineSchema.safeParse(parseJson(line.slice(TAG.length))).data ?? {};
    const { reward, mixed, evaluation, warning, ...latest } = fields;
    Object.assign(progress, latest);
    if (reward !== undefined) progress.rewards.push({ step: progress.step ?? 0, reward, mixed });
    if (evaluation) progress.evaluations.push(evaluation);
    if (warning) progress.warnings.push(warning);
  }
  return progress;
}

/** What a log has beyond what was shown of it. One that Ray has rotated starts afresh. */
export function addedToLog(shown: string, log: string): string {
  if (shown.startsWith(log)) return "";
  return log.startsWith(shown) ? log.slice(shown.length) : log;
}
