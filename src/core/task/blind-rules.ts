import { CUES, measure, type OptionProfile, profilesOf } from "./cues";
import { answerIndex, letterOf, LETTERS, MIN_OPTIONS, type Task } from "./row";

const PICKS = ["highest", "lowest", "middle"] as const;
const TIE = 1e-9;

/** Ways to pick an option by a cue alone. `cueCredits` answers in this order. */
export const CUE_RULES: readonly string[] = CUES.flatMap((cue) => PICKS.map((pick) => `${pick} ${cue}`));

/** What each rule earns on one task. A rule that ties k options, the right one among them, earns 1/k. */
export function cueCredits(options: readonly OptionProfile[], right: number): number[] {
  const credits: number[] = [];
  for (const cue of CUES) {
    const values = measure(cue, options);
    // Counted loops, since an iterator makes an object of each fraction.
    let sum = 0;
    for (let at = 0; at < values.length; at++) sum += values[at] ?? 0;
    const mean = sum / values.length;
    const own = values[right] ?? NaN;
    let highest = 0;
    let lowest = 0;
    let middle = 0;
    for (let at = 0; at < values.length; at++) {
      const value = values[at] ?? 0;
      highest += rivalry(value - own);
      lowest += rivalry(own - value);
      middle += rivalry(Math.abs(own - mean) - Math.abs(value - mean));
    }
    credits.push(1 / highest, 1 / lowest, 1 / middle);
  }
  return credits;
}

/** What an option with this lead over the right one adds to the number that share the credit. A winner takes it all. */
const rivalry = (lead: number): number => (lead > TIE ? Infinity : lead >= -TIE ? 1 : 0);

/** The rules that single out this task's right option. */
export function rulesThatSolve(task: Pick<Task, "question" | "options" | "answer">): string[] {
  const credits = cueCredits(profilesOf(task.question, task.options), answerIndex(task));
  return [...CUE_RULES.filter((_, rule) => credits[rule] === 1), `always ${task.answer}`];
}

/** How each blind rule has fared over a set of tasks, against what guessing would have earned. */
export class BlindTally {
  count = 0;
  /** What a random guesser would have earned in all. */
  private expected = 0;
  private readonly cueEarnings = CUE_RULES.map(() => 0);
  private readonly letters: { earned: number; expected: number }[] = [];

  /** A task with no answer, or nothing to choose between, is not counted. */
  static takes(task: Pick<Task, "options" | "answer">): boolean {
    return answerIndex(task) >= 0 && task.options.length >= MIN_OPTIONS && task.options.length <= LETTERS;
  }

  add(task: Pick<Task, "question" | "options" | "answer">): void {
    if (!BlindTally.takes(task)) return;
    const right = answerIndex(task);
    const chance = 1 / task.options.length;
    this.count++;
    this.expected += chance;
    cueCredits(profilesOf(task.question, task.options), right).forEach((earned, rule) => {
      this.cueEarnings[rule] = (this.cueEarnings[rule] ?? 0) + earned;
    });
    task.options.forEach((_, position) => {
      const letter = (this.letters[position] ??= { earned: 0, expected: 0 });
      letter.expected += chance;
      if (position === right) letter.earned++;
    });
  }

  copy(): BlindTally {
    return Object.assign(new BlindTally(), structuredClone({ ...this }));
  }

  get chance(): number {
    return this.expected / (this.count || 1);
  }

  /** Each rule's share of right answers. */
  scores(): { rule: string; score: number }[] {
    const share = (earned: number): number => earned / (this.count || 1);
    return [
      ...CUE_RULES.map((rule, index) => ({ rule, score: share(this.cueEarnings[index] ?? 0) })),
      ...this.letters.map(({ earned }, position) => ({ rule: `always ${letterOf(position)}`, score: share(earned) })),
    ];
  }

  /** How far from chance the cue rules would stand after one more task with these credits. */
  imbalanceWith(credits: readonly number[], optionCount: number): number {
    const expected = this.expected + 1 / optionCount;
    return credits.reduce((sum, earned, rule) => {
      const excess = (this.cueEarnings[rule] ?? 0) + earned - expected;
      return sum + excess * excess;
    }, 0);
  }

  /** How many more times the right option has stood at this position than its share. */
  surplusAt(position: number): number {
    const letter = this.letters[position];
    return letter ? letter.earned - letter.expected : 0;
  }
}
