import { say, type Shell } from "./shell";

const LINE_EVERY_MS = 2000;

/** Progress on standard error, without flooding a log. */
export class Progress {
  private lastLine = 0;
  private lastWait = "";

  constructor(private readonly shell: Shell) {}

  readonly step = (done: number, total: number, remark?: string): void => {
    if (!remark && done < total && Date.now() - this.lastLine < LINE_EVERY_MS) return;
    this.lastLine = Date.now();
    say(this.shell.stderr, `[${done}/${total}]${remark ? ` ${remark}` : ""}`);
  };

  readonly wait = (reason: string): void => {
    if (reason !== this.lastWait) say(this.shell.stderr, `  ${(this.lastWait = reason)}`);
  };
}
