import * as vscode from "vscode";
import { GooseError, messageOf } from "../core/errors";
import { ModelError, type ModelFault } from "../core/models/chat";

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

export const openSetting = (name: string): Remedy =>
  runCommand("Open Setting", "workbench.action.openSettings", `goldenGoose.${name}`);

export const SET_UP_SERVER = runCommand("Set Up Server", "goldenGoose.setUpServer");

const MODEL_REMEDIES: Partial<Record<ModelFault, Remedy>> = {
  address: SET_UP_SERVER,
  model: SET_UP_SERVER,
  key: runCommand("Set API Key", "goldenGoose.setApiKey"),
};

/** Logs an error, and puts it into words and buttons. */
export function explainError(error: unknown, log: vscode.LogOutputChannel): { text: string; remedies: Remedy[] } {
  if (!(error instanceof GooseError)) {
    log.error(error instanceof Error ? error : String(error));
    const showLog = { label: "Show Log", run: () => Promise.resolve(log.show()) };
    return { text: `Golden Goose met an unexpected fault: ${messageOf(error)}`, remedies: [showLog] };
  }
  log.warn(error.message);
  const remedy = error instanceof ModelError ? MODEL_REMEDIES[error.fault] : undefined;
  return { text: error.message, remedies: error instanceof FixableError ? error.remedies : remedy ? [remedy] : [] };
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
