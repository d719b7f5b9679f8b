import * as z from "zod";
import { parseJson } from "../json";
import { FORMAT_VERSION } from "../task/row";
import { Column, KeyColumn, keyOf } from "./columns";
import { decodeLine } from "./decode-line";
import { LineIndex } from "./line-index";
import { assertKnownVersion } from "./newer-format";

const entrySchema = z.object({ version: z.number(), key: z.string(), value: z.unknown() });

/** A null value removes its key. */
export type Entry<Value> = readonly [key: string, value: Value | null];

/** What can be asked of every value without reading it. `numbered` turns a text that many share into a number. */
export type Facets<Value, Facet extends string> = Record<
  Facet,
  (value: Value, numbered: (name: string) => number) => number
>;

export const entryLine = ([key, value]: Entry<unknown>): string =>
  JSON.stringify({ version: FORMAT_VERSION, key, value });

/** Undefined for a line that is torn or broken by hand. */
export function parseEntry<Value>(line: Buffer, schema: z.ZodType<Value>, path: string): Entry<Value> | undefined {
  const json = parseJson(decodeLine(line, path)?.trim() ?? "");
  assertKnownVersion(json, path);
  const entry = entrySchema.safeParse(json).data;
  const value = entry?.value === null ? null : schema.safeParse(entry?.value).data;
  return entry && value !== undefined ? [entry.key, value] : undefined;
}

/** Which line holds the present value of each key. */
export class JournalIndex<Value, Facet extends string> extends LineIndex {
  readonly keys = new KeyColumn();
  readonly facets: Record<Facet, Column>;
  private readonly current = new Column();
  private readonly facetNames: Facet[];

  constructor(
    private readonly parse: (line: Buffer) => Entry<Value> | undefined,
    private readonly measures: Facets<Value, Facet>,
  ) {
    super();
    this.facetNames = Object.keys(measures) as Facet[];
    this.facets = Object.fromEntries(this.facetNames.map((name) => [name, new Column()])) as Record<Facet, Column>;
  }

  get columns(): Column[] {
    return [this.ends, this.keys, this.current, ...Object.values<Column>(this.facets)];
  }

  /** How many keys have a value. */
  get size(): number {
    return this.facts.count;
  }

  isCurrent(row: number): boolean {
    return this.current.at(row) === 1;
  }

  /** Undefined when the key has no value. */
  rowOf(key: number): number | undefined {
    const row = this.keys.rowOf(key);
    return this.isCurrent(row) ? row : undefined;
  }

  protected describe(line: Buffer): void {
    const [text, value = null] = this.parse(line) ?? [];
    if (text === undefined && line.toString().trim()) this.facts.brokenLines.push(this.lineCount + 1);
    const key = keyOf(text);
    const outdated = this.rowOf(key);
    if (outdated !== undefined) this.current.set(outdated, 0);
    this.facts.count += Number(value !== null) - Number(outdated !== undefined);
    this.keys.push(key);
    this.current.push(Number(value !== null));
    for (const name of this.facetNames)
      this.facets[name].push(value === null ? 0 : this.measures[name](value, this.numbered));
  }
}
