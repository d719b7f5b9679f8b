import { expect, it } from "vitest";
import { compareEvaluations } from "../../../src/core/training/comparison";
import type { Evaluation } from "../../../src/core/training/job-log";
import { luckOfSplit, estimateShare } from "../../../src/core/statistics";

function compare(total: number, before: Partial<Evaluation>, after: Partial<Evaluation>) {
  const shared = { set: "validation", total, right: 0, chance: 1 / 9 } as const;
  return compareEvaluations([
    { ...shared, when: "before", ...before },
    { ...shared, when: "after", ...after },
  ])[0];
}

it("gives Wilson's interval, also at the ends of the scale", () => {
  expect(estimateShare(50 / 100, 100)).toEqual({
    value: 0.5,
    low: expect.closeTo(0.4038, 4),
    high: expect.closeTo(0.5962, 4),
  });
  expect(estimateShare(0 / 10, 10)).toEqual({ value: 0, low: expect.closeTo(0), high: expect.closeTo(0.2775, 4) });
});

it.each([
  [0, 0, 1],
  [5, 0, 2 / 32],
  [1, 9, 22 / 1024],
  [1500, 1500, 1],
])("the luck of %i gained and %i lost is %f", (gained, lost, luck) => {
  expect(luckOfSplit(gained, lost)).toBeCloseTo(luck, 6);
});

it("does not take a doubled score on a few questions for progress", () => {
  expect(compare(12, { right: 2 }, { right: 4, gained: 3, lost: 1 })).toMatchObject({
    outcome: "unclear",
    verdict: expect.stringMatching(/^This run does not show.*4 of 12.*luck could explain.*So few questions/),
  });
});

it("sees a steady gain that the two intervals alone would hide", () => {
  expect(compare(400, { right: 200 }, { right: 220, gained: 24, lost: 4 }).outcome).toBe("better");
  expect(compare(400, { right: 200 }, { right: 220 }).outcome).toBe("unclear");
  expect(compare(400, { right: 200 }, { right: 280 }).outcome).toBe("better");
});

it("says when the model got worse", () => {
  expect(compare(400, { right: 200 }, { right: 170, gained: 5, lost: 35 }).verdict).toMatch(/^The model got worse/);
});

it("owns up to a gain that is only the answer format and guessing", () => {
  const { verdict } = compare(300, { unanswered: 300 }, { right: 35, unanswered: 0, gained: 35, lost: 0 });
  expect(verdict).toMatch(/not clearly above guessing, which scores 11%.*answer format.*from 300 to 0/);
});

it("gives no verdict before the second evaluation", () => {
  const [comparison] = compareEvaluations([{ set: "questions", when: "before", total: 9, right: 3, chance: 0 }]);
  expect(comparison).toEqual({
    set: "questions",
    title: "Your own questions",
    total: 9,
    before: estimateShare(3 / 9, 9),
  });
});
