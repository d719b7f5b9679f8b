import { Column, keyOf } from "../dataset/columns";
import type { Dataset } from "../dataset/dataset";
import type { JournalIndex } from "../dataset/journal-index";
import type { DraftFacet } from "../dataset/journal-values";
import { pacer } from "../pace";
import type { Draft } from "../task/draft";

const ROWS_PER_TURN = 4096;

/** The drafts that await a decision, of which there may be far too many to hold. None is read until it is asked for. */
export class OpenDrafts {
  private constructor(
    private readonly dataset: Dataset,
    readonly index: JournalIndex<Draft, DraftFacet>,
    /** Of the index, in the order of saving. */
    readonly rows: Float64Array,
  ) {}

  /** `except` holds ids. */
  static async of(dataset: Dataset, except: readonly string[] = []): Promise<OpenDrafts> {
    const [index, { ids }] = await Promise.all([dataset.drafts.index(), dataset.index()]);
    const passed = new Set(except.map((id) => index.rowOf(keyOf(id))));
    const [rows, pause] = [new Column(), pacer()];
    for (let row = 0, end = index.lineCount; row < end; row++) {
      // A crash between the two steps of accepting leaves the draft of a task that is in the dataset.
      const isOpen = index.isCurrent(row) && (index.facets.replaces.at(row) || ids.rowOf(index.keys.at(row)) < 0);
      if (isOpen && !passed.has(row)) rows.push(row);
      if (row % ROWS_PER_TURN === 0) await pause();
    }
    return new OpenDrafts(dataset, index, rows.values);
  }

  get count(): number {
    return this.rows.length;
  }

  /** The rows of each source's drafts. "" stands for none. */
  bySource(): Map<string, Float64Array> {
    const groups: Column[] = [];
    for (let at = 0; at < this.rows.length; at++) {
      const row = this.rows[at] ?? 0;
      (groups[this.index.facets.source.at(row)] ??= new Column()).push(row);
    }
    return new Map(groups.flatMap((rows, source) => [[this.index.nameOf(source), rows.values] as const]));
  }

  /** Rows of one source, by their place in it. */
  inReadingOrder(rows: Float64Array): Float64Array {
    const { lineCount, facets } = this.index;
    // One number holds both, since a sort that calls back would hold up the editor.
    const furthest = Math.floor(Number.MAX_SAFE_INTEGER / lineCount) - 1;
    const packed = rows.map((row) => Math.min(facets.place.at(row), furthest) * lineCount + row);
    return packed.sort().map((both) => both % lineCount);
  }

  /** As they are now. Those that have been decided meanwhile are left out. */
  async *read(rows = this.rows): AsyncGenerator<Draft> {
    for await (const [, draft] of this.dataset.drafts.entries(rows.map((row) => this.index.keys.at(row)))) yield draft;
  }
}

/** `except` holds ids. */
export async function countDrafts(dataset: Dataset, except: readonly string[] = []): Promise<number> {
  return (await OpenDrafts.of(dataset, except)).count;
}

/** Undefined once it has been decided. */
export async function findDraft(dataset: Dataset, id: string): Promise<Draft | undefined> {
  const draft = await dataset.drafts.get(id);
  return draft?.replaces || !(await dataset.has(id)) ? draft : undefined;
}

/** Those that were saved last, in the order of saving. */
export async function latestDrafts(dataset: Dataset, most: number): Promise<Draft[]> {
  const open = await OpenDrafts.of(dataset);
  const drafts: Draft[] = [];
  for await (const draft of open.read(open.rows.subarray(Math.max(0, open.count - most)))) drafts.push(draft);
  return drafts;
}
