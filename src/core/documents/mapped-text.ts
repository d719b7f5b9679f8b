import type { Range } from "../task/range";
import { firstIndex } from "./first-index";

/** Puts `text` in place of a range. */
export interface Edit extends Range {
  text: string;
}

/** A text that remembers where each of its characters stood in the original. */
export interface MappedText {
  text: string;
  toSource: (range: Range) => Range;
  fromSource: (range: Range) => Range;
}

/** What a reader returns. Its groups are in offsets of the original. */
export interface Reading {
  clean: MappedText;
  groups?: Range[];
  title?: string;
  macros?: Record<string, string>;
  /** In offsets of the clean text. */
  labels?: Map<string, number>;
}

/** One step of a reader: the edits that it wants made to the text so far. */
export type Pass = (text: string) => Edit[];

export function original(text: string): MappedText {
  const clamp = (offset: number): number => Math.min(Math.max(offset, 0), text.length);
  const same = ({ start, end }: Range): Range => ({ start: clamp(start), end: clamp(Math.max(start, end)) });
  return { text, toSource: same, fromSource: same };
}

export const runPasses = (input: MappedText, ...passes: Pass[]): MappedText =>
  passes.reduce((current, pass) => applyEdits(current, pass(current.text)), input);

/** Edits may come in any order. Of two that overlap, the one that starts first is made. */
export function applyEdits(input: MappedText, edits: Edit[]): MappedText {
  if (edits.length === 0) return input;
  const before = emptySide(edits.length);
  const after = emptySide(edits.length);
  const parts: string[] = [];
  let read = 0;
  let written = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < read || input.text.slice(edit.start, edit.end) === edit.text) continue;
    parts.push(input.text.slice(read, edit.start), edit.text);
    written += edit.start - read;
    record(before, edit.start, edit.end);
    record(after, written, written + edit.text.length);
    written += edit.text.length;
    read = edit.end;
  }
  parts.push(input.text.slice(read));
  const text = parts.join("");
  // Only the input's two functions are held, so that the text of each earlier pass can be collected.
  const { toSource, fromSource } = input;
  const clamp = original(text).toSource;
  return {
    text,
    toSource: (range) => toSource(translate(range, after, before)),
    fromSource: (range) => clamp(translate(fromSource(range), before, after)),
  };
}

/** Where the edits lie in the text on one side of a pass. */
interface Side {
  starts: Int32Array;
  ends: Int32Array;
  count: number;
}

const emptySide = (size: number): Side => ({ starts: new Int32Array(size), ends: new Int32Array(size), count: 0 });

function record(side: Side, start: number, end: number): void {
  side.starts[side.count] = start;
  side.ends[side.count++] = end;
}

/** An edge inside an edit moves out to the whole of its counterpart. Markup dropped at an edge stays outside. */
function translate(range: Range, from: Side, to: Side): Range {
  const character = (offset: number): Range => {
    const index = firstIndex(from.count, (at) => (from.starts[at] ?? 0) > offset) - 1;
    const past = offset - (from.ends[index] ?? 0);
    const end = to.ends[index] ?? 0;
    return past < 0 ? { start: to.starts[index] ?? 0, end } : { start: end + past, end: end + past + 1 };
  };
  const { start } = character(range.start);
  return { start, end: range.end > range.start ? character(range.end - 1).end : start };
}

export const rangeOf = (match: RegExpExecArray): Range => ({ start: match.index, end: match.index + match[0].length });

/** An edit for each match of a global pattern. */
export function replacing(text: string, pattern: RegExp, by: string | ((match: RegExpExecArray) => string)): Edit[] {
  return Array.from(text.matchAll(pattern), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
    text: typeof by === "string" ? by : by(match),
  }));
}
