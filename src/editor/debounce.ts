import type * as vscode from "vscode";

/** Runs `work` a moment after it is asked for, once for all the requests in between. */
export class Debounced implements vscode.Disposable {
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly delayMs: number,
    private readonly work: () => unknown,
  ) {}

  readonly request = (): void => {
    // The wait is not renewed, or a running batch would hold every view still.
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.work();
    }, this.delayMs);
  };

  dispose(): void {
    clearTimeout(this.timer);
  }
}
