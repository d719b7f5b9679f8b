import { shortHash } from "../hash";
import { originalPassage } from "../task/question";
import type { Task } from "../task/row";

/** Passages that share this many characters, spaces aside, from the start of one, are cut from the same text. */
const OPENING_LENGTH = 120;
/** An opening that starts more different passages than this is a template, and not shared material. */
const MOST_PASSAGES_PER_OPENING = 12;
const SENTENCE_GAP = /(?<=[.!?:]["'’”)\]]?)\s+|(?<=[。！？])|\n/;

/** All that splitting keeps of a task: hashes and offsets, so that memory does not grow with the text. */
export interface Footprint {
  task: number;
  passage: number;
  opening: number;
  /** Absent for a row that names no source. */
  source?: number;
  section?: number;
  start?: number;
  end?: number;
}

/** 52 bits, which a number holds exactly. Keys are recorded, so what goes into them must never change. */
const keyOf = (...parts: string[]): number => parseInt(shortHash(parts.join("\0")).slice(0, 13), 16);

const passageOf = (task: Task): string => originalPassage(task)?.passage ?? task.question;
const withoutSpaces = (text: string): string => text.replace(/\s+/g, "");

export function footprintOf(task: Task, id: string): Footprint {
  const text = withoutSpaces(passageOf(task));
  const { path, section = "", start, end } = task.source ?? {};
  return {
    task: keyOf("task", id),
    passage: keyOf("passage", text),
    opening: windowHash(text, 0),
    source: path ? keyOf("source", path) : undefined,
    section: path ? keyOf("section", path, section) : undefined,
    start,
    end,
  };
}

/** Reports pairs of tasks, by position, whose passages overlap. `tasks` gives the footprints' tasks in their order. */
export async function findOverlaps(
  footprints: readonly Footprint[],
  tasks: AsyncIterable<Task>,
  found: (one: number, other: number) => void,
): Promise<void> {
  findByOffsets(footprints, found);

  // Two cuts of one text overlap only if one holds the other's opening, so one hash for each passage is enough.
  const firstWithPassage = new Map<number, number>();
  const openedBy = new Map<number, number[]>();
  footprints.forEach(({ passage, opening }, position) => {
    const twin = firstWithPassage.get(passage);
    if (twin !== undefined) return found(twin, position);
    firstWithPassage.set(passage, position);
    if (!openedBy.get(opening)?.push(position)) openedBy.set(opening, [position]);
  });
  let position = 0;
  for await (const task of tasks) {
    for (const opening of possibleOpenings(passageOf(task))) {
      const others = openedBy.get(opening) ?? [];
      if (others.length > MOST_PASSAGES_PER_OPENING) continue;
      for (const other of others) if (other !== position) found(other, position);
    }
    position++;
  }
}

function findByOffsets(footprints: readonly Footprint[], found: (one: number, other: number) => void): void {
  const placed = footprints
    .flatMap(({ source, start, end }, position) =>
      source === undefined || start === undefined || end === undefined ? [] : { source, start, end, position },
    )
    .sort((one, other) => one.source - other.source || one.start - other.start);
  let furthest: (typeof placed)[number] | undefined;
  for (const range of placed) {
    if (furthest?.source === range.source && range.start < furthest.end) found(furthest.position, range.position);
    if (furthest?.source !== range.source || range.end > furthest.end) furthest = range;
  }
}

/** The opening that a passage would have if it began at each sentence or line of this one. */
function* possibleOpenings(passage: string): Generator<number> {
  const sentences = passage.split(SENTENCE_GAP).map(withoutSpaces).filter(Boolean);
  const text = sentences.join("");
  let start = 0;
  for (const sentence of sentences) {
    if (start + OPENING_LENGTH > text.length) return;
    yield windowHash(text, start);
    start += sentence.length;
  }
}

/** Two rounds of FNV, for 52 bits. It runs for every sentence, where SHA-256 would double the time of an export. */
function windowHash(text: string, start: number): number {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let at = start; at < Math.min(text.length, start + OPENING_LENGTH); at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at), 0x5bd1e995);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}
