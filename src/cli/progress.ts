import { plural } from "../core/task/text";
import { say, type Shell } from "./shell";

const LINE_EVERY_MS = 2000;
const READING_EVERY_MS = 10_000;
const SAME_REASON_EVERY_MS = 60_000;

/** Progress on standard error, without flooding a log. */
export class Progress {
  private lastLine = 0;
  private lastReadingLine = Date.now();
  private recent = { since: 0, reasons: new Set<string>() };

  constructor(private readonly shell: Shell) {}

  readonly step = (done: number, total: number, remark?: string): void => {
    if (!remark && done < total && Date.now() - this.lastLine < LINE_EVERY_MS) return;
    this.lastLine = Date.now();
    say(this.shell.stderr, `[${done}/${total}]${remark ? ` ${remark}` : ""}`);
  };

  /** A library takes minutes to read, and one book should pass without a word. */
  readonly reading = (path: string, passages: number): void => {
    if (Date.now() - this.lastReadingLine < READING_EVERY_MS) return;
    this.lastReadingLine = Date.now();
    say(this.shell.stderr, `Reading ${path}: ${plural(passages, "passage")} in all so far.`);
  };

  readonly wait = (reason: string): void => {
    // Hundreds of requests can take turns at giving the same few reasons.
    if (Date.now() - this.recent.since > SAME_REASON_EVERY_MS) this.recent = { since: Date.now(), reasons: new Set() };
    if (!this.recent.reasons.has(reason)) say(this.shell.stderr, `  ${reason}`);
    this.recent.reasons.add(reason);
  };
}
