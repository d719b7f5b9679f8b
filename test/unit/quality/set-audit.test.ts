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

async function flagged(count: number, pick?: (options: string[]) => number) {
  const [audit, random] = [new SetAudit(), new Random(1)];
  for (let n = 0; n < count; n++) audit.add(randomTask(random, pick));
  return (await audit.result()).scores.filter((score) => score.beatsChance).map(({ rule }) => rule);
}

test("a set whose answer is always the longest, or always B, is flagged; three such tasks are not", async () => {
  const longest = (options: string[]) => options.indexOf(options.toSorted((a, b) => b.length - a.length)[0]);
  expect(await flagged(20, longest)).toEqual(expect.arrayContaining(["highest length", "highest word count"]));
  expect(await flagged(20, () => 1)).toEqual(["always B"]);
  expect([await flagged(3, longest), await flagged(0)]).toEqual([[], []]);
});

test("fair sets raise few alarms, though they are checked after every task", async () => {
  let alarms = 0;
  for (let seed = 0; seed < 150; seed++) {
    const [audit, random] = [new SetAudit(), new Random(seed)];
    let isFlagged = false;
    for (let n = 0; n < 120 && !isFlagged; n++) {
      audit.add(randomTask(random));
      isFlagged = (await audit.result()).findings.length > 0;
    }
    alarms += Number(isFlagged);
  }
  expect(alarms).toBeLessThanOrEqual(2);
});

test.each([0, 1, 2, 3])(
  "a large set is sampled evenly, so a trick in quarter %i is found at its true rate",
  async (quarter) => {
    const [audit, random] = [new SetAudit(800), new Random(quarter)];
    for (let n = 0; n < 8000; n++) {
      audit.add(randomTask(random, Math.floor(n / 2000) === quarter ? () => 1 : undefined));
      if (n === 500) await audit.result();
    }
    const { scores, findings, scored } = await audit.result();
    expect(scored).toBe(800);
    expect(Math.abs(scores[0].value - (0.25 + 0.75 / 4))).toBeLessThan(0.05);
    expect(findings).toMatchObject([
      { message: expect.stringMatching(/"always B".* of a random 800 of the 8,000 tasks/) },
    ]);
  },
);

test("tasks accepted one at a time, each in a new window, are balanced as a set", async () => {
  const path = join(temporaryFolder(), "tasks.goose.jsonl");
  const audit = new SetAudit();
  for (let seed = 0; seed < 60; seed++) {
    const dataset = new Dataset(path);
    const task = toTask(composed(OPINION, { seed, context: `Week ${seed}` }, await dataset.tally()));
    await dataset.add(task);
    audit.add(task);
  }
  expect((await audit.result()).scores[0].value).toBeLessThan(1 / 9 + 0.06);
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
