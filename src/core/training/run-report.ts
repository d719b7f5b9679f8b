// Also runs in the webview, so it needs nothing of Node.
import * as z from "zod";

/** Ray's states, and LOST for a job that the cluster does not know. */
export const RUN_STATES = ["PENDING", "RUNNING", "SUCCEEDED", "FAILED", "STOPPED", "LOST"] as const;
export type RunState = (typeof RUN_STATES)[number];

export const isActive = (state: RunState): boolean => state === "PENDING" || state === "RUNNING";

/** What a model is asked before and after training: held-out tasks, and the user's own questions. */
export const QUESTION_SETS = ["validation", "questions"] as const;

const shareSchema = z.object({ value: z.number(), low: z.number(), high: z.number() });

const comparisonSchema = z.object({
  set: z.enum(QUESTION_SETS),
  title: z.string(),
  total: z.number(),
  chance: z.number().optional(),
  before: shareSchema,
  after: shareSchema.optional(),
  outcome: z.enum(["better", "worse", "unclear"]).optional(),
  verdict: z.string().optional(),
});
export type Comparison = z.infer<typeof comparisonSchema>;

/** All that the editor and the command line show of a run. */
export const runReportSchema = z.object({
  id: z.string(),
  baseModel: z.string(),
  sentAt: z.string(),
  state: z.enum(RUN_STATES),
  /** The state in the user's words, such as "Step 3 of 100". */
  status: z.string(),
  /** From 0 to 1. */
  done: z.number().optional(),
  problem: z.string().optional(),
  notes: z.array(z.string()),
  comparisons: z.array(comparisonSchema),
  rewards: z.array(z.object({ step: z.number(), reward: z.number(), mixed: z.number().optional() })),
  totalSteps: z.number(),
  /** What guessing would score on the training tasks. */
  chance: z.number().optional(),
  modelFolder: z.string().optional(),
  receipt: z.array(z.object({ label: z.string(), value: z.string() })),
});
export type RunReport = z.infer<typeof runReportSchema>;
