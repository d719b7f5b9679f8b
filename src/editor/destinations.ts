import { hostname } from "node:os";
import * as vscode from "vscode";
import { GooseError } from "../core/errors";
import { originOf } from "../core/models/address";
import { isOnThisMachine, refusalOf } from "../core/this-machine";
import { FixableError, openSetting } from "./errors";
import { setting } from "./settings";

const AGREED = "originsAgreedTo";
/** The only spellings of this machine that the editor never hands to a proxy. */
const NEVER_PROXIED = ["localhost", "127.0.0.1", "[::1]"];
const PROXY_VARIABLES = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"];

/** In a remote window the extension runs beside the files, and not where the user sits. */
export const remoteMachine = (): string | undefined => (vscode.env.remoteName ? hostname() : undefined);

/** Throws when goldenGoose.localOnly forbids any contact with the address. */
export function assertAllowed(url: string): void {
  if (!setting("localOnly")) return;
  const origin = originOf(url);
  const refusal = !isOnThisMachine(origin)
    ? refusalOf(origin, "the setting Local Only")
    : mayBeProxied(origin) &&
      `The editor would reach ${origin} through your proxy, which the setting Local Only forbids. Use localhost or 127.0.0.1 in the address.`;
  if (refusal) throw new FixableError(refusal, openSetting("localOnly"));
}

function mayBeProxied(origin: string): boolean {
  if (NEVER_PROXIED.includes(new URL(origin).hostname)) return false;
  const named = [vscode.workspace.getConfiguration("http").get("proxy"), ...PROXY_VARIABLES.map((v) => process.env[v])];
  return named.some(Boolean);
}

/** Asks before the user's text first goes to another machine, and remembers a yes. */
export class Consent {
  /** Parallel requests wait for one answer. */
  private readonly asking = new Map<string, Promise<boolean>>();

  constructor(private readonly memory: vscode.Memento) {}

  async require(origin: string): Promise<void> {
    if (isOnThisMachine(origin) || this.agreed.includes(origin)) return;
    const answer = this.asking.get(origin) ?? this.ask(origin).finally(() => this.asking.delete(origin));
    this.asking.set(origin, answer);
    if (!(await answer)) throw new GooseError(`Nothing was sent to ${origin}, since you did not agree to it.`);
  }

  private get agreed(): string[] {
    return this.memory.get<string[]>(AGREED, []);
  }

  private async ask(origin: string): Promise<boolean> {
    const detail = [
      `${origin} is not on this machine. It will get the passages and tasks that you work on, and whoever runs it can read them.`,
      origin.startsWith("http:") && "The connection is not encrypted.",
      "You are asked once for each address.",
    ];
    const options = { modal: true, detail: detail.filter(Boolean).join("\n\n") };
    const choice = await vscode.window.showWarningMessage(
      `Send your text to ${new URL(origin).host}?`,
      options,
      "Send",
    );
    if (choice) await this.memory.update(AGREED, [...this.agreed, origin]);
    return choice !== undefined;
  }
}
