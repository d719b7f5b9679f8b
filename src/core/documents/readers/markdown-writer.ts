import type { Range } from "../../task/range";
import type { Edit } from "../mapped-text";

/**
 * Walks forward through HTML and gathers the edits that turn it into Markdown. Whatever is not kept is dropped.
 * Breaks and opening marks wait for the next text, so that empty elements leave nothing behind.
 */
export class MarkdownWriter {
  /** What starts each new line: the indentation of a list, or the bar of a quotation. */
  prefix = "";
  private readonly edits: Edit[] = [];
  private read = 0;
  private started = false;
  private lineEnds = 0;
  private gap = "";
  private marker: string | undefined;
  private marks: string[] = [];

  get atLineStart(): boolean {
    return !this.started || this.lineEnds > 0 || this.marker !== undefined;
  }

  /** One line end for a new line, two for a new paragraph. */
  breakLine(lineEnds: 1 | 2): void {
    if (this.marker === undefined) this.lineEnds = Math.max(this.lineEnds, lineEnds);
  }

  space(written = " "): void {
    if (written.includes("\n") || !this.gap) this.gap = this.gap.includes("\n") ? this.gap + written : written;
  }

  /** Runs `write` with the first line that it writes starting with `marker`, and the rest with `indent`. */
  hanging(marker: string, indent: string, write: () => void): void {
    const { prefix } = this;
    const outer = this.marker;
    this.marker = (outer ?? prefix) + marker;
    this.prefix += indent;
    write();
    this.prefix = prefix;
    if (this.marker !== undefined) this.marker = outer;
  }

  /** Runs `write` between two marks, unless it writes nothing. */
  between(open: string, close: string, write: () => void): void {
    const waiting = this.marks.push(open);
    write();
    if (this.marks.length >= waiting) this.marks.pop();
    else this.append(close);
  }

  /** Adds text straight after the last that was written, ahead of any waiting space. */
  append(text: string): void {
    this.edits.push({ start: this.read, end: this.read, text });
  }

  keep(range: Range): void {
    const lead = this.lineEnds > 0 ? "\n".repeat(this.lineEnds) : this.gap;
    const margin = this.marker ?? (this.lineEnds > 0 ? this.prefix : "");
    const text = (this.started ? lead : "") + margin + this.marks.join("");
    // The tags go in an edit of their own, so that selecting one does not select the text that is put in.
    if (range.start > this.read) this.edits.push({ start: this.read, end: range.start, text: "" });
    if (text) this.edits.push({ start: range.start, end: range.start, text });
    this.read = range.end;
    this.started = true;
    this.lineEnds = 0;
    this.gap = "";
    this.marker = undefined;
    this.marks = [];
  }

  replace({ start, end }: Range, text: string): void {
    this.keep({ start, end });
    this.edits.push({ start, end, text });
  }

  finish(length: number): Edit[] {
    return [...this.edits, { start: this.read, end: length, text: "" }];
  }
}
