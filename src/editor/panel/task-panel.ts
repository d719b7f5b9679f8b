import * as vscode from "vscode";
import { GooseError, messageOf } from "../../core/errors";
import { findDraft } from "../../core/workflows/open-drafts";
import { type Action, bookmarkSchema, fromPanelSchema, type PanelState, type ToPanel } from "../../protocol";
import { Debounced } from "../debounce";
import { showError } from "../errors";
import type { ReviewQueue } from "../review/review-queue";
import type { Services } from "../services";
import { loadPage } from "../webview-page";
import { DraftSession } from "./draft-session";
import { Highlights } from "./highlights";
import { PANEL_VIEW_TYPE } from "./layout";
import { warmUp } from "./warm-up";

const TITLE = "Golden Goose Task";
/** Long enough for the window to have finished starting. */
const WARM_UP_AFTER_MS = 2000;

/** The one panel beside the document, and the session that it shows. */
export class TaskPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private session?: DraftSession;
  private review?: ReviewQueue;
  private moving: Promise<unknown> = Promise.resolve();
  private lastSent?: string;
  private isDraftOpen?: boolean;
  private readonly highlights = new Highlights();
  private readonly owned: vscode.Disposable;

  constructor(private readonly services: Services) {
    const refresh = new Debounced(300, () => this.refresh());
    const warming = new Debounced(WARM_UP_AFTER_MS, () =>
      warmUp().catch((error: unknown) => services.log.error(messageOf(error))),
    );
    warming.request();
    this.owned = vscode.Disposable.from(
      warming,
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
    this.follow(session);
    this.review = review;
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
    if (action.type === "undo" && review && !session.canUndo) return this.move(session, (queue) => queue.back());
    await session.act(action);
  }

  dispose(): void {
    this.owned.dispose();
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

  private follow(session: DraftSession): void {
    if (this.session) this.session.onChange = undefined;
    this.session = session;
    // In a review the next draft is the answer to a decision, and drawing the decided one first would only delay it.
    session.onChange = () =>
      this.review && session.status !== "open" ? void this.moveOn().then(() => this.refresh()) : this.refresh();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.webview.onDidReceiveMessage((message) => this.receive(message));
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.refresh();
    });
    loadPage(panel.webview, this.services.context.extensionUri, "task", TITLE);
  }

  private receive(raw: unknown): void {
    const { data: message, error } = fromPanelSchema.safeParse(raw);
    if (!message) this.services.log.error(`The panel sent a message that makes no sense: ${error.message}`);
    else if (message.type === "ready") this.greet();
    else if (message.draftId === this.session?.draft.id) void this.act(message.action);
  }

  private greet(): void {
    this.lastSent = undefined;
    this.refresh();
  }

  /** Each message costs the editor's window time, so what it already knows is not sent again. */
  private refresh(): void {
    const session = this.panel && this.session;
    const state = session && this.state;
    const json = JSON.stringify(state);
    if (state && json !== this.lastSent)
      void this.panel?.webview.postMessage({ type: "state", state } satisfies ToPanel);
    this.lastSent = json;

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
