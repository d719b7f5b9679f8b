import { codeUnitsOf, unitTable } from "../code-units";
import { numberHash } from "../hash";
import { FNV_PRIME, FNV_START } from "../task/characters";
import { originalPassage } from "../task/question";
import type { Task } from "../task/row";

/** Passages that share this many characters, spaces aside, from the start of one, are cut from the same text. */
const OPENING_LENGTH = 120;

/** All that splitting keeps of a task: hashes and offsets, so that memory does not grow with the text. */
export interface Footprint {
  task: number;
  passage: number;
  opening: number;
  /** The opening that a passage would have if it began at each sentence or line of this one. */
  possibleOpenings: number[];
  /** Absent for a row that names no source. */
  source?: number;
  section?: number;
  start?: number;
  end?: number;
}

/** The latest task's, since tasks come in runs from one section. */
let place = { path: "", section: "", sourceKey: 0, sectionKey: 0 };

/** The keys of the task, passage, source and section are recorded, so what goes into them must never change. */
export function footprintOf(task: Task, id: string): Footprint {
  const { units, starts } = squeeze(originalPassage(task)?.passage ?? task.question);
  const { path, section = "", start, end } = task.source ?? {};
  if (path && (path !== place.path || section !== place.section)) {
    place = {
      path,
      section,
      sourceKey: numberHash(`source\0${path}`),
      sectionKey: numberHash(`section\0${path}\0${section}`),
    };
  }
  const opening = windowHash(units, 0);
  const possibleOpenings: number[] = [];
  for (const at of starts) {
    if (at + OPENING_LENGTH <= units.length) possibleOpenings.push(at === 0 ? opening : windowHash(units, at));
  }
  return {
    task: numberHash(`task\0${id}`),
    passage: numberHash(units),
    opening,
    possibleOpenings,
    source: path ? place.sourceKey : undefined,
    section: path ? place.sectionKey : undefined,
    start,
    end,
  };
}

const [SPACE, LINE_END, STOP, CLOSER, WIDE_STOP] = [1, 2, 3, 4, 5];
const ROLES = unitTable({ "\n": LINE_END, ".!?:": STOP, "\"'’”)]": CLOSER, "。！？": WIDE_STOP });

/** The passage without its spaces, and where each sentence or line starts in that. */
function squeeze(passage: string): { units: Uint16Array; starts: number[] } {
  const units = codeUnitsOf(passage);
  const roles = ROLES;
  const end = passage.length;
  const starts = [0];
  let latest = 0;
  let length = 0;
  for (let at = 0; at < end; at++) {
    const unit = units[at] ?? 0;
    const role = roles[unit] ?? 0;
    units[length] = unit;
    // Letters and spaces are nearly all of it, and a branch between the two could not be predicted.
    if (role <= 1) {
      length += 1 - role;
      continue;
    }
    if (role !== LINE_END) length++;
    if (role === CLOSER) continue;
    // A quote or a bracket may close after a full stop.
    const closers = at + 2 < end && role === STOP && roles[units[at + 1] ?? 0] === CLOSER ? 1 : 0;
    const next = at + 1 < end ? roles[units[at + 1 + closers] ?? 0] : 0;
    const isEnd = role !== STOP || next === SPACE || next === LINE_END;
    if (isEnd && latest !== length + closers) starts.push((latest = length + closers));
  }
  return { units: units.subarray(0, length), starts };
}

/** 52 bits from two rounds of FNV, two units at a time. It runs for every sentence, where SHA-256 would be too slow. */
function windowHash(units: Uint16Array, start: number): number {
  const end = Math.min(units.length, start + OPENING_LENGTH) - 1;
  let low = FNV_START;
  let high = 0x1e3779b9;
  for (let at = start; at < end; at += 2) {
    const pair = (units[at] ?? 0) | ((units[at + 1] ?? 0) << 16);
    low = Math.imul(low ^ pair, FNV_PRIME);
    high = Math.imul(high ^ pair ^ (high >>> 15), 0x5bd1e995);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}
