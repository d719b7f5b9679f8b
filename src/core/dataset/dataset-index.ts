import { contentOf } from "../task/question";
import type { Task } from "../task/row";
import { Column, KeyColumn, keyOf } from "./columns";
import { LineIndex } from "./line-index";
import { parseBytes } from "./rows";

export const contentKey = (task: Task): number => keyOf(contentOf(task));

/** Which tasks a dataset has, and where. */
export class DatasetIndex extends LineIndex {
  readonly ids = new KeyColumn();
  readonly passageHashes = new KeyColumn();
  private readonly contents = new KeyColumn();
  /** 0 for a line that is not a task. */
  private readonly sources = new Column();

  constructor(private readonly path: string) {
    super();
  }

  get columns(): Column[] {
    return [this.ends, this.ids, this.passageHashes, this.contents, this.sources];
  }

  get taskCount(): number {
    return this.facts.count;
  }

  /** The line of the task with this content, counted from 1. */
  lineOf(content: number): number | undefined {
    return this.contents.rowOf(content) + 1 || undefined;
  }

  /** Tells whether a row so far has a task's id or content. */
  clashesAsOfNow(): (task: Task) => boolean {
    const [ids, contents] = [this.ids.asOfNow(), this.contents.asOfNow()];
    return (task) => ids.rowOf(keyOf(task.id)) >= 0 || contents.rowOf(contentKey(task)) >= 0;
  }

  /** "" stands for tasks with no source. */
  countsBySource(): [source: string, count: number][] {
    const counts = new Uint32Array(this.facts.names.length + 1);
    for (let row = 0; row < this.lineCount; row++) {
      const source = this.sources.at(row);
      counts[source] = (counts[source] ?? 0) + 1;
    }
    return this.facts.names.map((name, at) => [name, counts[at + 1] ?? 0]);
  }

  rowsOfSource(source: string, from: number, most: number): number[] {
    const [number = -1, sources] = [this.numberOf(source), this.sources.values];
    const rows: number[] = [];
    for (let row = from - 1; rows.length < most && (row = sources.indexOf(number, row + 1)) >= 0;) rows.push(row);
    return rows;
  }

  /** The last tasks at or after a row, in their order. */
  latestRows(from: number, most: number): number[] {
    const rows: number[] = [];
    for (let row = this.lineCount - 1; row >= from && rows.length < most; row--) {
      if (this.sources.at(row)) rows.push(row);
    }
    return rows.reverse();
  }

  protected describe(line: Buffer): void {
    const { task, problem } = parseBytes(line, this.path) ?? {};
    if (problem) this.facts.brokenLines.push(this.lineCount + 1);
    if (task) this.facts.count++;
    this.ids.push(keyOf(task?.id));
    this.passageHashes.push(keyOf(task?.source?.hash));
    this.contents.push(task ? contentKey(task) : 0);
    this.sources.push(task ? this.numbered(task.source?.path ?? "") : 0);
  }

  protected override describeAs(earlier: this, row: number): boolean {
    const source = earlier.sources.at(row);
    if (!source) return false;
    this.facts.count++;
    this.ids.push(earlier.ids.at(row));
    this.passageHashes.push(earlier.passageHashes.at(row));
    this.contents.push(earlier.contents.at(row));
    this.sources.push(this.numbered(earlier.nameOf(source)));
    return true;
  }
}
