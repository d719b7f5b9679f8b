import { contentHash } from "../hash";
import type { Finding } from "../task/finding";
import { rightOption } from "../task/question";
import type { Task } from "../task/row";
import { excerpt } from "../task/text";
import { agreement, fingerprint } from "./fingerprint";

export const REPEATED_ID = "repeated-id";
export const DUPLICATE_TASK = "duplicate-task";
export const NEAR_DUPLICATE = "near-duplicate";

const NEAR = 0.7;
/** Each band is one chance to meet a similar task without comparing every pair. */
const BANDS = 8;

interface Seen {
  line: number;
  question: Uint16Array;
  answer: Uint16Array;
}

/** Finds rows that repeat an earlier row of the same file. */
export class Repeats {
  private readonly lineOfId = new Map<string, number>();
  private readonly lineOfContent = new Map<string, number>();
  private readonly bands = Array.from({ length: BANDS }, () => new Map<number, Seen>());

  *check(task: Task, line: number): Generator<Finding> {
    const sameId = task.id === undefined ? undefined : firstLine(this.lineOfId, task.id, line);
    if (sameId)
      yield {
        rule: REPEATED_ID,
        severity: "error",
        message: `The id "${excerpt(task.id ?? "")}" is also on line ${sameId}.`,
      };
    const twin = firstLine(this.lineOfContent, contentHash(task), line);
    const near = twin ? undefined : this.findNear(task, line);
    if (twin) yield { rule: DUPLICATE_TASK, severity: "error", message: `The same task is on line ${twin}.` };
    if (near)
      yield {
        rule: NEAR_DUPLICATE,
        severity: "warning",
        message: `The question and answer are nearly those of line ${near}.`,
      };
  }

  /** Two tasks on one passage are not near each other unless they also hide much the same text. */
  private findNear(task: Task, line: number): number | undefined {
    const own: Seen = { line, question: fingerprint(task.question), answer: fingerprint(rightOption(task) ?? "") };
    let near: number | undefined;
    this.bands.forEach((band, slot) => {
      const parts = [own.question[slot], own.question[slot + BANDS], own.answer[slot]];
      const key = parts.reduce<number>((mixed, part) => Math.imul(mixed, 0x9e3779b1) ^ (part ?? 0), 1) >> 1;
      const other = band.get(key);
      if (!other) band.set(key, own);
      else if (agreement(own.question, other.question) >= NEAR && agreement(own.answer, other.answer) >= NEAR)
        near ??= other.line;
    });
    return near;
  }
}

function firstLine(lines: Map<string, number>, key: string, line: number): number | undefined {
  const first = lines.get(key);
  if (first === undefined) lines.set(key, line);
  return first;
}
