import fc from "fast-check";
import { expect, test } from "vitest";
import { GooseError } from "../../../src/core/errors";
import type { ChatRequest } from "../../../src/core/models/chat";
import { BlindTally } from "../../../src/core/task/blind-rules";
import { recompose, toTask } from "../../../src/core/task/draft";
import { rightOption } from "../../../src/core/task/question";
import { Random } from "../../../src/core/task/random";
import { MASK, RECIPES } from "../../../src/core/task/row";
import { propose } from "../../../src/core/workflows/propose";
import { bareDraft, modelSaying } from "../../support/drafts";

const WORDS = [
  "the",
  "sum",
  "grows",
  "because",
  "x",
  "$a^2$",
  "$\\frac{1}{n}$",
  "`i += 1`",
  "😀",
  "👩‍🔬",
  "水は冷たい",
  "naïve",
  "$&",
  "$1",
  "[",
  "MASK]",
  "**so**",
  '"it"',
  "C:\\temp",
];
const sentence = fc
  .array(fc.constantFrom(...WORDS), { minLength: 4, maxLength: 12 })
  .map((words) => `Then ${words.join(" ")} holds.`);
const source = fc
  .tuple(fc.array(sentence, { minLength: 3, maxLength: 8 }), fc.constantFrom(" ", "\n", "\r\n", "\r\n\r\n", "\n    "))
  .map(([sentences, gap]) => sentences.join(gap));

/** Replies of every quality: right, nearly right, quoting at random, and broken. */
function erraticModel(passage: string, seed: number) {
  const random = new Random(seed);
  const pick = <T>(...items: T[]): T => items[random.below(items.length)];
  const slice = (longest: number) => {
    const start = random.below(passage.length);
    return passage.slice(start, start + 1 + random.below(longest));
  };
  const wrong = (count: number) =>
    Array.from({ length: count }, (_, index) =>
      pick(
        `idea ${random.below(1000)}`,
        `other ${index}`,
        `plan ${random.below(1000)}`,
        `way ${random.below(1000)}`,
        slice(20),
        pick(MASK, "", "$'", "\ud83d"),
      ),
    );
  return modelSaying((request: ChatRequest) => {
    const offered = (field: string): string[] =>
      (request.format!.schema as never)["properties"][field]?.["enum"] ?? [slice(40)];
    const reply = JSON.stringify({
      span: pick(pick(...offered("span")), `${random.below(9)}-${random.below(9)}`),
      pivots: [0, 1, 2].map(() => ({ sentence: random.below(9), phrase: slice(25), wrong: wrong(4) })),
      phrase: pick(pick(...offered("phrase")), pick(...offered("phrase")), slice(25)),
      wrong: wrong(4),
      removed_content: pick(pick(...offered("removed_content")), slice(60), slice(60).replaceAll(" ", "  "), passage),
      distractors: wrong(12),
    });
    return pick(
      reply,
      reply,
      reply,
      reply.replaceAll("\\\\", "\\"),
      reply.slice(0, random.below(reply.length)),
      `Sure: ${reply}`,
    );
  });
}

test.each(RECIPES)(
  "%s: whatever the model replies, the right option in the mask gives back the passage",
  async (recipe) => {
    let made = 0;
    await fc.assert(
      fc.asyncProperty(
        source,
        fc.constantFrom("a.md", "a.txt", "a.tex", "a.py"),
        fc.nat(),
        fc.integer({ min: 2, max: 9 }),
        async (text, path, seed, optionCount) => {
          const bare = { ...bareDraft(text, path), optionCount };
          const proposed = await propose(erraticModel(bare.passage, seed), bare, { recipe }).catch((error) => {
            expect(error).toBeInstanceOf(GooseError);
          });
          if (!proposed) return;
          made++;
          const task = toTask(recompose(proposed, new BlindTally()));
          const parts = task.question.split(MASK);
          expect(parts).toHaveLength(2);
          expect(parts.join(rightOption(task))).toBe(bare.passage);
          expect(task.options).toHaveLength(optionCount);
          expect(
            [task.question, ...task.options].filter((part) => !part.isWellFormed() || part.includes("\r")),
          ).toEqual([]);
        },
      ),
      { seed: 2, numRuns: 1200 },
    );
    expect(made).toBeGreaterThan(100);
  },
);

test("a text that itself holds the mask is refused, with the next step", () => {
  expect(() => bareDraft("BERT replaces a word with [MASK]. It then predicts the word.")).toThrow(
    /contains \[MASK\].*Leave that part out/,
  );
});
