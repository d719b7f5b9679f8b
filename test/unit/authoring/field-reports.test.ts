import { expect, onTestFinished, test } from "vitest";
import { connectServer } from "../../support/connect";
import { spanText } from "../../../src/core/task/draft";
import { propose } from "../../../src/core/workflows/propose";
import { bareDraft, OPINION, SETTINGS } from "../../support/drafts";
import { DIALECTS, type Dialect, type Reply, startModelServer } from "../../support/model-server";
import { promptOf, sampleText } from "../../support/samples";

// Replies as real servers have been seen to send them, through the real client.

const opinion = bareDraft(sampleText("opinion.txt"), "opinion.txt");
const pivots = OPINION.pivots.map(({ text, wrong }) => ({ phrase: text, wrong }));
const json = JSON.stringify({ span: "3-4", pivots });

async function serve(replies: Reply[], draft = opinion, dialect?: Dialect, contextLength?: number) {
  const server = await startModelServer({
    dialect,
    contextLength,
    reply: ({ index }) => replies[Math.min(index, replies.length - 1)],
  });
  onTestFinished(() => server.close());
  return { requests: server.requests, result: propose({ model: connectServer(server), seed: 1 }, draft, SETTINGS) };
}

test.each(DIALECTS)("a proposal fits a 4,096-token context on %s", async (dialect) => {
  const { result } = await serve([json], opinion, dialect, 4096);
  expect(spanText((await result)!)).toBe(OPINION.span);
});

test.each<[string, Reply]>([
  ["think tags", `<think>Perhaps {"span": "1-1", "pivots": []}</think>${json}`],
  ["a lone closing tag", `Perhaps {"span": "1-1", "pivots": []}</think>\n${json}`],
  ["a code fence", "```json\n" + json + "\n```"],
  ["prose around it", `Certainly! ${json} I hope {this} helps.`],
  ["the reasoning field", { reasoning: json, content: "" }],
])("the proposal is found despite %s", async (_, reply) => {
  const { result, requests } = await serve([reply]);
  expect(spanText((await result)!)).toBe(OPINION.span);
  expect(requests).toHaveLength(1);
});

test("single backslashes reach the task intact", async () => {
  const draft = bareDraft(
    "A ball rolls down a slope. Its pull is $g \\sin\\theta$ per unit mass. Half of that is $\\frac{g}{2}$ at most. So it speeds up.",
  );
  const { result } = await serve(
    [
      String.raw`{"span":"2-3","pivots":[{"phrase":"g \sin\theta","wrong":["g \tan\theta","\nabla g"]},{"phrase":"\frac{g}{2}","wrong":["\frac{g}{4}","\beta \times g"]}]}`,
    ],
    draft,
  );
  expect((await result)!.pivots.map(({ text, wrong }) => [text, ...wrong])).toEqual([
    ["g \\sin\\theta", "g \\tan\\theta", "\\nabla g"],
    ["\\frac{g}{2}", "\\frac{g}{4}", "\\beta \\times g"],
  ]);
});

test.each<[Reply, string]>([
  [{ content: json.slice(0, 80), finish: "length" }, "cut off"],
  ["", "empty"],
  ['{"span": "3-4", "pivots": "two"}', "wrong shape"],
  ['{"answer": "B"}', 'no JSON object with "span"'],
  [{ refusal: "I cannot help with that." }, "refused"],
  ["I'm sorry, but I can't assist with that.", "refused"],
])("%j is retried with the reason, and then fails with it", async (bad, reason) => {
  const mended = await serve([bad, json]);
  expect(spanText((await mended.result)!)).toBe(OPINION.span);
  expect(promptOf(mended.requests[1])).toMatch(new RegExp(`could not be used: .*${reason}`));

  const hopeless = await serve([bad]);
  await expect(hopeless.result).rejects.toThrow(new RegExp(`no usable reply in 3 tries: .*${reason}`));
  expect(hopeless.requests).toHaveLength(3);
});

test("Chinese options for an English source are replaced", async () => {
  const chinese = JSON.stringify({
    span: "3-4",
    pivots: [pivots[0], { ...pivots[1], wrong: ["提起诉讼", "更换门锁"] }],
  });
  const { result, requests } = await serve([
    chinese,
    '{"distractors": ["再次起诉"]}',
    '{"distractors": ["suing", "waiting"]}',
  ]);
  expect((await result)!.pivots[1].wrong).toEqual(["suing", "waiting"]);
  expect(promptOf(requests[2])).toContain("not in the passage's language");
});

test("English options for a Chinese source are replaced, and a bare formula is kept", async () => {
  const draft = bareDraft(
    "先选定一个基准，再把数组分成两部分。因为每次划分都把问题减半，所以递归的深度是对数级的。每一层的工作量是线性的。因此总时间不会太长。",
  );
  const reply = {
    span: "2-2",
    pivots: [
      { phrase: "把问题减半", wrong: ["halves the work", "removes one item"] },
      { phrase: "对数级的", wrong: ["线性的", "$O(1)$"] },
    ],
  };
  const { result } = await serve([JSON.stringify(reply), '{"distractors": ["只去掉一个元素", "把问题加倍"]}'], draft);
  expect((await result)!.pivots.map((pivot) => pivot.wrong)).toEqual([
    ["只去掉一个元素", "把问题加倍"],
    ["线性的", "$O(1)$"],
  ]);
});
