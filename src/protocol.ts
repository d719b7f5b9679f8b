import * as z from "zod";
import { draftSchema } from "./core/task/draft";
import { editSchema } from "./core/task/edits";
import { findingSchema, isError } from "./core/task/finding";

const noticeSchema = z.object({
  severity: z.enum(["error", "info"]),
  text: z.string(),
  /** The label of a button that mends it. */
  remedy: z.string().optional(),
});

/** What the panel keeps across a reload of the window, to ask for its draft again. */
export const bookmarkSchema = z.object({
  datasetPath: z.string(),
  draftId: z.string(),
  documentUri: z.string().optional(),
});
export type Bookmark = z.infer<typeof bookmarkSchema>;

const panelStateSchema = z.object({
  bookmark: bookmarkSchema,
  draft: draftSchema,
  status: z.enum(["open", "accepted", "discarded"]),
  findings: z.array(findingSchema),
  /** What the judge and the student made of the task as it is now. */
  results: z
    .object({
      remarks: z.array(z.string()),
      outcomes: z.array(z.object({ outcome: z.string(), count: z.number(), reply: z.string().optional() })),
    })
    .optional(),
  /** Set during a review. */
  draftsLeft: z.number().optional(),
  /** What is being waited for. */
  busy: z.string().optional(),
  notice: noticeSchema.optional(),
  canUndo: z.boolean(),
  datasetName: z.string(),
  taskCount: z.number(),
});
export type PanelState = z.infer<typeof panelStateSchema>;

export const canAccept = ({ draft, status, busy, findings }: PanelState): boolean =>
  status === "open" && !busy && draft.span !== undefined && !findings.some(isError);

const index = z.number().int().nonnegative();

const selectionUseSchema = z.enum(["span", "pivot", "context"]);
export type SelectionUse = z.infer<typeof selectionUseSchema>;

const actionSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("edit"), edit: editSchema }),
  z.object({ type: z.literal("useSelection"), as: selectionUseSchema }),
  z.object({ type: z.literal("propose"), keepSpan: z.boolean() }),
  z.object({ type: z.literal("suggest"), pivot: index, phrase: index.optional() }),
  z.object({ type: z.enum(["judge", "measure", "harder", "easier"]) }),
  z.object({ type: z.enum(["accept", "discard", "skip", "undo", "cancel", "remedy", "reveal", "openDataset"]) }),
]);
export type Action = z.infer<typeof actionSchema>;

/**
 * An action names its draft, since the panel may have moved on to another by the time it arrives. `isAhead` says that
 * the page has gone on to the upcoming draft, and heeds nothing more until "caughtUp".
 */
export const fromPanelSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready") }),
  z.object({ type: z.literal("action"), draftId: z.string(), action: actionSchema, isAhead: z.boolean() }),
]);
export type FromPanel = z.infer<typeof fromPanelSchema>;

export const toPanelSchema = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["state", "caughtUp"]), state: panelStateSchema }),
  z.object({ type: z.literal("upcoming"), after: z.string(), state: panelStateSchema.optional() }),
]);
export type ToPanel = z.infer<typeof toPanelSchema>;
