import { describe, expect, test } from "vitest";
import { BlindTally } from "../../../src/core/task/blind-rules";
import { type Draft, recompose, spanText, toTask, wholeSpanPivot } from "../../../src/core/task/draft";
import { cut } from "../../../src/core/task/range";
import { propose, suggestPhrases } from "../../../src/core/workflows/propose";
import { bareDraft, modelSaying, OPINION, opinionDraft, rangeOf } from "../../support/drafts";
import { sampleText } from "../../support/samples";

const opinion = bareDraft(sampleText("opinion.txt"), "opinion.txt");
const [first, second] = OPINION.pivots.map(({ text, wrong }, index) => ({ sentence: 3 + index, phrase: text, wrong }));
const good = { span: "3-4", pivots: [first, second] };
const lastPrompt = (session: ReturnType<typeof modelSaying>) => session.requests.at(-1)!.messages.at(-1)!.content;
const phrasesOf = (draft: Draft | undefined) => draft!.pivots.map((pivot) => pivot.text);

describe("the balanced recipe", () => {
  const run = (session: ReturnType<typeof modelSaying>, draft = opinion, instructions?: string) =>
    propose(session, draft, { recipe: "balanced", instructions });

  test("takes one request, with numbered sentences, the domain's guidance and the user's wishes", async () => {
    const session = modelSaying(good);
    const draft = await run(session, opinion, "Use my students' mistakes.");
    expect(spanText(draft!)).toBe(OPINION.span);
    expect(draft).toMatchObject({ model: "canned", recipe: "balanced", pivots: OPINION.pivots });
    expect(session.requests).toHaveLength(1);
    expect(lastPrompt(session)).toMatch(
      /^This is law\.[^]*Use my students' mistakes\.[^]*\n\[2\] We agree\.\n\[3\] A party/,
    );
  });

  test("its schema offers only spans that would be accepted", async () => {
    const probe = modelSaying(good);
    await run(probe);
    const labels: string[] = (probe.requests[0].format!.schema as never)["properties"]["span"]["enum"];
    expect(labels).toEqual(expect.arrayContaining(["3-4", "none"]));
    for (const span of labels.filter((label) => label !== "none")) {
      const found: string[] = [];
      const session = { ...modelSaying({ span, pivots: [] }, ""), onFound: () => found.push(span) };
      await expect(run(session)).rejects.toThrow("the reply was empty");
      expect(found).toEqual([span]);
    }
  });

  test("the model may find no reasoning", async () => {
    expect(await run(modelSaying({ span: "none", pivots: [] }))).toBeUndefined();
  });

  test.each([
    ["9-12", "is not a run of the numbers 1 to 6"],
    ["4-3", "is not a run of the numbers 1 to 6"],
    ["1-6", "hides the whole passage"],
  ])("the span %s is sent back with the reason", async (span, reason) => {
    const session = modelSaying({ ...good, span }, good);
    expect(spanText((await run(session))!)).toBe(OPINION.span);
    expect(lastPrompt(session)).toContain(reason);
  });

  test.each([
    [{ phrase: "never written" }, "is not in the span"],
    [{ phrase: "The tenant argues" }, "is not in the span"],
    [{ phrase: "again", sentence: 3 }, "is ambiguous"],
    [{ phrase: "strict compliance", sentence: 3 }, "overlaps the other"],
  ])("the pivot %j is asked for again, from a menu", async (change, reason) => {
    const session = modelSaying({ ...good, pivots: [first, { ...second, ...change }] }, second);
    expect(phrasesOf(await run(session))).toEqual([first.phrase, second.phrase]);
    expect(lastPrompt(session)).toContain(reason);
    const menu: string[] = (session.requests[1].format!.schema as never)["properties"]["phrase"]["enum"];
    expect(menu.length).toBeGreaterThan(2);
    for (const phrase of menu) expect(OPINION.span.replace(first.phrase, "#").split(phrase), phrase).toHaveLength(2);
  });

  test("a sentence number settles a phrase that occurs twice in the span", async () => {
    const draft = await run(
      modelSaying({ ...good, pivots: [first, { sentence: 4, phrase: "strict", wrong: ["lax", "old"] }] }),
    );
    expect(draft!.pivots[1].at).toBe(OPINION.span.indexOf("strict term"));
  });

  test("too few distinct phrases are topped up", async () => {
    const thin = { ...second, wrong: [second.phrase, "suing", "suing ", ""] };
    const draft = await run(modelSaying({ ...good, pivots: [first, thin] }, { distractors: ["suing", "waiting"] }));
    expect(draft!.pivots[1].wrong).toEqual(["suing", "waiting"]);
  });

  test("wrong phrases take the true one's form", async () => {
    const wrong = ["Suing\nat once.", "but only by changing the locks before the next payment falls due", "A lawsuit"];
    const draft = await run(modelSaying({ ...good, pivots: [first, { ...second, wrong }] }));
    expect(draft!.pivots[1].wrong).toEqual(["suing at once", "changing the locks", "a lawsuit"]);
  });

  test("a span that the expert chose is kept, even inside a sentence", async () => {
    const span = rangeOf(opinion.passage, "leads the other", "reasonable notice");
    const draft = await run(modelSaying({ ...good, span: "1-1" }), { ...opinion, span });
    expect(draft!.span).toEqual(span);
  });

  test("one sentence is too little, and costs no request", async () => {
    const session = modelSaying(good);
    await expect(run(session, bareDraft("A single sentence cannot be both hidden and shown."))).rejects.toThrow(
      "two sentences or more",
    );
    expect(session.requests).toEqual([]);
  });
});

