import { basename } from "node:path";
import * as vscode from "vscode";
import type { Session } from "../core/authoring/ask";
import type { Dataset } from "../core/dataset/dataset";
import { checkTask } from "../core/quality/check-task";
import { type Draft, isFreeForm, pivotRange, recompose, toTask } from "../core/task/draft";
import { applyEdit, type Edit } from "../core/task/edits";
import { freshSeed } from "../core/task/random";
import type { Range } from "../core/task/range";
import { propose, suggestPhrases } from "../core/workflows/propose";
import { accept, reject, undoAccept, undoReject } from "../core/workflows/review";
import type { Action, PanelState, SelectionUse } from "../protocol";
import { assertSaved } from "./datasets";
import { DraftSource } from "./draft-source";
import { DraftHistory } from "./draft-history";
import { explainError, type Remedy } from "./errors";
import type { Services } from "./services";
import { authoringSettings, setting } from "./settings";

const SOURCE_CHANGED = "The document has changed since this passage was read. The task keeps the text as it was.";
const NO_REASONING = "The model found no reasoning in this passage. Select another, or choose the span yourself.";

/** One draft in the expert's hands. Every change is on disk before it is shown. */
export class DraftSession {
  readonly source: DraftSource;
  onChange?: () => void;
  private readonly history: DraftHistory;
  private status: PanelState["status"] = "open";
  private notice?: { severity: "error" | "info"; text: string; remedy?: Remedy };
  private request?: { label: string; controller: AbortController; found?: { span: Range; pivots: Range[] } };
  private taskCount = 0;
  private queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly services: Services,
    readonly dataset: Dataset,
    draft: Draft,
    documentUri?: vscode.Uri,
  ) {
    this.history = new DraftHistory(draft);
    this.source = new DraftSource(dataset, draft, documentUri);
  }

  get draft(): Draft {
    return this.history.current;
  }

  get state(): PanelState {
    const { draft, dataset, status, taskCount } = this;
    const isStale = status === "open" && this.source.hasChanged(draft);
    const notice: typeof this.notice =
      this.notice ?? (isStale ? { severity: "info", text: SOURCE_CHANGED } : undefined);
    return {
      bookmark: { datasetPath: dataset.path, draftId: draft.id, documentUri: this.source.uri?.toString() },
      draft,
      status,
      findings: draft.span ? checkTask(toTask(draft)) : [],
      busy: this.request?.label,
      notice: notice && { ...notice, remedy: notice.remedy?.label },
      canUndo: status !== "open" || this.history.canUndo,
      datasetName: basename(dataset.path),
      taskCount,
    };
  }

  /** What to highlight in the document, ahead of the reply's end where that is known. */
  get marked(): { span?: Range; pivots: Range[] } | undefined {
    const { draft } = this;
    if (this.status !== "open") return undefined;
    const pivots = isFreeForm(draft) ? [] : draft.pivots.map((pivot) => pivotRange(pivot, draft.span?.start));
    return this.request?.found ?? { span: draft.span, pivots };
  }

  /** Actions run in the order given, so an edit made just before Accept is part of the task. */
  act(action: Action): Promise<void> {
    if (action.type === "cancel") return Promise.resolve(this.request?.controller.abort());
    if (action.type === "remedy") return this.attempt(async () => void (await this.takeNotice()?.run()));
    if (action.type === "reveal") return this.attempt(() => this.source.reveal(this.draft));
    // Nobody can agree to a task that they have not seen yet.
    if (this.request && action.type === "accept") return Promise.resolve();
    return (this.queue = this.queue.then(() => this.attempt(() => this.perform(action))));
  }

  private takeNotice(): Remedy | undefined {
    const remedy = this.notice?.remedy;
    this.notice = undefined;
    return remedy;
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      const { text, remedies } = explainError(error, this.services.log);
      this.notice = { severity: "error", text, remedy: remedies[0] };
    }
    this.onChange?.();
    this.services.datasets.changed();
  }

  private async perform(action: Action): Promise<void> {
    this.takeNotice();
    if (action.type === "undo") return this.undo();
    if (action.type === "openDataset")
      return void (await vscode.window.showTextDocument(vscode.Uri.file(this.dataset.path), {
        viewColumn: vscode.ViewColumn.One,
      }));
    if (this.status !== "open") return;
    switch (action.type) {
      case "edit":
        return this.edit(action.edit);
      case "useSelection":
        return this.useSelection(action.as);
      case "propose":
        return this.propose(action.keepSpan);
      case "suggest":
        return this.suggest(action);
      case "accept":
        return this.accept();
      case "discard":
        await reject(this.dataset, this.draft);
        this.status = "discarded";
        return;
      default:
    }
  }

  private async save(draft: Draft, edit?: Edit): Promise<void> {
    if (draft === this.draft) return;
    try {
      await this.dataset.drafts.set(draft.id, draft);
    } finally {
      // Work that cannot be saved stays on the screen, beside the reason.
      this.history.record(draft, edit);
    }
  }

  private async edit(edit: Edit): Promise<void> {
    await this.save(applyEdit(this.draft, edit, await this.dataset.tally()), edit);
  }

  private async useSelection(use: SelectionUse): Promise<void> {
    await this.edit(this.source.editFromSelection(this.draft, use));
    // A task begun by hand stays away from the model until the expert asks for it.
    if (use === "context" || !this.draft.model || !setting("server.url")) return;
    const bare = this.draft.pivots.findIndex((pivot) => pivot.wrong.length === 0);
    if (bare < 0) return;
    await (use === "span" ? this.propose(true) : this.suggest({ pivot: bare }));
  }

  private async propose(keepSpan: boolean): Promise<void> {
    const start = keepSpan ? this.draft : { ...this.draft, span: undefined };
    await this.askModel("Proposing a task", async (session) => {
      const [proposed] = await Promise.all([
        propose(session, start, authoringSettings(this.source.uri)),
        // Counts the dataset while the model works.
        this.dataset.tally(),
      ]);
      if (proposed) await this.save(recompose(proposed, await this.dataset.tally()));
      else this.notice = { severity: "info", text: NO_REASONING };
    });
  }

  private suggest(target: { pivot: number; phrase?: number }): Promise<void> {
    return this.askModel("Asking for a wrong answer", async (session) => {
      await this.edit(await suggestPhrases(session, this.draft, target, authoringSettings(this.source.uri)));
    });
  }

  private async askModel(label: string, work: (session: Session) => Promise<void>): Promise<void> {
    const request: NonNullable<typeof this.request> = (this.request = { label, controller: new AbortController() });
    const signal = AbortSignal.any([request.controller.signal, this.services.requests.signal]);
    this.onChange?.();
    try {
      // In the status bar, since a notification would cover the panel's own Cancel button.
      await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: label }, async () =>
        work({
          model: await this.services.model(),
          seed: freshSeed(),
          signal,
          onFound: (span, pivots) => {
            if (request.found?.span.start === span.start && request.found.pivots.length === pivots.length) return;
            request.found = { span, pivots };
            this.onChange?.();
          },
          onWait: (reason) => {
            request.label = reason;
            this.onChange?.();
          },
        }),
      );
    } catch (error) {
      if (!signal.aborted) throw error;
      this.notice = { severity: "info", text: "Cancelled." };
    } finally {
      this.request = undefined;
    }
  }

  private async accept(): Promise<void> {
    assertSaved(this.dataset, { label: "Save and Accept", run: () => this.act({ type: "accept" }) });
    await accept(this.dataset, this.source.reposition(this.draft), "person");
    const { taskCount, brokenLines } = await this.dataset.index();
    this.status = "accepted";
    this.taskCount = taskCount;
    if (brokenLines.length === 0) return;
    const text = `Line ${brokenLines[0]} of the dataset is not a task. It was left as it is; mend or delete it.`;
    this.notice = { severity: "info", text };
  }

  private async undo(): Promise<void> {
    if (this.status === "accepted") {
      assertSaved(this.dataset, { label: "Save and Undo", run: () => this.act({ type: "undo" }) });
      await undoAccept(this.dataset, this.draft);
    } else if (this.status === "discarded") await undoReject(this.dataset, this.draft);
    else if (this.history.undo()) await this.dataset.drafts.set(this.draft.id, this.draft);
    this.status = "open";
  }
}
