import { basename } from "node:path";
import * as vscode from "vscode";
import type { Dataset } from "../../core/dataset/dataset";
import { rowHash } from "../../core/hash";
import { plural } from "../../core/task/text";
import { acceptAll, removeSource } from "../../core/workflows/bulk-review";
import { ANY_FINDING, type Filter, matchingDrafts, NO_FINDING, sourceOf } from "../../core/workflows/catalogue";
import { RULE_NAMES } from "../../core/workflows/check";
import { findDraft } from "../../core/workflows/open-drafts";
import { dropEdit, reject, resume, type Undo } from "../../core/workflows/review";
import { assertSaved } from "../datasets";
import { runCommand, showError, tell } from "../errors";
import { DraftSession } from "../panel/draft-session";
import type { TaskPanel } from "../panel/task-panel";
import { ReviewQueue } from "../review/review-queue";
import { SourceNode, TaskNode, type TasksView } from "../review/tasks-view";
import type { Services } from "../services";

/** The commands of the tasks view. `target` is the row that they were run on, if any. */
export class ReviewCommands {
  constructor(
    private readonly services: Services,
    private readonly panel: TaskPanel,
    private readonly view: TasksView,
  ) {}

  async review(target: unknown): Promise<void> {
    const dataset = await this.services.datasets.named(target);
    if (!dataset) return;
    const queue = new ReviewQueue(this.services, dataset, this.filterFor(target));
    const first = await queue.next();
    if (first) await this.panel.showWithSource(first, queue);
    else tell("There are no drafts waiting.");
  }

  async open(target: unknown): Promise<void> {
    if (!(target instanceof TaskNode)) return;
    const { dataset, task, draft } = target;
    // The row in the view may be older than an edit in the panel.
    const current = draft ? await findDraft(dataset, draft.id) : await resume(dataset, task);
    if (current) await this.panel.showWithSource(new DraftSession(this.services, dataset, current));
  }

  async search(): Promise<void> {
    const search = await vscode.window.showInputBox({ title: "Search tasks", value: this.view.filter.search });
    if (search !== undefined) this.view.setFilter({ ...this.view.filter, search: search.trim() || undefined });
  }

  async filter(): Promise<void> {
    const choices = [
      { label: "All tasks", finding: undefined },
      { label: "With no finding", finding: NO_FINDING },
      { label: "With any finding", finding: ANY_FINDING },
      ...RULE_NAMES.map((finding) => ({ label: finding, finding })),
    ];
    const choice = await vscode.window.showQuickPick(choices, { title: "Filter by finding" });
    if (choice) this.view.setFilter({ ...this.view.filter, finding: choice.finding });
  }

  async acceptShown(target: unknown): Promise<void> {
    const { datasets } = this.services;
    // The view lists the workspace's dataset even while another task file is open.
    const dataset = (target instanceof SourceNode ? target.dataset : datasets.current()) ?? (await datasets.pick());
    if (!dataset) return;
    assertSaved(dataset, runCommand("Save and Continue", "goldenGoose.acceptAll", target));
    const ids = new Set<string>();
    for await (const { id } of matchingDrafts(dataset, this.filterFor(target))) ids.add(id);
    if (ids.size === 0) return tell("No draft matches the filter.");
    const detail =
      "These are the drafts that match the view's filter. Their rows will say that a rule accepted them. Drafts with an error stay.";
    const question = `Accept ${plural(ids.size, "draft")} unread into ${basename(dataset.path)}?`;
    if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, "Accept All"))) return;
    const { count, undo } = await acceptAll(dataset, ids);
    this.done(dataset, `Accepted ${count} of ${plural(ids.size, "draft")}.`, undo);
  }

  async remove(target: unknown): Promise<void> {
    if (!(target instanceof TaskNode || target instanceof SourceNode)) return;
    assertSaved(target.dataset, runCommand("Save and Continue", "goldenGoose.remove", target));
    await (target instanceof TaskNode ? this.removeEntry(target) : this.removeAllFrom(target));
  }

  private async removeEntry({ dataset, task, draft }: TaskNode): Promise<void> {
    // A reply that came afterwards would save the draft again.
    const row = rowHash(task);
    await this.panel.stopRequests(dataset, ({ id, replaces }) => (draft ? id === draft.id : replaces === row));
    if (draft?.replaces)
      return this.done(dataset, "Dropped the edit. The accepted task stays as it was.", await dropEdit(dataset, draft));
    const undo = await reject(dataset, draft ?? (await resume(dataset, task)));
    this.done(dataset, `Removed the ${draft ? "draft" : "task"}.`, undo);
  }

  private async removeAllFrom({ dataset, source }: SourceNode): Promise<void> {
    const name = source || "no source";
    const question = `Remove every task and draft from ${name}?`;
    if (!(await vscode.window.showWarningMessage(question, { modal: true }, "Remove"))) return;
    await this.panel.stopRequests(dataset, (draft) => sourceOf(draft) === source);
    this.done(dataset, `Removed everything from ${name}.`, await removeSource(dataset, source));
  }

  private filterFor(target: unknown): Filter {
    return { ...this.view.filter, source: target instanceof SourceNode ? target.source : undefined };
  }

  private done(dataset: Dataset, message: string, undo: Undo): void {
    const { datasets, log } = this.services;
    const run = async (): Promise<void> => {
      try {
        assertSaved(dataset, { label: "Save and Undo", run });
        await undo();
        datasets.changed();
      } catch (error) {
        showError(error, log);
      }
    };
    datasets.changed();
    tell(message, { label: "Undo", run });
  }
}
