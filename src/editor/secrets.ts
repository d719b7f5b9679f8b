import type * as vscode from "vscode";
import { originOf } from "../core/models/address";
import { isOnThisMachine } from "../core/this-machine";
import { remoteMachine } from "./destinations";

export type SecretKind = "server" | "trainer";

/** Keys and tokens, in the editor's secret storage. */
export class Secrets implements vscode.Disposable {
  /** Reading one means asking the window, which may be busy drawing or across a network. */
  private readonly known = new Map<string, Promise<string | undefined>>();
  private readonly listener: vscode.Disposable;

  constructor(private readonly storage: vscode.SecretStorage) {
    this.listener = storage.onDidChange(({ key }) => this.known.delete(key));
  }

  async get(kind: SecretKind, url: string): Promise<string | undefined> {
    const name = nameOf(kind, url);
    const secret = this.known.get(name) ?? Promise.resolve(this.storage.get(name));
    this.known.set(name, secret);
    return secret.catch((error: unknown) => {
      this.known.delete(name);
      throw error;
    });
  }

  /** An empty one is removed. */
  async save(kind: SecretKind, url: string, secret: string): Promise<void> {
    const name = nameOf(kind, url);
    await (secret ? this.storage.store(name, secret) : this.storage.delete(name));
    this.known.delete(name);
  }

  dispose(): void {
    this.listener.dispose();
  }
}

/**
 * A key belongs to one origin, so changing the address never sends it somewhere new. All windows share one store,
 * and in a remote one localhost is another machine's.
 */
function nameOf(kind: SecretKind, url: string): string {
  const origin = originOf(url);
  const machine = isOnThisMachine(origin) && remoteMachine();
  return machine ? `${kind} ${origin} on ${machine}` : `${kind} ${origin}`;
}
