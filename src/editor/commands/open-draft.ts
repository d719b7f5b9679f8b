import * as vscode from "vscode";
import { spanText } from "../../core/task/draft";
import { placeOf } from "../../core/task/place";
import { excerpt } from "../../core/task/text";
import { latestDrafts } from "../../core/workflows/open-drafts";
import { tell } from "../errors";
import { DraftSession } from "../panel/draft-session";
import type { TaskPanel } from "../panel/task-panel";
import type { Services } from "../services";

/** The Tasks view reaches the older ones. */
const MOST_LISTED = 1000;

export async function openDraft(services: Services, panel: TaskPanel): Promise<void> {
  const dataset = await services.datasets.pick(vscode.window.activeTextEditor?.document.uri);
  if (!dataset) return;
  const items = (await latestDrafts(dataset, MOST_LISTED)).reverse().map((draft) => ({
    draft,
    // "$(" would start an icon.
    label: excerpt(spanText(draft) || draft.passage || "An empty draft", 90).replaceAll("$(", "\\$("),
    description: draft.source.path && draft.source.path + placeOf(draft.source),
  }));
  if (items.length === 0) return tell("There are no drafts waiting.");
  const picked = await vscode.window.showQuickPick(items, { placeHolder: "Open a draft", matchOnDescription: true });
  if (!picked) return;
  await panel.showWithSource(new DraftSession(services, dataset, picked.draft));
}
