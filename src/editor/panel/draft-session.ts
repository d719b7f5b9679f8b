import { basename } from "node:path";
import * as vscode from "vscode";
import type { Dataset } from "../../core/dataset/dataset";
import { checkTask } from "../../core/quality/check-task";
import { type Draft, isFreeForm, pivotRange, toTask } from "../../core/task/draft";
import { applyEdit, type Edit } from "../../core/task/edits";
import type { Finding } from "../../core/task/finding";
import { mapDraftText } from "../../core/task/map-text";
import type { Range } from "../../core/task/range";
import { easier } from "../../core/workflows/propose";
import { resultsOf } from "../../core/workflows/results";
import { accept, dropEdit, followRow, reject, type Undo } from "../../core/workflows/review";
import type { Action, PanelState, SelectionUse } from "../../protocol";
import { assertSaved } from "../datasets";
import { explainError, type Remedy } from "../errors";
import type { Services } from "../services";
import { DraftAssistant } from "./draft-assistant";
import { DraftHistory } from "./draft-history";
import { DraftSource } from "./draft-source";
import { columnBesidePanel } from "./layout";

const SOURCE_CHANGED = "The document has changed since this passage was read. The task keeps the text as it was.";
/** An Accept that comes sooner after a refused edit was meant for the edited task. */
const TIME_TO_READ_MS = 1000;

/** One draft in the expert's hands. Every change is saved as it is made. */
export class DraftSession {
  readonly source: DraftSource;
  onChange?: () => void;
  /** There, rejecting an edit of an accepted task drops only the edit. */
  isInReview = false;
  status: PanelState["status"] = "open";
  notice?: { severity: "error" | "info"; text: string; remedy?: Remedy };
  private readonly history: DraftHistory;
  private readonly assistant: DraftAssistant;
  private results: PanelState["results"];
  private checked?: { draft: Draft; findings: Finding[] };
  private undoDecision?: Undo;
  private taskCount = 0;
  private editRefusedAt = -Infinity;
  private queue: Promise<void>;

  constructor(
    private readonly services: Services,
    readonly dataset: Dataset,
    draft: Draft,
    documentUri?: vscode.Uri,
  ) {
    this.history = new DraftHistory(draft);
    this.source = new DraftSource(dataset, draft, documentUri);
    this.assistant = new DraftAssistant(services, this);
    // Loads what was measured and judged before.
    this.queue = this.attempt(() => Promise.resolve());
  }

  get draft(): Draft {
    return this.history.current;
  }

  get canUndo(): boolean {
    return this.status !== "open" || this.history.canUndo;
  }

  get isBusy(): boolean {
    return this.assistant.request !== undefined;
  }

  /** Settles when the state has been loaded, and the actions given so far have ended. */
  get settled(): Promise<void> {
    return this.queue;
  }

  get state(): PanelState {
    const { draft, dataset, status, taskCount, results, canUndo } = this;
    const isStale = status === "open" && this.source.hasChanged(draft);
    const notice: typeof this.notice =
      this.notice ?? (isStale ? { severity: "info", text: SOURCE_CHANGED } : undefined);
    return {
      bookmark: { datasetPath: dataset.path, draftId: draft.id, documentUri: this.source.uri?.toString() },
      draft,
      status,
      findings: this.findings,
      results,
      busy: this.assistant.request?.label,
      notice: notice && { ...notice, remedy: notice.remedy?.label },
      canUndo,
      datasetName: basename(dataset.path),
      taskCount,
    };
  }

  /** What to highlight in the document, ahead of the reply's end where that is known. */
  get marked(): { span?: Range; pivots: Range[] } | undefined {
    const { draft } = this;
    if (this.status !== "open") return undefined;
    const pivots = isFreeForm(draft) ? [] : draft.pivots.map((pivot) => pivotRange(pivot, draft.span?.start));
    return this.assistant.request?.found ?? { span: draft.span, pivots };
  }

  /** Actions run in the order given, so an edit made just before Accept is part of the task. */
  act(action: Action): Promise<void> {
    if (action.type === "cancel") return Promise.resolve(this.assistant.request?.controller.abort());
    if (action.type === "remedy") return this.attempt(async () => void (await this.takeNotice()?.run()));
    if (action.type === "reveal") return this.attempt(() => this.source.reveal(this.draft));
    // Nobody can agree to a task that they have not seen yet.
    if (this.isBusy && action.type === "accept") return Promise.resolve();
    return (this.queue = this.queue.then(async () => {
      await this.attempt(() => this.perform(action));
      this.services.datasets.changed();
    }));
  }

