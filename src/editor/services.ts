import { join } from "node:path";
import * as vscode from "vscode";
import { originOf } from "../core/models/address";
import type { ChatModel } from "../core/models/chat";
import type { Concurrency } from "../core/pool";
import { DEFAULT_SAMPLING } from "../core/quality/rollouts";
import { isOnThisMachine } from "../core/this-machine";
import type { MeasureOptions } from "../core/workflows/measure";
import type { BuiltIn } from "./built-in/built-in";
import { Datasets } from "./datasets";
import { remoteMachine } from "./destinations";
import { addressesFor, type ModelRole } from "./model-addresses";
import { ModelHealth } from "./model-health";
import { ServerConnections } from "./server-connections";
import { setting } from "./settings";

export type { ModelRole };

/** What the commands and the panel share. */
export class Services implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("Golden Goose", { log: true });
  readonly datasets: Datasets;
  /** Aborted when the extension stops. */
  readonly lifetime = new AbortController();
  /** Aborted to cancel every model request at once, those of drafts no longer shown included. */
  requests = new AbortController();
  readonly health: ModelHealth;
  private readonly connections: ServerConnections;
  private builtInOnce?: Promise<BuiltIn>;
  private trainingChannel?: vscode.OutputChannel;

  constructor(readonly context: vscode.ExtensionContext) {
    this.datasets = new Datasets(context.workspaceState, join(context.globalStorageUri.fsPath, "samples"));
    this.health = new ModelHealth(context.secrets);
    this.connections = new ServerConnections(this, context.globalState);
  }

  get trainingLog(): vscode.OutputChannel {
    return (this.trainingChannel ??= vscode.window.createOutputChannel("Golden Goose Training"));
  }

  async model(role: ModelRole = "server"): Promise<ChatModel> {
    const addresses = addressesFor(role);
    if (addresses.length > 0) return this.connections.to(addresses);
    return (await this.builtIn()).model();
  }

  builtIn(): Promise<BuiltIn> {
    return (this.builtInOnce ??= import("./built-in/built-in").then(({ BuiltIn }) => new BuiltIn(this.context)));
  }

  /** How much work keeps these models busy. It follows their servers during a run. */
  async concurrency(...models: (ChatModel | undefined)[]): Promise<Concurrency> {
    const { concurrencyFor } = await import("../core/models/scheduler");
    return concurrencyFor(...models.map((model) => model && this.connections.modelBehind(model)));
  }

  async measureOptions(): Promise<MeasureOptions> {
    const student = await this.model("student");
    const hasProposer = setting("server.url") || (await (await this.builtIn()).find());
    const proposer = hasProposer ? await this.model() : undefined;
    const isSame = proposer && this.connections.modelBehind(proposer) === this.connections.modelBehind(student);
    return {
      student,
      teacher: isSame ? undefined : proposer,
      rollouts: setting("student.rollouts"),
      sampling: { ...DEFAULT_SAMPLING, maxTokens: setting("student.maxTokens") },
      concurrency: await this.concurrency(student, proposer),
    };
  }

  async secret(kind: "server" | "trainer", url: string): Promise<string | undefined> {
    return this.context.secrets.get(secretName(kind, url));
  }

  async saveSecret(kind: "server" | "trainer", url: string, secret: string): Promise<void> {
    const name = secretName(kind, url);
    await (secret ? this.context.secrets.store(name, secret) : this.context.secrets.delete(name));
  }

  cancelRequests(): void {
    this.requests.abort();
    this.requests = new AbortController();
  }

  dispose(): void {
    this.lifetime.abort();
    this.requests.abort();
    for (const owned of [this.log, this.datasets, this.health, this.trainingChannel]) owned?.dispose();
  }
}

/**
 * A key belongs to one origin, so changing the address never sends it somewhere new. All windows share one store,
 * and in a remote one localhost is another machine's.
 */
function secretName(kind: "server" | "trainer", url: string): string {
  const origin = originOf(url);
  const machine = isOnThisMachine(origin) && remoteMachine();
  return machine ? `${kind} ${origin} on ${machine}` : `${kind} ${origin}`;
}
