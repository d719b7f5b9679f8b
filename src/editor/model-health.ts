import * as vscode from "vscode";
import { type ChatModel, ModelError } from "../core/models/chat";

const CAUSES = ["goldenGoose.server", "goldenGoose.builtIn", "goldenGoose.judge", "goldenGoose.student", "http"];

/** How the last request to a model went. It only listens, and asks nothing itself. */
export class ModelHealth implements vscode.Disposable {
  /** Undefined after a success, and once the user has changed what may have caused it. */
  fault?: ModelError;
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private readonly owned: vscode.Disposable;

  constructor(secrets: vscode.SecretStorage) {
    this.owned = vscode.Disposable.from(
      this.changes,
      secrets.onDidChange(() => this.report(undefined)),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (CAUSES.some((section) => change.affectsConfiguration(section))) this.report(undefined);
      }),
    );
  }

  report(fault: ModelError | undefined): void {
    if (fault === this.fault) return;
    this.fault = fault;
    this.changes.fire();
  }

  /** The same model, with every outcome reported. `onFault` hears of a fault first. */
  watch(model: ChatModel, onFault?: (error: ModelError) => void): ChatModel {
    const failed = (error: unknown): never => {
      if (!(error instanceof ModelError)) throw error;
      onFault?.(error);
      this.report(error);
      throw error;
    };
    return {
      name: (signal, onWait) => model.name(signal, onWait).catch(failed),
      chat: async (request) => {
        const reply = await model.chat(request).catch(failed);
        this.report(undefined);
        return reply;
      },
    };
  }

  dispose(): void {
    this.owned.dispose();
  }
}
