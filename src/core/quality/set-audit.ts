import { BlindTally } from "../task/blind-rules";
import type { Finding } from "../task/finding";
import type { Task } from "../task/row";
import { percent, plural } from "../task/text";
import { type Estimate, estimateShare, evidenceOverChance } from "../statistics";

export const BLIND_RULE = "blind-rule";

/** Of a fair set ever being flagged, over all rules and however often it is checked as it grows. */
const FALSE_ALARM_RATE = 0.01;

export interface BlindScore extends Estimate {
  rule: string;
  beatsChance: boolean;
}

/** Whether a policy could earn the reward on this set without understanding anything. */
export class SetAudit {
  private readonly tally = new BlindTally();

  add(task: Task): void {
    this.tally.add(task);
  }

  get chance(): number {
    return this.tally.chance;
  }

  /** Best first. */
  scores(): BlindScore[] {
    const { count, chance } = this.tally;
    const scores = count > 0 ? this.tally.scores() : [];
    return scores
      .map(({ rule, score }) => ({
        rule,
        ...estimateShare(score, count),
        beatsChance: evidenceOverChance(score, chance, count) > scores.length / FALSE_ALARM_RATE,
      }))
      .sort((a, b) => b.value - a.value);
  }

  findings(): Finding[] {
    return this.scores()
      .filter((score) => score.beatsChance)
      .map(({ rule, value, low, high }) => ({
        rule: BLIND_RULE,
        severity: "error",
        message:
          `The blind rule "${rule}" answers ${percent(value)} of ${plural(this.tally.count, "task")} ` +
          `(${percent(low)} to ${percent(high)}), where guessing earns ${percent(this.chance)}. ` +
          "A model can learn that trick in place of the subject. The balanced recipe avoids it.",
      }));
  }
}
