import * as vscode from "vscode";
import { GooseError } from "../core/errors";
import { openDrafts } from "../core/workflows/review";
import { type Action, bookmarkSchema, fromPanelSchema, type PanelState, type ToPanel } from "../protocol";
import { Debounced } from "./debounce";
import { DraftSession } from "./draft-session";
import { showError } from "./errors";
import { Highlights } from "./highlights";
import type { Services } from "./services";
import { loadPage } from "./webview-page";

const VIEW_TYPE = "goldenGoose.task";
const TITLE = "Golden Goose Task";

/** The one panel beside the document, and the session that it shows. */
export class TaskPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private session?: DraftSession;
  private readonly highlights = new Highlights();
  private readonly owned: vscode.Disposable;

  constructor(private readonly services: Services) {
    const refresh = new Debounced(300, () => this.refresh());
    this.owned = vscode.Disposable.from(
      this.highlights,
      refresh,
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state) => this.restore(panel, state),
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refresh()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document === this.session?.source.document) refresh.request();
      }),
    );
  }

  get state(): PanelState | undefined {
    return this.session?.state;
  }

  /** A session that is replaced finishes its request unseen, and leaves a draft. */
  show(session: DraftSession): void {
    this.follow(session);
    if (this.panel) this.panel.reveal();
    else
      this.adopt(
        vscode.window.createWebviewPanel(VIEW_TYPE, TITLE, vscode.ViewColumn.Beside, { retainContextWhenHidden: true }),
      );
    this.refresh();
  }

  async act(action: Action): Promise<void> {
    if (!this.session) throw new GooseError("No task is open. Propose one from a selection, or open a draft.");
    if (!this.panel?.visible) this.show(this.session);
    await this.session.act(action);
  }

  dispose(): void {
    this.owned.dispose();
  }

  private follow(session: DraftSession): void {
    if (this.session) this.session.onChange = undefined;
    this.session = session;
    session.onChange = () => this.refresh();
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
    else if (message.type === "ready") this.refresh();
    else if (message.draftId === this.session?.draft.id) void this.session.act(message.action);
  }

  private refresh(): void {
    const session = this.panel && this.session;
    const marked = session?.marked;
    const [document, anchor] = [session?.source.document, session?.source.anchor(session.draft)];
    this.highlights.show(marked && document && anchor && { document, anchor, ...marked });
    void vscode.commands.executeCommand("setContext", "goldenGoose.draftOpen", marked !== undefined);
    if (session) void this.panel?.webview.postMessage({ type: "state", state: session.state } satisfies ToPanel);
  }

  private async restore(panel: vscode.WebviewPanel, saved: unknown): Promise<void> {
    try {
      const bookmark = bookmarkSchema.safeParse(saved).data;
      const dataset = bookmark && this.services.datasets.at(bookmark.datasetPath);
      const draft = dataset && (await openDrafts(dataset)).find(({ id }) => id === bookmark.draftId);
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
