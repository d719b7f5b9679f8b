import { promptHash } from "../hash";
import type { Measurement, Role, Task } from "../task/row";
import { luckOf } from "../statistics";

export const VERDICTS = ["too easy", "effective", "unsolved", "inconclusive"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** With more cut-off replies than this allows, the graded ones do not speak for the rest. */
const MIN_GRADED_SHARE = 0.75;
const LUCK_LIMIT = 0.01;

export const graded = ({ right, wrong }: Measurement): number => right + wrong;
const isMixed = ({ right, wrong }: Measurement): boolean => right > 0 && wrong > 0;

/** Rollouts that are still owed. A failed one is owed again; a cut-off one is not. */
export function rolloutsLeft(measurement: Measurement): number {
  if (isMixed(measurement) && !measurement.full) return 0;
  return Math.max(0, measurement.planned - graded(measurement) - measurement.cutOff);
}

export function verdictOf(measurement: Measurement): Verdict {
  if (isMixed(measurement)) return "effective";
  const isTelling = rolloutsLeft(measurement) === 0 && graded(measurement) >= MIN_GRADED_SHARE * measurement.planned;
  return !isTelling ? "inconclusive" : measurement.right > 0 ? "too easy" : "unsolved";
}

/**
 * A fair estimate of the pass rate. Stopping at the first mixed outcome would pull right/graded towards a half, so
 * for such a run it is the first reply's grade, which is the grade of the majority.
 */
export function passRateOf(measurement: Measurement): number {
  const { right, wrong, full } = measurement;
  return full ? right / (right + wrong) : (1 + Math.sign(right - wrong)) / 2;
}

/** The measurements that no edit has voided, oldest first. */
export function currentMeasurements(task: Task): Measurement[] {
  const hash = task.measurements?.length ? promptHash(task) : undefined;
  return task.measurements?.filter((measurement) => measurement.promptHash === hash) ?? [];
}

/** The latest one in a role, by any model unless one is named. */
export function measurementOf(task: Task, role: Role, model?: string): Measurement | undefined {
  return currentMeasurements(task).findLast((found) => found.role === role && (model ?? found.model) === found.model);
}

export function withMeasurement(task: Task, measurement: Measurement): Measurement[] {
  const others = currentMeasurements(task).filter(
    ({ role, model }) => role !== measurement.role || model !== measurement.model,
  );
  return [...others, measurement];
}

export function isTooEasy(task: Task, student: string): boolean {
  const measurement = measurementOf(task, "student", student);
  return measurement !== undefined && verdictOf(measurement) === "too easy";
}

export function beatsGuessing(measurement: Measurement, optionCount: number): boolean {
  return luckOf(measurement.right, graded(measurement), 1 / optionCount) < LUCK_LIMIT;
}

/** For a task that the student never solved: whether the model that made it can. */
export function teacherGapOf(task: Task, student?: string): "teacher solves" | "neither solves" | undefined {
  const [own, teacher] = [measurementOf(task, "student", student), measurementOf(task, "teacher")];
  if (!own || !teacher || verdictOf(own) !== "unsolved" || verdictOf(teacher) === "inconclusive") return undefined;
  return teacher.right >= teacher.wrong ? "teacher solves" : "neither solves";
}
