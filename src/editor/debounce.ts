import type * as vscode from "vscode";

/** Runs `work` once things have been quiet for a moment. */
export class Debounced implements vscode.Disposable {
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly delayMs: number,
    private readonly work: () => unknown,
  ) {}

  readonly request = (): void => {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.work, this.delayMs);
  };

  dispose(): void {
    clearTimeout(this.timer);
  }
}
