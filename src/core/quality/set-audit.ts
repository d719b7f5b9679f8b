import { pacer } from "../pace";
import { type Estimate, estimateShare, evidenceOverChance } from "../statistics";
import { BlindTally } from "../task/blind-rules";
import type { Finding } from "../task/finding";
import { Random } from "../task/random";
import type { Task } from "../task/row";
import { percent, plural } from "../task/text";

export const BLIND_RULE = "blind-rule";

/** Of a fair set ever being flagged, over all rules and however often it is checked as it grows. */
const FALSE_ALARM_RATE = 0.01;
/** With nine options, this many show a rule that is 1.5 points over chance. No larger number shows less than 1.3. */
const SAMPLE_SIZE = 20_000;

export interface BlindScore extends Estimate {
  rule: string;
  beatsChance: boolean;
}

export interface AuditResult {
  chance: number;
  /** Best first. */
  scores: BlindScore[];
  findings: Finding[];
  /** How many tasks the scores are from. */
  scored: number;
  isSample: boolean;
  /** Those two in words. */
  basis: string;
}

/** Findings on a set as a whole: above all, whether a policy could earn the reward without understanding anything. */
export class SetAudit {
  private count = 0;
  private readonly noted: Finding[] = [];
  private readonly sample: Pick<Task, "question" | "options" | "answer">[] = [];
  /** A fixed seed, so that a file always gets the same verdict. */
  private readonly random = new Random(1);
  /** Of the sample's first tasks. */
  private tally = new BlindTally();

  constructor(private readonly sampleSize = SAMPLE_SIZE) {}

  /** Reservoir sampling: every task so far is equally likely to be in the sample, wherever in the file it stands. */
  add({ question, options, answer }: Task): void {
    if (!BlindTally.takes({ options, answer })) return;
    const place = ++this.count <= this.sampleSize ? this.count - 1 : this.random.below(this.count);
    if (place >= this.sampleSize) return;
    this.sample[place] = { question, options, answer };
    if (place < this.tally.count) this.tally = new BlindTally();
  }

  /** Adds a finding that the tasks themselves do not show. */
  note(finding: Finding): void {
    this.noted.push(finding);
  }

  async result(signal?: AbortSignal): Promise<AuditResult> {
    const { tally } = this;
    const pause = pacer(signal);
    for (const task of this.sample.slice(tally.count)) {
      tally.add(task);
      await pause();
    }
    const { count: scored, chance } = tally;
    const all = plural(this.count, "task");
    const isSample = scored < this.count;
    const basis = isSample ? `a random ${scored.toLocaleString("en")} of the ${all}` : all;
    const scores = scoresOf(tally);
    const findings = scores
      .filter((score) => score.beatsChance)
      .map(({ rule, value, low, high }): Finding => ({
        rule: BLIND_RULE,
        severity: "error",
        message:
          `The blind rule "${rule}" answers ${percent(value)} of ${basis} ` +
          `(${percent(low)} to ${percent(high)}), where guessing earns ${percent(chance)}. ` +
          "A model can learn that trick in place of the subject. It comes from options that are written whole, " +
          "or from wrong phrases that all differ from the right one in the same way.",
      }));
    return { chance, scores, findings: [...findings, ...this.noted], scored, isSample, basis };
  }
}

function scoresOf(tally: BlindTally): BlindScore[] {
  const { count, chance } = tally;
  const scores = count > 0 ? tally.scores() : [];
  return scores
    .map(({ rule, score }) => ({
      rule,
      ...estimateShare(score, count),
      beatsChance: evidenceOverChance(score, chance, count) > scores.length / FALSE_ALARM_RATE,
    }))
    .sort((a, b) => b.value - a.value);
}
