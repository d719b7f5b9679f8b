import * as z from "zod";
import { parseJson } from "./dashboard";

/** trainer/report.py starts each line that is meant for us with this. */
const TAG = "[golden-goose] ";

const progressSchema = z
  .object({
    step: z.number(),
    totalSteps: z.number(),
    /** The share of right replies in the latest rollout. */
    reward: z.number(),
    /** Where on the cluster the trained model is. Present once it is saved. */
    modelFolder: z.string(),
    /** Why the job failed, and what to do about it. */
    problem: z.string(),
  })
  .partial();
export type JobProgress = z.infer<typeof progressSchema>;

/** The latest value of everything that the launcher has reported. A line that is still being written is ignored. */
export function parseJobLog(log: string): JobProgress {
  const progress: JobProgress = {};
  for (const line of log.split(/[\r\n]/)) {
    if (line.startsWith(TAG)) Object.assign(progress, progressSchema.safeParse(parseJson(line.slice(TAG.length))).data);
  }
  return progress;
}
