// The messages between the editor and a run's page, validated in both directions.
import * as z from "zod";
import { runReportSchema } from "./core/training/run-report";

/** What a page keeps, to find its run again after a restart. */
export const runBookmarkSchema = z.object({ datasetPath: z.string(), id: z.string() });
export type RunBookmark = z.infer<typeof runBookmarkSchema>;

export const toRunPageSchema = z.object({
  bookmark: runBookmarkSchema,
  report: runReportSchema,
  logTail: z.string(),
  /** Why the page may be out of date. */
  outOfTouch: z.string().optional(),
});
export type ToRunPage = z.infer<typeof toRunPageSchema>;

export const fromRunPageSchema = z.enum(["ready", "stop", "openLog", "openTasks", "copyModelFolder"]);
export type FromRunPage = z.infer<typeof fromRunPageSchema>;
