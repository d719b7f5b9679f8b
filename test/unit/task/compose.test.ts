import { expect, test } from "vitest";
import { BlindTally, CUE_RULES, cueCredits } from "../../../src/core/task/blind-rules";
import { profilesOf } from "../../../src/core/task/cues";
import { toTask } from "../../../src/core/task/draft";
import { rightOption } from "../../../src/core/task/question";
import { composed, OPINION } from "../../support/drafts";

test("nine options are a full grid: every phrase in use is in exactly three", () => {
  const task = toTask(composed(OPINION));
  for (const { text, wrong } of OPINION.pivots) {
    const counts = [text, ...wrong].map((phrase) => task.options.filter((option) => option.includes(phrase)).length);
    expect(counts[0]).toBe(3);
    expect(counts.toSorted()).toEqual([0, 0, 3, 3, 3]);
  }
});

test.each([2, 3, 4, 5, 6, 7, 8, 9])("%i options are distinct, and the answer is the span", (optionCount) => {
  for (let seed = 0; seed < 20; seed++) {
    const task = toTask(composed(OPINION, { optionCount, seed }));
    expect(new Set(task.options).size).toBe(optionCount);
    expect(rightOption(task)).toBe(OPINION.span);
  }
});

test("a seed gives the same task again, and the answer moves between seeds", () => {
  expect(composed(OPINION, { seed: 7 }).choices).toEqual(composed(OPINION, { seed: 7 }).choices);
  const answers = Array.from({ length: 100 }, (_, seed) => toTask(composed(OPINION, { seed })).answer);
  expect(new Set(answers).size).toBe(9);
});

test("too few phrases give as many options as there are", () => {
  const pivots = OPINION.pivots.map((pivot) => ({ ...pivot, wrong: pivot.wrong.slice(0, 1) }));
  expect(composed({ ...OPINION, pivots }).choices).toHaveLength(4);
});

test("blind rules earn a share of a tie, and nothing for a miss", () => {
  const credits = cueCredits(profilesOf("[MASK]", ["aaaa", "bbbb", "c"]), 0);
  const earned = (rule: string) => credits[CUE_RULES.indexOf(rule)];
  expect([earned("highest length"), earned("lowest length"), earned("highest line count")]).toEqual([0.5, 0, 1 / 3]);
});

test("the running tally holds every blind rule near chance", () => {
  const tally = new BlindTally();
  for (let seed = 0; seed < 300; seed++) tally.add(toTask(composed(OPINION, { seed }, tally)));
  for (const { rule, score } of tally.scores()) expect(score, rule).toBeLessThan(1 / 9 + 0.05);
});
