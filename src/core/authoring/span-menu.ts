import { splitUnits } from "../documents/sentences";
import { findAtoms } from "../task/markup";
import { contains, cut, overlaps, type Range, trim } from "../task/range";
import { excerpt, weight } from "../task/text";
import { ReplyFault } from "../models/structured/ask";
import type { Brief } from "./brief";

const MAX_SENTENCES = 4;
const MAX_LINES = 8;
const MIN_WEIGHT = 50;
const MAX_WEIGHT = 700;
const MAX_HIDDEN_SHARE = 0.6;
/** OpenAI refuses a schema with more than 1,000 enum values. */
const MAX_CHOICES = 500;

interface SpanChoice extends Range {
  label: string;
  first: number;
  last: number;
}

/** A passage cut into numbered sentences or lines, and the runs of them that would make a fair span. */
export class SpanMenu {
  readonly units: Range[];
  readonly choices: SpanChoice[];

  constructor(private readonly brief: Brief) {
    const { passage, syntax, span } = brief;
    const units = splitUnits(passage, syntax);
    this.units = span ? splitAtEdges(passage, units, span) : units;
    this.choices = span ? this.onlyChoice(span) : this.fairChoices();
  }

  /** The passage with "[n]" before each unit. */
  numbered(): string {
    const { passage } = this.brief;
    let shown = "";
    let position = 0;
    this.units.forEach((unit, index) => {
      const gap = passage.slice(position, unit.start);
      shown += `${index > 0 && !gap.includes("\n") ? `${gap.trimEnd()}\n` : gap}[${index + 1}] ${cut(passage, unit)}`;
      position = unit.end;
    });
    return shown + passage.slice(position);
  }

  /** The span that a label such as "3-5" names. A server that ignores the schema may name one that is not offered. */
  resolve(label: string): Range {
    if (this.brief.span) return this.brief.span;
    const numbers = label.match(/\d+/g)?.map(Number) ?? [];
    const [first, last] = [this.units[(numbers[0] ?? 0) - 1], this.units[(numbers.at(-1) ?? 0) - 1]];
    if (!first || !last || first.start > last.start) {
      throw new ReplyFault(`the span "${excerpt(label)}" is not a run of the numbers 1 to ${this.units.length}`);
    }
    const span = { start: first.start, end: last.end };
    const fault = spanFault(this.brief.passage, span);
    if (fault) throw new ReplyFault(fault);
    return span;
  }

  private onlyChoice(span: Range): SpanChoice[] {
    const inside = (unit: Range): boolean => overlaps(span, unit);
    return [{ ...this.choice(this.units.findIndex(inside), this.units.findLastIndex(inside)), ...span }];
  }

  private choice(first: number, last: number): SpanChoice {
    const [start, end] = [this.units[first]?.start ?? 0, this.units[last]?.end ?? 0];
    return { label: `${first + 1}-${last + 1}`, first, last, start, end };
  }

  private fairChoices(): SpanChoice[] {
    const { passage, syntax } = this.brief;
    const blocks = findAtoms(passage, syntax).filter((atom) => atom.kind === "code" && atom.display);
    let runs: SpanChoice[] = [];
    this.units.forEach((unit, first) => {
      const isCode = syntax === "code" || blocks.some((block) => contains(block, unit));
      const end = Math.min(this.units.length, first + (isCode ? MAX_LINES : MAX_SENTENCES));
      for (let last = first; last < end && (last === first || this.followsDirectly(last)); last++) {
        runs.push(this.choice(first, last));
      }
    });
    runs = runs.filter((run) => !spanFault(passage, run));

    const size = (run: Range): number => weight(cut(passage, run));
    const preferences: ((run: SpanChoice) => boolean)[] = [
      (run) => size(run) >= MIN_WEIGHT,
      (run) => run.first > 0,
      (run) => size(run) <= MAX_HIDDEN_SHARE * weight(passage),
      (run) => size(run) <= MAX_WEIGHT,
    ];
    // Each preference gives way when a short passage cannot meet it.
    for (const prefers of preferences) if (runs.some(prefers)) runs = runs.filter(prefers);
    const stride = Math.ceil(runs.length / MAX_CHOICES);
    return runs.filter((_, index) => index % stride === 0);
  }

  /** False where a heading, a fence or the like stands between a unit and the one before. */
  private followsDirectly(index: number): boolean {
    const gap = this.brief.passage.slice(this.units[index - 1]?.end, this.units[index]?.start);
    return !/[\p{L}`~]/u.test(gap);
  }
}

/** Why a span cannot make a task, if it cannot. */
export function spanFault(passage: string, span: Range): string | undefined {
  const [before, after] = [passage.slice(0, span.start), passage.slice(span.end)];
  if (!/[\p{L}\p{N}]/u.test(before + after))
    return "the span hides the whole passage, which leaves nothing to reason from";
  const hidden = cut(passage, span).trim();
  if (before.includes(hidden) || after.includes(hidden)) {
    return `the span "${excerpt(hidden)}" occurs more than once in the passage, which gives it away`;
  }
  return undefined;
}

function splitAtEdges(passage: string, units: Range[], span: Range): Range[] {
  const pieces = units.flatMap(({ start, end }) => {
    const edges = [start, ...[span.start, span.end].filter((edge) => edge > start && edge < end), end];
    if (edges.length === 2) return [{ start, end }];
    return edges.slice(1).map((edge, index) => trim(passage, { start: edges[index] ?? start, end: edge }));
  });
  const kept = pieces.filter((piece) => piece.end > piece.start);
  return kept.some((piece) => overlaps(piece, span)) ? kept : [...kept, span].sort((a, b) => a.start - b.start);
}
