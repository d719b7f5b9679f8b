import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BlindTally } from "../../src/core/task/blind-rules";
import { toTask } from "../../src/core/task/draft";
import { cli } from "../support/cli";
import { composed, type Material } from "../support/drafts";
import { readJsonLines, sharedPath, temporaryFolder } from "../support/files";
import { IS_LONG } from "../support/long";

const MARGIN = 3;

test.each([9, 8, 7, 6, 5, 4, 3, 2])(
  "with %i options, no blind rule is over three points above chance",
  (optionCount) => {
    const cases = readJsonLines<Material>(sharedPath("cases", "pivots.jsonl"));
    const tally = new BlindTally();
    const length = IS_LONG || optionCount === 9 ? 2000 : 500;
    const lines = Array.from({ length }, (_, seed) => {
      const task = toTask(composed(cases[seed % cases.length], { seed, optionCount }, tally));
      tally.add(task);
      return JSON.stringify(task);
    });
    const file = join(temporaryFolder(), "tasks.jsonl");
    writeFileSync(file, lines.join("\n"));

    const report = execFileSync(process.execPath, [sharedPath("tools", "blind-guess.mjs"), file], { encoding: "utf8" });
    console.log(report.trim().split("\n").at(-1));
    expect(parseFloat(report)).toBeLessThan(100 / optionCount + MARGIN);
    for (const { rule, score } of tally.scores()) expect(100 * score, rule).toBeLessThan(100 / optionCount + MARGIN);
  },
);

async function findingsIn(name: string): Promise<{ line?: number; rule: string; severity: string }[]> {
  return JSON.parse((await cli(["check", sharedPath("cases", name), "--json"])).out).findings;
}

test("check finds the paper recipe's set gameable", async () => {
  const errors = (await findingsIn("tasks-paper-recipe.jsonl")).filter(({ severity }) => severity === "error");
  expect(new Set(errors.map(({ line, rule }) => `${line} ${rule}`))).toEqual(new Set(["undefined blind-rule"]));
});

test("check finds no error in the balanced recipe's set, and at most three answers that stand out", async () => {
  const findings = await findingsIn("tasks-balanced-recipe.jsonl");
  expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(findings.filter(({ rule }) => rule === "stands-out").length).toBeLessThanOrEqual(3);
});