describe("the paper's recipe", () => {
  const distractors = Array.from({ length: 10 }, (_, index) =>
    OPINION.span.replace("reasonable", `${index + 2} days'`),
  );
  const run = (reply: object, draft = opinion) => propose(modelSaying(reply), draft, { recipe: "paper" });

  test("uses eight distractors, keeps the others as spares, and ignores other keys", async () => {
    const draft = await run({ masked_passage: "…", removed_content: OPINION.span, distractors });
    const task = toTask(recompose(draft!, new BlindTally()));
    expect([...task.options, ...task.spares!].toSorted()).toEqual([OPINION.span, ...distractors].toSorted());
    expect(task.options).toHaveLength(9);
  });

  test("a copy with other spacing and quotes is only a pointer to the source", async () => {
    const copy = "The tenant argues that the landlord’s  acceptance of late\nrent";
    const draft = await run({
      removed_content: copy,
      distractors: distractors.map((_, index) => `The tenant argues point number ${index}`),
    });
    expect(cut(opinion.passage, draft!.span!)).toBe("The tenant argues that the landlord's acceptance of late rent");
  });

  test("lines of code are hidden with their indentation, and distractors get it too", async () => {
    const code = bareDraft(sampleText("search.py"), "search.py");
    const wrong = distractors.map((_, index) => `if items[middle] < target:\n            low = middle - ${index}`);
    const draft = await run(
      { removed_content: "if items[middle] < target:\n low = middle + 1", distractors: wrong },
      code,
    );
    expect(spanText(draft!)).toBe("        if items[middle] < target:\n            low = middle + 1");
    expect(draft!.pivots[0].wrong).toEqual(wrong.map((text) => `        ${text}`));
  });

  test.each([
    [{ removed_content: "Not from here.", distractors }, "is not in the passage"],
    [{ removed_content: "strict", distractors }, "is ambiguous"],
    [
      { removed_content: OPINION.span, distractors: [...distractors.slice(0, 7), OPINION.span, distractors[0]] },
      "only 7 distinct distractors, and 8 are needed",
    ],
  ])("fails with its cause: %#", async (reply, cause) => {
    await expect(run(reply)).rejects.toThrow(cause);
  });

  test("letters that the model put before its distractors are taken off", async () => {
    const draft = await run({
      removed_content: OPINION.span,
      distractors: distractors.map((text, n) => `${"ABCDEFGHIJ"[n]}. ${text}`),
    });
    expect(draft!.pivots[0].wrong).toEqual(distractors);
  });

  test("empty content means no reasoning", async () => {
    expect(await run({ removed_content: "", distractors: [] })).toBeUndefined();
  });
});

test("asking for another phrase never returns one that the task has", async () => {
  const session = modelSaying({ distractors: [first.wrong[1], "rent is optional"] });
  const edit = await suggestPhrases(session, opinionDraft(), { pivot: 0, phrase: 2 }, {});
  expect(edit).toEqual({ kind: "setPhrase", pivot: 0, phrase: 2, text: "rent is optional" });
});

test("a whole option of an odd length is kept for the expert to weigh", async () => {
  const draft = opinionDraft();
  const freeForm = { ...draft, pivots: [wholeSpanPivot(spanText(draft))] };
  const edit = await suggestPhrases(modelSaying({ distractors: ["It is void."] }), freeForm, { pivot: 0 }, {});
  expect(edit).toEqual({ kind: "addPhrases", pivot: 0, texts: ["It is void."] });
});
