import * as z from "zod";

export const findingSchema = z.object({
  rule: z.string(),
  /** An error keeps a task out of training. A warning is for the expert to weigh. */
  severity: z.enum(["error", "warning"]),
  message: z.string(),
  /** The options that it concerns, by position. */
  options: z.array(z.number()).optional(),
});
export type Finding = z.infer<typeof findingSchema>;

export const isError = (finding: Finding): boolean => finding.severity === "error";
