import { numberHash } from "../hash";
import { NumberMap } from "../number-map";
import type { Finding } from "../task/finding";
import { contentOf, rightOption } from "../task/question";
import type { Task } from "../task/row";
import { excerpt } from "../task/text";
import { withRoom } from "../typed-arrays";
import { agreement, FINGERPRINT_SIZE, writeFingerprint } from "./fingerprint";

export const REPEATED_ID = "repeated-id";
export const DUPLICATE_TASK = "duplicate-task";
export const NEAR_DUPLICATE = "near-duplicate";

const NEAR = 0.7;
/** Each band is one chance to meet a similar task without comparing every pair. */
const BANDS = 8;

/** A task has two fingerprints: its question's, then its answer's. */
const PER_TASK = 2 * FINGERPRINT_SIZE;

/** Finds rows that repeat an earlier row of the same file. */
export class Repeats {
  private readonly lineOfId = new NumberMap();
  private readonly lineOfContent = new NumberMap();
  /** The first task with each key, by its position among those that have fingerprints. */
  private readonly bands = Array.from({ length: BANDS }, () => new NumberMap());
  private readonly lines: number[] = [];
  private prints = new Uint16Array(0);

  *check(task: Task, line: number): Generator<Finding> {
    const sameId = task.id === undefined ? undefined : this.lineOfId.claim(numberHash(task.id), line);
    if (sameId)
      yield {
        rule: REPEATED_ID,
        severity: "error",
        message: `The id "${excerpt(task.id ?? "")}" is also on line ${sameId}.`,
      };
    const twin = this.lineOfContent.claim(numberHash(contentOf(task)), line);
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
    const position = this.lines.push(line) - 1;
    const question = position * PER_TASK;
    const answer = question + FINGERPRINT_SIZE;
    const prints = (this.prints = withRoom(this.prints, question + PER_TASK));
    writeFingerprint(task.question, prints, question);
    writeFingerprint(rightOption(task) ?? "", prints, answer);

    let near: number | undefined;
    this.bands.forEach((band, slot) => {
      const parts = [prints[question + slot], prints[question + slot + BANDS], prints[answer + slot]];
      const key = parts.reduce<number>((mixed, part) => Math.imul(mixed, 0x9e3779b1) ^ (part ?? 0), 1) >> 1;
      const other = band.claim(key, position);
      if (other === undefined || agreement(prints, question, other * PER_TASK) < NEAR) return;
      if (agreement(prints, answer, other * PER_TASK + FINGERPRINT_SIZE) >= NEAR) near ??= this.lines[other];
    });
    return near;
  }
}
