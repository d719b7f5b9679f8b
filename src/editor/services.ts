import * as vscode from "vscode";
import { originOf } from "../core/models/address";
import type { ChatModel } from "../core/models/chat";
import { Datasets } from "./datasets";
import { FixableError, SET_UP_SERVER } from "./errors";
import { setting } from "./settings";

/** What the commands and the panel share. */
export class Services implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("Golden Goose", { log: true });
  readonly datasets: Datasets;
  /** Aborted when the extension stops. */
  readonly lifetime = new AbortController();
  /** Aborted to cancel every model request at once, those of drafts no longer shown included. */
  requests = new AbortController();
  private connection?: { identity: string; model: ChatModel };
  private trainingChannel?: vscode.OutputChannel;

  constructor(readonly context: vscode.ExtensionContext) {
    this.datasets = new Datasets(context.workspaceState);
  }

  get trainingLog(): vscode.OutputChannel {
    return (this.trainingChannel ??= vscode.window.createOutputChannel("Golden Goose Training"));
  }

  async model(): Promise<ChatModel> {
    const url = setting("server.url");
    if (!url) throw new FixableError("No model server is set. Set one up, or write this task by hand.", SET_UP_SERVER);
    const settings = { url, model: setting("server.model") || undefined, apiKey: await this.secret("server", url) };
    const identity = JSON.stringify(settings);
    if (this.connection?.identity !== identity) {
      const { connectServer } = await import("../core/models/openai-model");
      this.connection = { identity, model: connectServer(settings) };
    }
    return this.connection.model;
  }

  /** A key belongs to one origin, so changing the address never sends it somewhere new. */
  async secret(kind: "server" | "trainer", url: string): Promise<string | undefined> {
    return this.context.secrets.get(`${kind} ${originOf(url)}`);
  }

  async saveSecret(kind: "server" | "trainer", url: string, secret: string): Promise<void> {
    const name = `${kind} ${originOf(url)}`;
    await (secret ? this.context.secrets.store(name, secret) : this.context.secrets.delete(name));
  }

  cancelRequests(): void {
    this.requests.abort();
    this.requests = new AbortController();
  }

  dispose(): void {
    this.lifetime.abort();
    this.requests.abort();
    for (const owned of [this.log, this.datasets, this.trainingChannel]) owned?.dispose();
  }
}
