import { join } from "node:path";
import * as vscode from "vscode";
import { messageOf } from "../core/errors";
import type { ChatModel } from "../core/models/chat";
import { concurrencyFor } from "../core/models/scheduler";
import type { Concurrency } from "../core/pool";
import { DEFAULT_SAMPLING } from "../core/quality/rollouts";
import type { MeasureOptions } from "../core/workflows/measure";
import { BuiltIn } from "./built-in/built-in";
import { Datasets } from "./datasets";
import { addressesFor, type ModelRole } from "./model-addresses";
import { ModelHealth } from "./model-health";
import { Secrets } from "./secrets";
import { ServerConnections } from "./server-connections";
import { setting } from "./settings";

/** What the commands and the panel share. */
export class Services implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("Golden Goose", { log: true });
  readonly datasets: Datasets;
  /** Aborted when the extension stops. */
  readonly lifetime = new AbortController();
  /** Aborted to cancel every model request at once, those of drafts no longer shown included. */
  requests = new AbortController();
  readonly health: ModelHealth;
  readonly secrets: Secrets;
  private readonly connections: ServerConnections;
  private builtInOnce?: BuiltIn;
  private trainingChannel?: vscode.OutputChannel;

  constructor(readonly context: vscode.ExtensionContext) {
    this.datasets = new Datasets(context.workspaceState, join(context.globalStorageUri.fsPath, "samples"));
    this.health = new ModelHealth(context.secrets);
    this.secrets = new Secrets(context.secrets);
    this.connections = new ServerConnections(this, context.globalState);
  }

  get trainingLog(): vscode.OutputChannel {
    return (this.trainingChannel ??= vscode.window.createOutputChannel("Golden Goose Training"));
  }

  async model(role: ModelRole = "server"): Promise<ChatModel> {
    const addresses = addressesFor(role);
    if (addresses.length > 0) return this.connections.to(addresses);
    return this.builtIn.model();
  }

  /** Gets the proposing model's keys ready. The request that needs them reports any fault. */
  async fetchKeys(): Promise<void> {
    try {
      await Promise.all(addressesFor("server").map(({ url }) => this.secrets.get("server", url)));
    } catch (error) {
      this.log.debug(messageOf(error));
    }
  }

  get builtIn(): BuiltIn {
    return (this.builtInOnce ??= new BuiltIn(this.context.extensionPath, this.health));
  }

  /** How much work keeps these models busy. It follows their servers during a run. */
  concurrency(...models: (ChatModel | undefined)[]): Concurrency {
    return concurrencyFor(...models.map((model) => model && this.connections.modelBehind(model)));
  }

  async measureOptions(): Promise<MeasureOptions> {
    const student = await this.model("student");
    const hasProposer = setting("server.url") || (await this.builtIn.find());
    const proposer = hasProposer ? await this.model() : undefined;
    const isSame = proposer && this.connections.modelBehind(proposer) === this.connections.modelBehind(student);
    return {
      student,
      teacher: isSame ? undefined : proposer,
      rollouts: setting("student.rollouts"),
      sampling: { ...DEFAULT_SAMPLING, maxTokens: setting("student.maxTokens") },
      concurrency: this.concurrency(student, proposer),
    };
  }

  cancelRequests(): void {
    this.requests.abort();
    this.requests = new AbortController();
  }

  dispose(): void {
    this.lifetime.abort();
    this.requests.abort();
    for (const owned of [this.log, this.datasets, this.health, this.secrets, this.builtInOnce, this.trainingChannel])
      owned?.dispose();
  }
}
