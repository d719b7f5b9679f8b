import { join } from "node:path";
import { expect, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { SetAudit } from "../../../src/core/quality/set-audit";
import { estimateShare, evidenceOverChance, luckOf } from "../../../src/core/statistics";
import { toTask } from "../../../src/core/task/draft";
import { Random } from "../../../src/core/task/random";
import { letterOf } from "../../../src/core/task/row";
import { composed, OPINION } from "../../support/drafts";
import { temporaryFolder } from "../../support/files";

/** Four options of different lengths, of which `pick` chooses the right one. */
function randomTask(random: Random, pick: (options: string[]) => number = () => random.below(4)) {
  const options = random
    .sample([1, 2, 3, 4, 5, 6, 7, 8], 4)
    .map((words) => Array.from({ length: words }, () => `w${random.below(12)}`).join(" "));
  return { question: "w1 w2 w3 [MASK]", options, answer: letterOf(pick(options)) };
}

function flagged(count: number, pick?: (options: string[]) => number) {
  const [audit, random] = [new SetAudit(), new Random(1)];
  for (let n = 0; n < count; n++) audit.add(randomTask(random, pick));
  return audit
    .scores()
    .filter((score) => score.beatsChance)
    .map(({ rule }) => rule);
}

test("a set whose answer is always the longest, or always B, is flagged; three such tasks are not", () => {
  const longest = (options: string[]) => options.indexOf(options.toSorted((a, b) => b.length - a.length)[0]);
  expect(flagged(20, longest)).toEqual(expect.arrayContaining(["highest length", "highest word count"]));
  expect(flagged(20, () => 1)).toEqual(["always B"]);
  expect([flagged(3, longest), flagged(0)]).toEqual([[], []]);
});

test("fair sets raise few alarms, though they are checked after every task", () => {
  let alarms = 0;
  for (let seed = 0; seed < 150; seed++) {
    const [audit, random] = [new SetAudit(), new Random(seed)];
    alarms += Number(
      Array.from({ length: 120 }).some(() => (audit.add(randomTask(random)), audit.findings().length > 0)),
    );
  }
  expect(alarms).toBeLessThanOrEqual(2);
});

test("tasks accepted one at a time, each in a new window, are balanced as a set", async () => {
  const path = join(temporaryFolder(), "tasks.goose.jsonl");
  const audit = new SetAudit();
  for (let seed = 0; seed < 60; seed++) {
    const dataset = new Dataset(path);
    const task = toTask(composed(OPINION, { seed, context: `Week ${seed}` }, await dataset.tally()));
    await dataset.add(task);
    audit.add(task);
  }
  expect(audit.scores()[0].value).toBeLessThan(1 / 9 + 0.06);
});

test("the statistics give the textbook's values", () => {
  expect(estimateShare(0.5, 100)).toEqual({
    value: 0.5,
    low: expect.closeTo(0.4038, 3),
    high: expect.closeTo(0.5962, 3),
  });
  expect([luckOf(8, 10, 0.5), luckOf(0, 10, 0.5)]).toEqual([expect.closeTo(56 / 1024, 9), 1]);
  expect(evidenceOverChance(1 / 9, 1 / 9, 700_000)).toBeLessThan(1);
  expect(evidenceOverChance(0.15, 1 / 9, 700_000)).toBe(Infinity);
});
