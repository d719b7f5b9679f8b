import * as vscode from "vscode";
import { originOf } from "../core/models/address";
import type { ChatModel } from "../core/models/chat";
import { DEFAULT_SAMPLING } from "../core/quality/rollouts";
import type { MeasureOptions } from "../core/workflows/measure";
import { Datasets } from "./datasets";
import { FixableError, SET_UP_SERVER } from "./errors";
import { setting } from "./settings";

export const MODEL_ROLES = ["server", "judge", "student"] as const;
export type ModelRole = (typeof MODEL_ROLES)[number];

/** What the commands and the panel share. */
export class Services implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("Golden Goose", { log: true });
  readonly datasets: Datasets;
  /** Aborted when the extension stops. */
  readonly lifetime = new AbortController();
  /** Aborted to cancel every model request at once, those of drafts no longer shown included. */
  requests = new AbortController();
  private readonly connections = new Map<string, ChatModel>();
  private trainingChannel?: vscode.OutputChannel;

  constructor(readonly context: vscode.ExtensionContext) {
    this.datasets = new Datasets(context.workspaceState);
  }

  get trainingLog(): vscode.OutputChannel {
    return (this.trainingChannel ??= vscode.window.createOutputChannel("Golden Goose Training"));
  }

  /** The judge and the student are the proposing model, as far as their own settings are empty. */
  async model(role: ModelRole = "server"): Promise<ChatModel> {
    const ownUrl = setting(`${role}.url`);
    const url = ownUrl || setting("server.url");
    if (!url) throw new FixableError("No model server is set. Set one up, or write tasks by hand.", SET_UP_SERVER);
    const model = setting(`${role}.model`) || (ownUrl ? "" : setting("server.model")) || undefined;
    const settings = { url, model, apiKey: await this.secret("server", url) };
    const identity = JSON.stringify(settings);
    const { connectServer } = await import("../core/models/openai-model");
    const connection = this.connections.get(identity) ?? connectServer(settings);
    this.connections.set(identity, connection);
    return connection;
  }

  async measureOptions(): Promise<MeasureOptions> {
    const student = await this.model("student");
    const proposer = setting("server.url") ? await this.model() : undefined;
    return {
      student,
      teacher: proposer === student ? undefined : proposer,
      rollouts: setting("student.rollouts"),
      sampling: { ...DEFAULT_SAMPLING, maxTokens: setting("student.maxTokens") },
      concurrency: setting("concurrency"),
    };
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
