import type { Range } from "../task/range";
import { Column } from "./columns";

/** What is known of a file of lines without reading it again: a few numbers for each line. A row is a line, from 0. */
export abstract class LineIndex {
  /** What is saved beside the columns. */
  facts = { count: 0, brokenLines: [] as number[], names: [] as string[] };
  protected readonly ends = new Column();
  private readonly numbers = new Map<string, number>();

  abstract get columns(): Column[];

  get lineCount(): number {
    return this.ends.length;
  }

  get byteCount(): number {
    return this.ends.at(this.lineCount - 1);
  }

  /** Lines that could not be read, counted from 1. */
  get brokenLines(): readonly number[] {
    return this.facts.brokenLines;
  }

  bytesOf(row: number): Range {
    return { start: this.ends.at(row - 1), end: this.ends.at(row) };
  }

  add(line: Buffer): void {
    this.describe(line);
    this.ends.push(this.byteCount + line.length);
  }

  /** For a line that is unchanged from that row of an earlier index. */
  carryOver(line: Buffer, earlier: this, row: number): void {
    if (this.describeAs?.(earlier, row)) this.ends.push(this.byteCount + line.length);
    else this.add(line);
  }

  /** The text that a number in a column stands for. */
  nameOf(number: number): string {
    return this.facts.names[number - 1] ?? "";
  }

  /** From 1. Undefined for a text that no line has. */
  numberOf(name: string): number | undefined {
    const { names } = this.facts;
    while (this.numbers.size < names.length) this.numbers.set(names[this.numbers.size] ?? "", this.numbers.size + 1);
    return this.numbers.get(name);
  }

  protected readonly numbered = (name: string): number => this.numberOf(name) ?? this.facts.names.push(name);

  /** Gives each of its own columns one more value. */
  protected abstract describe(line: Buffer): void;

  /** The same without reading the line. False where it cannot. */
  protected describeAs?(earlier: this, row: number): boolean;
}
