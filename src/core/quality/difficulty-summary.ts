import type { Task } from "../task/row";
import { percent, plural } from "../task/text";
import { graded, measurementOf, passRateOf, teacherGapOf, type Verdict, verdictOf, VERDICTS } from "./difficulty";
import { type Estimate, estimateShare } from "../statistics";

/** A mean of per-task pass rates. Tasks, not rollouts, are the independent trials. */
class PassRate {
  count = 0;
  private sum = 0;
  private squares = 0;
  private chanceSum = 0;
  private rollouts = 0;

  add(rate: number, chance: number, rollouts: number): void {
    this.count++;
    this.sum += rate;
    this.squares += rate * rate;
    this.chanceSum += chance;
    this.rollouts += rollouts;
  }

  get chance(): number {
    return this.chanceSum / (this.count || 1);
  }

  get estimate(): Estimate {
    const mean = this.sum / (this.count || 1);
    const variance = this.squares / (this.count || 1) - mean * mean;
    // Rates that vary less than coin tosses would are worth more than one trial each.
    const worth = variance > 1e-9 ? (this.count * mean * (1 - mean)) / variance : this.count;
    return estimateShare(mean, Math.min(this.rollouts, worth));
  }

  get beatsChance(): boolean {
    return this.estimate.low > this.chance;
  }

  toString(): string {
    const { value, low, high } = this.estimate;
    return `${percent(value)} (${percent(low)} to ${percent(high)}), where guessing earns ${percent(this.chance)}`;
  }
}

/** What one student's measurements say about a set of tasks. */
export class DifficultySummary {
  readonly verdicts = Object.fromEntries(VERDICTS.map((verdict) => [verdict, 0])) as Record<Verdict, number>;
  readonly gaps = { "teacher solves": 0, "neither solves": 0 };
  readonly passRate = new PassRate();
  readonly withoutPassage = new PassRate();
  readonly replies = { graded: 0, unboxed: 0, cutOff: 0, failed: 0 };
  count = 0;
  private guesserEffective = 0;

  constructor(readonly student: string) {}

  add(task: Task): void {
    const chance = 1 / task.options.length;
    const [own, blind] = [
      measurementOf(task, "student", this.student),
      measurementOf(task, "no-passage", this.student),
    ];
    if (blind && graded(blind) > 0) this.withoutPassage.add(passRateOf(blind), chance, graded(blind));
    if (!own) return;
    this.count++;
    this.verdicts[verdictOf(own)]++;
    this.guesserEffective += 1 - chance ** own.planned - (1 - chance) ** own.planned;
    if (graded(own) > 0) this.passRate.add(passRateOf(own), chance, own.full ? graded(own) : 2);
    this.replies.graded += graded(own);
    this.replies.unboxed += own.picks.none ?? 0;
    this.replies.cutOff += own.cutOff;
    this.replies.failed += own.failed;
    const gap = teacherGapOf(task, this.student);
    if (gap) this.gaps[gap]++;
  }

  get effectiveShare(): { student: number; guesser: number } {
    return { student: this.verdicts.effective / (this.count || 1), guesser: this.guesserEffective / (this.count || 1) };
  }

  /** What the verdicts alone would hide. */
  remarks(): string[] {
    const { passRate, withoutPassage, replies, gaps, effectiveShare } = this;
    return [
      passRate.count > 0 && `Pass rate: ${passRate.toString()}.`,
      passRate.count > 0 &&
        !passRate.beatsChance &&
        `The student's pass rate is no better than chance, so "effective" says little: a guesser would be effective on ${percent(effectiveShare.guesser)} of these tasks.`,
      replies.unboxed > 0 &&
        `${replies.unboxed} of ${replies.graded} graded replies had no letter in \\boxed{}, which earns 0.`,
      replies.cutOff > 0 &&
        `${plural(replies.cutOff, "rollout")} cut off at the token limit, and not counted as wrong.`,
      replies.failed > 0 &&
        `${plural(replies.failed, "rollout")} failed on the server, and not counted as wrong. Measure again to retry.`,
      withoutPassage.count > 0 && `Without the passage: ${withoutPassage.toString()}.`,
      withoutPassage.beatsChance &&
        "Warning: the options alone tell the student something. That may be knowledge, or a give-away.",
      gaps["teacher solves"] > 0 &&
        `Teacher gap: the teacher solves ${plural(gaps["teacher solves"], "task")} that the student does not.`,
      gaps["neither solves"] > 0 && `Neither solves ${plural(gaps["neither solves"], "task")}, so the key is suspect.`,
    ].filter((line) => line !== false);
  }

  describe(): string[] {
    const counts = VERDICTS.filter((verdict) => this.verdicts[verdict] > 0).map(
      (verdict) => `${this.verdicts[verdict]} ${verdict}`,
    );
    return [
      `${plural(this.count, "task")} measured with ${this.student}: ${counts.join(", ") || "none"}.`,
      ...this.remarks(),
    ];
  }
}
