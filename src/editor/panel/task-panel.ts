import * as vscode from "vscode";
import type { Dataset } from "../../core/dataset/dataset";
import { GooseError, messageOf } from "../../core/errors";
import type { Draft } from "../../core/task/draft";
import { findDraft } from "../../core/workflows/open-drafts";
import { type Action, bookmarkSchema, type PanelState } from "../../protocol";
import { Debounced } from "../debounce";
import { showError } from "../errors";
import type { ReviewQueue } from "../review/review-queue";
import type { Services } from "../services";
import { loadPage } from "../webview-page";
import { DraftSession } from "./draft-session";
import { Highlights } from "./highlights";
import { PANEL_VIEW_TYPE } from "./layout";
import { PanelChannel } from "./panel-channel";

const TITLE = "Golden Goose Task";
/** Long enough for the draft on show to be drawn first. */
const LOOK_AHEAD_AFTER_MS = 60;

/** The one panel beside the document, and the session that it shows. */
export class TaskPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private channel?: PanelChannel;
  private session?: DraftSession;
  private review?: ReviewQueue;
  /** Sessions that were replaced during a request. */
  private unseen: DraftSession[] = [];
  private moving: Promise<unknown> = Promise.resolve();
  private isDraftOpen?: boolean;
  private readonly highlights = new Highlights();
  private readonly lookingAhead = new Debounced(LOOK_AHEAD_AFTER_MS, () =>
    // The step to that draft meets the same fault, and reports it.
    this.lookAhead().catch((error: unknown) => this.services.log.debug(messageOf(error))),
  );
  private readonly owned: vscode.Disposable;

  constructor(private readonly services: Services) {
    const refresh = new Debounced(300, () => this.refresh());
    this.owned = vscode.Disposable.from(
      this.lookingAhead,
      this.highlights,
      refresh,
      vscode.window.registerWebviewPanelSerializer(PANEL_VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state) => this.restore(panel, state),
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refresh()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document === this.session?.source.document) refresh.request();
      }),
      // A review that has run dry goes on when a batch adds another draft.
      services.datasets.onDidChange(() => void this.moveOn()),
      services.datasets.onDidChange(this.lookingAhead.request),
    );
  }

  get state(): PanelState | undefined {
    const { session, review } = this;
    return (
      session && {
        ...session.state,
        ...(review && { draftsLeft: review.left, canUndo: session.canUndo || review.canGoBack }),
      }
    );
  }

  /** A session that is replaced finishes its request unseen, and leaves a draft. */
  show(session: DraftSession, review?: ReviewQueue): void {
    this.review = review;
    this.follow(session);
    const column = vscode.ViewColumn.Beside;
    if (!this.panel)
      this.adopt(vscode.window.createWebviewPanel(PANEL_VIEW_TYPE, TITLE, column, { retainContextWhenHidden: true }));
    else if (!this.panel.active) this.panel.reveal();
    this.refresh();
  }

  /** Shows a draft that was made earlier, with its source beside it. */
  async showWithSource(session: DraftSession, review?: ReviewQueue): Promise<void> {
    // In an empty window, whichever opens first takes the left side.
    const hasPanel = this.panel !== undefined;
    if (hasPanel) this.show(session, review);
    await session.act({ type: "reveal" });
    if (!hasPanel) this.show(session, review);
  }

  async act(action: Action): Promise<void> {
    const { session, review } = this;
    if (!session) throw new GooseError("No task is open. Propose one from a selection, or open a draft.");
    if (!this.panel?.visible) this.show(session, review);
    if (action.type === "skip") return this.move(session, (queue) => this.skip(queue, session));
    await (action.type === "undo" && review ? this.undoInReview(session) : session.act(action));
  }

  /** Cancels the requests for these drafts, and waits until nothing more will be saved. */
  async stopRequests(dataset: Dataset, isFor: (draft: Draft) => boolean): Promise<void> {
    const sessions = this.busy.filter((session) => session.dataset === dataset && isFor(session.draft));
    await Promise.all(sessions.map((session) => session.act({ type: "cancel" }).then(() => session.settled)));
  }

  dispose(): void {
    this.owned.dispose();
  }

  private get busy(): DraftSession[] {
    return [...this.unseen, ...(this.session ? [this.session] : [])].filter(({ isBusy }) => isBusy);
  }

  /** An action from the page, which counts only for the draft that it was meant for. */
  private async perform(draftId: string, action: Action): Promise<void> {
    const { session, review } = this;
    if (draftId !== session?.draft.id) return;
    await this.act(action);
    if (!review) return;
    await this.moveOn();
    this.lookingAhead.request();
    // The page may have moved on as if all was well, and have been left since.
    const isDecision = action.type === "accept" || action.type === "discard";
    const isInView = this.panel?.visible && session === this.session;
    if (!isInView && isDecision && session.notice?.severity === "error") throw new GooseError(session.notice.text);
  }

  /** A decision that is still being saved is the one to undo, so it must end first. */
  private async undoInReview(pressedOn: DraftSession): Promise<void> {
    if (!pressedOn.isBusy) await pressedOn.settled;
    await this.moving;
    const { session } = this;
    await (session?.canUndo ? session.act({ type: "undo" }) : this.move(session, (queue) => queue.back()));
  }

  private async lookAhead(): Promise<void> {
    const { session, review } = this;
    if (!session || !review || !this.panel) return;
    const next = await review.peek(session);
    if (session !== this.session) return;
    const draftsLeft = Math.max(1, review.left - 1);
    this.channel?.sendUpcoming(session.draft.id, next && { ...next.state, draftsLeft, canUndo: true });
  }

  private async skip(review: ReviewQueue, session: DraftSession): Promise<DraftSession | undefined> {
    const next = await review.next(session);
    if (!next) session.notice = { severity: "info", text: "This is the last draft." };
    return next;
  }

  private moveOn(): Promise<void> {
    return this.move(this.session, (review, session) => session.status !== "open" && review.next(session));
  }

  /** One step of a review at a time, and only from the draft that is still on show. */
  private async move(
    from: DraftSession | undefined,
    step: (review: ReviewQueue, session: DraftSession) => false | Promise<DraftSession | undefined>,
  ): Promise<void> {
    this.moving = this.moving
      .then(async () => {
        const { review } = this;
        const stepping = review && from && from === this.session && this.panel && step(review, from);
        if (!stepping) return;
        const next = await stepping;
        const isDue = next && from === this.session;
        // Taking the focus from someone who is typing would turn their letters into decisions.
        if (isDue && this.panel?.active) return void this.showWithSource(next, review);
        if (isDue) this.follow(next);
        this.refresh();
      })
      .catch((error: unknown) => showError(error, this.services.log));
    await this.moving;
  }

  private follow(opened: DraftSession): void {
    if (this.session) this.session.onChange = undefined;
    // A second session on a draft would be overwritten when the first one's request ends.
    const { busy } = this;
    const session =
      busy.find(({ dataset, draft }) => dataset === opened.dataset && draft.id === opened.draft.id) ?? opened;
    this.unseen = busy.filter((other) => other !== session);
    this.session = session;
    session.isInReview = this.review !== undefined;
    this.lookingAhead.request();
    // In a review the next draft is the answer to a decision, and drawing the decided one first would only delay it.
    session.onChange = () =>
      this.review && session.status !== "open" ? void this.moveOn().then(() => this.refresh()) : this.refresh();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    const { webview } = panel;
    const channel = (this.channel = new PanelChannel(
      (message) => this.panel === panel && webview.postMessage(message),
      {
        state: () => this.state,
        perform: (draftId, action) => this.perform(draftId, action),
        complain: (problem) => showError(problem, this.services.log),
      },
    ));
    webview.onDidReceiveMessage((message) => channel.receive(message));
    panel.onDidDispose(() => {
      this.panel = this.channel = undefined;
      this.refresh();
    });
    loadPage(webview, this.services.context.extensionUri, "task", TITLE);
  }

  private refresh(): void {
    this.channel?.sendState();
    const session = this.panel && this.session;
    const marked = session?.marked;
    const [document, anchor] = [session?.source.document, session?.source.anchor(session.draft)];
    this.highlights.show(marked && document && anchor && { document, anchor, ...marked });
    if (this.isDraftOpen === (marked !== undefined)) return;
    this.isDraftOpen = marked !== undefined;
    void vscode.commands.executeCommand("setContext", "goldenGoose.draftOpen", this.isDraftOpen);
  }

  private async restore(panel: vscode.WebviewPanel, saved: unknown): Promise<void> {
    try {
      const bookmark = bookmarkSchema.safeParse(saved).data;
      const dataset = bookmark && this.services.datasets.at(bookmark.datasetPath);
      const draft = dataset && (await findDraft(dataset, bookmark.draftId));
      if (!dataset || !draft || this.panel) return void panel.dispose();
      const uri = bookmark.documentUri ? vscode.Uri.parse(bookmark.documentUri) : undefined;
      this.follow(new DraftSession(this.services, dataset, draft, uri));
      this.adopt(panel);
    } catch (error) {
      panel.dispose();
      showError(error, this.services.log);
    }
  }
}