  async save(changed: Draft, edit?: Edit): Promise<void> {
    if (changed === this.draft) return;
    let draft = mapDraftText({ ...changed, touched: true }, this.source.replacements.apply);
    try {
      draft = await followRow(this.dataset, draft);
      await this.dataset.drafts.set(draft.id, draft);
    } finally {
      // Work that cannot be saved stays on the screen, beside the reason.
      this.history.record(draft, edit);
    }
  }

  async edit(edit: Edit): Promise<void> {
    await this.save(applyEdit(this.draft, edit, await this.dataset.tally()), edit);
  }

  private get findings(): Finding[] {
    const { draft } = this;
    if (this.checked?.draft !== draft) this.checked = { draft, findings: draft.span ? checkTask(toTask(draft)) : [] };
    return this.checked.findings;
  }

  private takeNotice(): Remedy | undefined {
    const remedy = this.notice?.remedy;
    this.notice = undefined;
    return remedy;
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    try {
      await work();
      this.results = await resultsOf(this.dataset, toTask(this.draft));
    } catch (error) {
      const { text, remedies } = explainError(error, this.services.log);
      this.notice = { severity: "error", text, remedy: remedies[0] };
    }
    this.onChange?.();
  }

  private async perform(action: Action): Promise<void> {
    if (action.type === "accept" && performance.now() < this.editRefusedAt + TIME_TO_READ_MS) return;
    this.takeNotice();
    this.editRefusedAt = -Infinity;
    if (action.type === "undo") return this.undo();
    if (action.type === "openDataset") {
      return void (await vscode.window.showTextDocument(vscode.Uri.file(this.dataset.path), {
        viewColumn: columnBesidePanel(),
      }));
    }
    if (this.status !== "open") return;
    switch (action.type) {
      case "edit":
        return this.edit(action.edit).catch((error: unknown) => {
          this.editRefusedAt = performance.now();
          throw error;
        });
      case "useSelection":
        return this.useSelection(action.as);
      case "propose":
        return this.assistant.propose(action.keepSpan);
      case "suggest":
        return this.assistant.suggest(action);
      case "judge":
        return this.assistant.judge();
      case "measure":
        return this.assistant.measure();
      case "harder":
        return this.assistant.makeHarder();
      case "easier":
        return this.edit(easier(this.draft));
      case "accept":
        return this.accept();
      case "discard":
        return this.discard();
      default:
    }
  }

  private async useSelection(use: SelectionUse): Promise<void> {
    await this.edit(this.source.editFromSelection(this.draft, use));
    // A task begun by hand stays away from the model until the expert asks for it.
    if (use === "context" || !this.draft.model) return;
    const bare = this.draft.pivots.findIndex((pivot) => pivot.wrong.length === 0);
    if (bare >= 0) await (use === "span" ? this.assistant.propose(true) : this.assistant.suggest({ pivot: bare }));
  }

  private assertSaved(label: string, type: "accept" | "discard" | "undo"): void {
    assertSaved(this.dataset, { label: `Save and ${label}`, run: () => this.act({ type }) });
  }

  private async accept(): Promise<void> {
    this.assertSaved("Accept", "accept");
    this.undoDecision = await accept(this.dataset, this.source.reposition(this.draft), "person");
    const { taskCount, brokenLines } = await this.dataset.index();
    this.status = "accepted";
    // It ticks off a step of the walkthrough.
    void vscode.commands.executeCommand("setContext", "goldenGoose.hasAccepted", true);
    this.taskCount = taskCount;
    if (brokenLines.length === 0) return;
    const text = `Line ${brokenLines[0]} of the dataset is not a task. It was left as it is; mend or delete it.`;
    this.notice = { severity: "info", text };
  }

  private async discard(): Promise<void> {
    const isOnlyEdit = this.isInReview && this.draft.replaces;
    if (this.draft.replaces && !isOnlyEdit) this.assertSaved("Remove", "discard");
    this.undoDecision = await (isOnlyEdit ? dropEdit : reject)(this.dataset, this.draft);
    this.status = "discarded";
  }

  private async undo(): Promise<void> {
    if (this.undoDecision) {
      if (this.status === "accepted" || this.draft.replaces) this.assertSaved("Undo", "undo");
      await this.undoDecision();
      this.undoDecision = undefined;
      this.status = "open";
    } else if (this.history.undo()) await this.dataset.drafts.set(this.draft.id, this.draft);
  }
}
