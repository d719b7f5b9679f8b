import * as vscode from "vscode";
import { GooseError, messageOf } from "../core/errors";
import { ModelError } from "../core/models/chat";
import type { ModelAddress } from "./model-addresses";

/** A button beside an error. */
export interface Remedy {
  label: string;
  run(): Thenable<unknown>;
}

export class FixableError extends GooseError {
  readonly remedies: Remedy[];

  constructor(message: string, ...remedies: Remedy[]) {
    super(message);
    this.remedies = remedies;
  }
}

export const runCommand = (label: string, command: string, ...args: unknown[]): Remedy => ({
  label,
  run: () => vscode.commands.executeCommand(command, ...args),
});

export const openSetting = (name: string): Remedy => ({
  label: "Open Setting",
  run() {
    // In a remote window the User tab hides every address, since those belong to a machine.
    const command = `workbench.action.${vscode.env.remoteName ? "openRemoteSettings" : "openSettings"}`;
    return vscode.commands.executeCommand(command, { query: `goldenGoose.${name}` });
  },
});

export const SET_UP_SERVER = runCommand("Set Up Server", "goldenGoose.setUpServer");
export const CHOOSE_BUILT_IN = runCommand("Choose Another Model", "goldenGoose.setUpBuiltIn");
export const CHECK_CONNECTIONS = runCommand("Check Connections", "goldenGoose.doctor");
const openEditorSetting = (label: string, name: string): Remedy =>
  runCommand(label, "workbench.action.openSettings", name);

type Culprit = ModelAddress | "built-in";
const culprits = new WeakMap<ModelError, Culprit>();

/** Records which model an error came from, so that its buttons lead to that model's settings. */
export function blame(error: unknown, culprit: Culprit): void {
  if (error instanceof ModelError) culprits.set(error, culprit);
}

export function remediesFor(error: GooseError): Remedy[] {
  if (error instanceof FixableError) return error.remedies;
  const culprit = error instanceof ModelError && culprits.get(error);
  if (!culprit) return [];
  if (culprit === "built-in") return [CHOOSE_BUILT_IN, SET_UP_SERVER];
  const change = (name: string, label: string, step: string): Remedy =>
    culprit.urlSetting === "server.url" && name.startsWith("server.")
      ? runCommand(label, "goldenGoose.setUpServer", step)
      : openSetting(name);
  const changeModel = change(culprit.modelSetting, "Choose Model", "model");
  switch (error.fault) {
    case "address":
      return [change(culprit.urlSetting, "Change Address", "address")];
    case "key":
      return [runCommand("Set API Key", "goldenGoose.setApiKey", culprit.url)];
    case "model":
      return [changeModel];
    case "context":
      return [CHECK_CONNECTIONS, changeModel];
    case "proxy":
      return [openEditorSetting("Proxy Settings", "http.proxy")];
    case "certificate":
      return [openEditorSetting("Certificate Settings", "http.systemCertificates")];
    case "quota":
    case "server":
      return [CHECK_CONNECTIONS];
  }
}

/** Logs an error, and puts it into words and buttons. */
export function explainError(error: unknown, log: vscode.LogOutputChannel): { text: string; remedies: Remedy[] } {
  if (!(error instanceof GooseError)) {
    log.error(error instanceof Error ? error : String(error));
    const showLog = { label: "Show Log", run: () => Promise.resolve(log.show()) };
    return { text: `Golden Goose met an unexpected fault: ${messageOf(error)}`, remedies: [showLog] };
  }
  log.warn(error.message);
  return { text: error.message, remedies: remediesFor(error) };
}

/** Notifications turn `[text](command:…)` into links, and messages quote documents and servers. */
export const withoutLinks = (text: string): string => text.replaceAll("](", "] (");

function offer(shown: Thenable<string | undefined>, remedies: readonly Remedy[]): void {
  void shown
    .then((label) => remedies.find((remedy) => remedy.label === label)?.run())
    .then(undefined, (error: unknown) => vscode.window.showErrorMessage(withoutLinks(messageOf(error))));
}

export function showError(error: unknown, log: vscode.LogOutputChannel): void {
  const { text, remedies } = explainError(error, log);
  offer(vscode.window.showErrorMessage(withoutLinks(text), ...remedies.map(({ label }) => label)), remedies);
}

/** A notification with buttons, which nobody waits for. */
export function tell(text: string, ...remedies: Remedy[]): void {
  offer(vscode.window.showInformationMessage(withoutLinks(text), ...remedies.map(({ label }) => label)), remedies);
}
