import type * as vscode from "vscode";
import { messageOf } from "../core/errors";
import { originOf } from "../core/models/address";
import { type ChatModel, ModelError } from "../core/models/chat";
import { connectServers } from "../core/models/scheduler";
import type { ServerSettings } from "../core/models/server";
import { assertAllowed, Consent } from "./destinations";
import { blame } from "./errors";
import type { ModelAddress } from "./model-addresses";
import type { Services } from "./services";
import { setting } from "./settings";

/** The editor's only way to a model server with the user's text. */
export class ServerConnections {
  /** Kept for what each has learnt of its servers. */
  private readonly schedulers = new Map<string, ChatModel>();
  private readonly behind = new WeakMap<ChatModel, ChatModel>();
  private readonly consent: Consent;

  constructor(
    private readonly services: Services,
    memory: vscode.Memento,
  ) {
    this.consent = new Consent(memory);
  }

  async to(addresses: ModelAddress[]): Promise<ChatModel> {
    const { health } = this.services;
    const origins = addresses.map((address) => this.originOf(address));
    const failed = (error: unknown): never => {
      const culprit = addresses.find((_, place) => messageOf(error).includes(`${origins[place]}/`)) ?? addresses[0];
      if (culprit) blame(error, culprit);
      throw error;
    };
    const scheduler = await this.scheduler(addresses).catch(failed);
    // Checked at each request, so that turning on Local Only also stops a batch that is running.
    const connection = health.watch({
      async name(signal, onWait) {
        origins.forEach(assertAllowed);
        return scheduler.name(signal, onWait).catch(failed);
      },
      chat: async (request) => {
        origins.forEach(assertAllowed);
        for (const origin of origins) await this.consent.require(origin);
        return scheduler.chat(request).catch(failed);
      },
    });
    this.behind.set(connection, scheduler);
    return connection;
  }

  /** Equal for two connections to one model. */
  modelBehind(model: ChatModel): ChatModel {
    return this.behind.get(model) ?? model;
  }

  private originOf(address: ModelAddress): string {
    try {
      return originOf(address.url);
    } catch (error) {
      const fault = new ModelError("address", messageOf(error));
      blame(fault, address);
      this.services.health.report(fault);
      throw fault;
    }
  }

  private async scheduler(addresses: ModelAddress[]): Promise<ChatModel> {
    const servers: ServerSettings[] = await Promise.all(
      addresses.map(async ({ url, model }) => ({ url, model, apiKey: await this.services.secrets.get("server", url) })),
    );
    const concurrency = setting("concurrency") || undefined;
    const identity = JSON.stringify([servers, concurrency]);
    const onNotice = (text: string): void => this.services.log.warn(text);
    const scheduler = this.schedulers.get(identity) ?? connectServers(servers, { concurrency, onNotice });
    this.schedulers.set(identity, scheduler);
    return scheduler;
  }
}
