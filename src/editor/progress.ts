import * as vscode from "vscode";
import { withoutLinks } from "./errors";

/** Shows a notification with a Cancel button while `work` runs. Undefined when `controller` was aborted. */
export async function withCancellableProgress<T>(
  title: string,
  controller: AbortController,
  work: (report: (message: string) => void) => Promise<T>,
): Promise<T | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  try {
    return await vscode.window.withProgress(options, (progress, token) => {
      token.onCancellationRequested(() => controller.abort());
      return work((message) => progress.report({ message: withoutLinks(message) }));
    });
  } catch (error) {
    if (controller.signal.aborted) return undefined;
    throw error;
  }
}
