import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkTask } from "../../../src/core/quality/check-task";
import { askJudge, judgeAndMend } from "../../../src/core/quality/judge";
import { BlindTally } from "../../../src/core/task/blind-rules";
import { type Draft, isInUse, optionsOf, recompose, toTask } from "../../../src/core/task/draft";
import { applyEdit } from "../../../src/core/task/edits";
import { rightOption } from "../../../src/core/task/question";
import { easier, harder, moreOptions } from "../../../src/core/workflows/propose";
import { cli } from "../../support/cli";
import { modelSaying, OPINION, opinionDraft } from "../../support/drafts";
import { readJsonLines, temporaryFolder } from "../../support/files";
import { startModelServer } from "../../support/model-server";
import { judgeReply, promptOf, sampleText } from "../../support/samples";

const draft = opinionDraft();
const used = draft.pivots[1].wrong.find((_, phrase) => isInUse(draft, 1, phrase))!;
const [firstTruth] = draft.pivots.map((pivot) => pivot.text);

/** A judge that finds the key right and the rest wrong, but for what `opinionOf` says. */
const judge = (opinionOf: (option: string) => string | false) =>
  modelSaying(({ messages }) =>
    judgeReply(messages[1].content, (option) => opinionOf(option) || (option === OPINION.span ? "right" : "wrong")),
  );

test("the request is the same whichever option is the key", async () => {
  const sessions = [judge(() => "wrong"), judge(() => "wrong")];
  await Promise.all(["A", "B"].map((answer, n) => askJudge(sessions[n], { ...toTask(draft), answer })));
  expect(JSON.stringify(sessions[0].requests)).toBe(JSON.stringify(sessions[1].requests));
});

test.each([
  ["also right", (option: string) => option.includes(used) && option.includes(firstTruth) && "right"],
  ["nonsense", (option: string) => option.includes(used) && "nonsense"],
])("a phrase that is %s is replaced by a spare, and the task judged again", async (_, opinionOf) => {
  const session = judge(opinionOf);
  const mended = await judgeAndMend(session, draft);
  expect(mended.judgement).toMatchObject({ objections: [], replaced: [used] });
  expect([new Set(optionsOf(mended)).size, optionsOf(mended).join().includes(used), session.requests.length]).toEqual([
    9,
    false,
    2,
  ]);
  expect(checkTask(toTask(mended))).toEqual([]);
});

test("when the spares run out, the task is flagged", async () => {
  const mended = await judgeAndMend(
    judge((option) => option.includes(firstTruth) && "right"),
    draft,
  );
  expect(checkTask(toTask(mended)).map(({ rule }) => rule)).toContain("bad-distractor");
});

test("a doubtful key is flagged, and nothing is replaced", async () => {
  const judged = await judgeAndMend(
    judge((option) => (option === OPINION.span ? "doubtful" : option.includes(used) && "right")),
    draft,
  );
  expect(optionsOf(judged)).toEqual(optionsOf(draft));
  expect(checkTask(toTask(judged)).map(({ rule }) => rule)).toContain("doubtful-key");
});

test("a dataset is judged once, with what the author wrote next, and rows made elsewhere keep their form", async () => {
  const folder = temporaryFolder();
  const path = join(folder, "tasks.goose.jsonl");
  const foreign = {
    question: "Steps are replaced by [MASK]. Choose.\n\nSo [MASK].",
    options: [OPINION.span, "so be it"],
    answer: "A",
    source: "web",
  };
  writeFileSync(join(folder, "opinion.txt"), `${sampleText("opinion.txt")}\nOn reflection we disagree.`);
  writeFileSync(path, [toTask(draft), foreign].map((row) => JSON.stringify(row)).join("\n"));
  const opinionOf = (option: string) =>
    option === OPINION.span || option === "so be it" ? "right" : option.includes(used) ? "nonsense" : "wrong";
  const server = await startModelServer({ reply: (request) => judgeReply(promptOf(request), opinionOf) });
  onTestFinished(() => server.close());

  for (let run = 0; run < 2; run++) {
    expect((await cli(["judge", path, "--server", server.url])).out).toBe(
      "2 tasks judged: 0 sound, 1 mended with spares, 1 flagged with a warning.\n",
    );
  }
  expect(server.requests).toHaveLength(3);
  expect(server.requests.filter((request) => promptOf(request).includes("On reflection we disagree."))).toHaveLength(2);
  const [ours, theirs] = readJsonLines(path);
  expect([ours.id, rightOption(ours), JSON.stringify(ours.options).includes(used)]).toEqual([
    draft.id,
    OPINION.span,
    false,
  ]);
  expect(theirs).toEqual({ ...foreign, judgement: expect.anything() });
  expect(checkTask(theirs).map(({ rule }) => rule)).toContain("bad-distractor");
});

test("easier goes down to two options; harder goes back up, adds a pivot, then asks for subtler phrases", async () => {
  const tally = new BlindTally();
  const counts: number[] = [];
  let current: Draft = draft;
  while (current.choices.length > 2) counts.push((current = applyEdit(current, easier(current), tally)).choices.length);
  expect(() => easier(current)).toThrow("as easy as a task gets");
  for (let edit; (edit = moreOptions(current));)
    counts.push((current = applyEdit(current, edit, tally)).choices.length);
  expect(counts).toEqual([6, 4, 3, 2, 3, 4, 6, 9]);

  current = recompose(
    await harder(modelSaying({ phrase: "without protest", wrong: ["under protest", "in writing"] }), current, {}),
    tally,
  );
  expect(optionsOf(current).filter((option) => !option.includes("without protest")).length).toBeGreaterThan(1);
  const session = modelSaying({ distractors: ["subtle one", "subtle two", "subtle three"] });
  const subtler = await harder(session, current, {});
  expect(subtler.pivots.map(({ wrong }) => wrong[0])).toEqual(Array(3).fill("subtle one"));
  expect(session.requests[0].messages[1].content).toContain("subtler");
});
