import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import type { ChatModel } from "../../../src/core/models/chat";
import { runBatch } from "../../../src/core/workflows/batch";
import { planBatch } from "../../../src/core/workflows/batch-plan";
import { reject } from "../../../src/core/workflows/review";
import { cli } from "../../support/cli";
import { modelSaying, OPINION, SETTINGS, openDrafts } from "../../support/drafts";
import { readJsonLines, temporaryFolder } from "../../support/files";
import { type RecordedRequest, type Reply, startModelServer } from "../../support/model-server";
import { casebook, judgeReply, promptOf, sampleText, scriptedAuthor } from "../../support/samples";

const author = scriptedAuthor();
const caseIn = (request: RecordedRequest) => Number(/is case (\d+)/.exec(promptOf(request))?.[1]);

async function workspace(chapters: number, reply: (request: RecordedRequest) => Reply = author) {
  const folder = temporaryFolder();
  const [book, dataset] = [join(folder, "book.md"), join(folder, "tasks.goose.jsonl")];
  writeFileSync(book, casebook(chapters));
  const server = await startModelServer({ reply });
  onTestFinished(() => server.close());
  const argsFor = (file = dataset, source = book) => ["generate", source, "--dataset", file, "--server", server.url];
  const sections = (file = dataset) =>
    readJsonLines(file)
      .map((task) => task.source!.section)
      .toSorted();
  return { folder, book, dataset, server, args: argsFor(), argsFor, sections };
}

const chapters = (count: number) => Array.from({ length: count }, (_, n) => `Chapter ${n}`).toSorted();

test("--estimate needs no server and writes nothing", async () => {
  const { folder, book, dataset } = await workspace(10);
  const { code, out } = await cli(["generate", book, "--dataset", dataset, "--estimate", "--limit", 4]);
  expect([code, out]).toEqual([
    0,
    expect.stringMatching(/^4 of 10 passages to do: about [\d,]+ tokens to read and 800 to write\.\n$/),
  ]);
  expect(readdirSync(folder)).toEqual(["book.md"]);
});

test("a long read says how far it has come, and a short one says nothing", async () => {
  const { book, dataset } = await workspace(10);
  const args = ["generate", book, "--dataset", dataset, "--estimate"];
  let now = Date.now();
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  expect((await cli(args)).err).toBe("");

  clock.mockImplementation(() => (now += 4000));
  const { out, err } = await cli(args);
  expect(out).toMatch(/^10 of 10 passages to do/);
  expect(err).toMatch(/^(Reading .*book\.md: \d+ passages? in all so far\.\n){2,9}$/);
});

test("the summary accounts for every passage when half the replies are bad", async () => {
  const { args } = await workspace(10, (request) => (caseIn(request) % 2 ? "Hmm." : author(request)));
  const { code, out, err } = await cli([...args, "--accept", "--skip-section", "chapter 0"]);
  expect([code, out]).toEqual([
    2,
    expect.stringMatching(/^10 passages:\n +4 accepted\n +1 skipped: .*\n +5 failed; run again to retry them\n$/),
  ]);
  expect(err).toMatch(/\[1\/9, [\d,.]+ a minute, [\d,]+ tokens, \d+ s left\] book\.md:\d+ /);
});

test("running again does what has changed, and does not bring back what was rejected", async () => {
  const { args, book, dataset, server } = await workspace(3);
  await cli(args);
  const store = new Dataset(dataset);
  await reject(store, (await openDrafts(store))[0]);
  writeFileSync(book, `${casebook(4)}\n`);
  expect((await cli(args)).out).toMatch(/1 kept as drafts\n +3 done earlier/);
  expect([server.requests.length, (await openDrafts(store)).length]).toEqual([4, 3]);
});

test("a passage that the server chokes on fails alone, but a server that chokes on all stops the run", async () => {
  const choke = { status: 400, error: "Unprocessable" };
  const one = await workspace(6, (request) => (caseIn(request) === 0 ? choke : author(request)));
  expect(await cli([...one.args, "--accept"])).toMatchObject({
    code: 2,
    out: expect.stringMatching(/5 accepted\n +1 failed/),
  });
  const all = await workspace(20, () => choke);
  expect(await cli([...all.args, "--concurrency", 1])).toMatchObject({
    code: 1,
    out: expect.stringMatching(/4 failed.*\n +16 not tried/),
    err: expect.stringMatching(/Stopped after 5 failed requests in a row.*Unprocessable/),
  });
});

test("a batch follows a concurrency that varies", async () => {
  const { book, dataset } = await workspace(30);
  const store = new Dataset(dataset);
  const inFlight: number[] = [];
  let [width, active] = [1, 0];
  const model: ChatModel = {
    name: async () => "scripted",
    async chat({ messages }) {
      inFlight.push(++active);
      width = inFlight.length < 3 || inFlight.length > 15 ? 1 : 6;
      await sleep(30);
      active--;
      return { text: author({ body: { messages } } as RecordedRequest), reasoning: "", finish: "stop" };
    },
  };
  const options = { ...SETTINGS, model, accept: true, concurrency: () => width };
  const { counts } = await runBatch(await planBatch([book], store, SETTINGS), store, options);
  expect([counts.accepted, inFlight.slice(0, 3), Math.max(...inFlight), inFlight.slice(-5)]).toEqual([
    30,
    [1, 1, 1],
    6,
    [1, 1, 1, 1, 1],
  ]);
});

test("two runs at once make each task once", async () => {
  const { args, sections, dataset } = await workspace(12);
  expect((await Promise.all([cli([...args, "--accept"]), cli([...args, "--accept"])])).map(({ code }) => code)).toEqual(
    [0, 0],
  );
  expect([sections(), await openDrafts(new Dataset(dataset))]).toEqual([chapters(12), []]);
});

test.each(["the rule's row", "the rejection"])(
  "a rejection stands when %s is written at the last moment",
  async (late) => {
    const { args, book, dataset } = await workspace(1);
    await cli(args);
    const [batch, editor] = [new Dataset(dataset), new Dataset(dataset)];
    const [draft] = await openDrafts(editor);
    const options = { ...SETTINGS, model: modelSaying("").model, accept: true, concurrency: 1 };
    const acceptByRule = async () => runBatch(await planBatch([book], batch, SETTINGS), batch, options);
    const [add, setOutcome] = [batch.add.bind(batch), editor.outcomes.set.bind(editor.outcomes)];

    if (late === "the rule's row") {
      vi.spyOn(batch, "add").mockImplementationOnce((...row) => reject(editor, draft).then(() => add(...row)));
      expect((await acceptByRule()).counts).toMatchObject({ accepted: 0, "done elsewhere": 1 });
    } else {
      vi.spyOn(editor.outcomes, "set").mockImplementationOnce((...entry) =>
        acceptByRule().then(() => setOutcome(...entry)),
      );
      await reject(editor, draft);
    }
    expect([readFileSync(dataset, "utf8"), await openDrafts(editor)]).toEqual(["", []]);
  },
);

test("--accept leaves a draft that a person has worked on", async () => {
  const { args, sections, dataset } = await workspace(2);
  await cli(args);
  const store = new Dataset(dataset);
  const [draft] = await openDrafts(store);
  await store.drafts.set(draft.id, { ...draft, touched: true });
  await cli([...args, "--accept"]);
  expect([sections().length, (await openDrafts(store)).map(({ id }) => id)]).toEqual([1, [draft.id]]);
});

test("a server that refuses the run stops it with the cause, and it resumes", async () => {
  let answered = 0;
  const { args, sections } = await workspace(6, (request) =>
    answered++ === 3 ? { status: 401, error: "Expired" } : author(request),
  );
  const first = await cli([...args, "--accept", "--concurrency", 1]);
  expect(first).toMatchObject({
    code: 1,
    out: expect.stringMatching(/3 accepted\n +3 not tried/),
    err: expect.stringContaining("key"),
  });
  await cli([...args, "--accept"]);
  expect(sections()).toEqual(chapters(6));
});

test("one command distils, proposes, judges and drops what is too easy", async () => {
  const { args, dataset, server } = await workspace(4, (request) => {
    const [prompt, n] = [promptOf(request), caseIn(request)];
    if (prompt.includes('{"passage"'))
      return JSON.stringify({ passage: n === 3 ? "" : `In short, this is case ${n}. ${OPINION.passage}` });
    if (prompt.includes("<options>"))
      return judgeReply(prompt, (option) => (option !== OPINION.span ? "wrong" : n === 2 ? "doubtful" : "right"));
    if (!prompt.includes("Options:")) return author(request);
    return `\\boxed{${n === 1 ? /^([A-I])\. .*will not be required.*reasonable notice/m.exec(prompt)![1] : "Z"}}`;
  });
  const pipeline = [...args, "--accept", "--distil", "--judge", "--drop-easy", "--rollouts", 4];
  expect((await cli(pipeline)).out).toMatch(
    /1 accepted\n +1 kept as drafts\n +1 skipped: the model found no reasoning\n +1 dropped/,
  );
  expect(readJsonLines(dataset)).toMatchObject([
    {
      verbatim: false,
      question: expect.stringContaining("In short, this is case 0."),
      judgement: { objections: [] },
      measurements: [{ verdict: "unsolved" }],
    },
  ]);
  const asked = server.requests.length;
  expect((await cli(pipeline)).out).toMatch(/1 kept as drafts\n +3 done earlier/);
  expect(server.requests).toHaveLength(asked);
});

test("shards split the passages, and merge joins them once", async () => {
  const { folder, argsFor, dataset, sections, server, args } = await workspace(12);
  const parts = [1, 2, 3].map((k) => join(folder, `machine-${k}`, "part.jsonl"));
  for (const [n, part] of parts.entries())
    await cli([...argsFor(part), "--shard", `${n + 1}/3`, ...(n < 2 ? ["--accept"] : [])]);
  expect(server.requests).toHaveLength(12);
  // A fourth machine did everything again.
  await cli([...argsFor(join(folder, "again.jsonl")), "--accept", "--shard", "1/3"]);

  const merge = ["merge", ...parts, join(folder, "again.jsonl"), "--dataset", dataset];
  expect((await cli(merge)).code).toBe(0);
  expect((await cli(merge)).out).toMatch(/^0 tasks and 0 drafts added/);
  const asked = server.requests.length;
  await cli([...args, "--accept"]);
  expect([sections(), server.requests.length]).toEqual([chapters(12), asked]);
  expect(new Set(readJsonLines(dataset).map((task) => task.source!.path))).toEqual(new Set(["book.md"]));
});

test("listed names reach no request and no stored file, and licences reach the rows", async () => {
  const { folder, argsFor, dataset, server } = await workspace(0);
  const rules = {
    replacements: { "Acme Corp": "the Company", "db1.acme.internal": "a server" },
    sources: { cases: { licence: "CC0", credit: "The court" } },
  };
  writeFileSync(join(folder, "golden-goose.json"), JSON.stringify(rules));
  mkdirSync(join(folder, "cases"));
  const text = `# ACME CORP v. Doe\n\nIt began on db1.acme.internal, at Acme\nCorp's office. ${sampleText("opinion.txt").trim()}\n\nLater **Acme** Corp appealed.`;
  writeFileSync(join(folder, "cases", "acme-corp.md"), text);
  const { err } = await cli([
    ...argsFor(dataset, join(folder, "cases")),
    "--accept",
    "--instructions",
    "Mind Acme Corp.",
  ]);
  await cli(argsFor(join(folder, "drafted.jsonl"), join(folder, "cases")));

  expect(readJsonLines(dataset)).toMatchObject([
    {
      verbatim: false,
      question: expect.stringContaining("on a server, at the Company's office"),
      source: { licence: "CC0", credit: "The court" },
    },
  ]);
  const stored = [dataset, join(folder, "drafted.work", "drafts.jsonl")].map((path) => readFileSync(path, "utf8"));
  expect([JSON.stringify(server.requests), err, ...stored].join()).not.toMatch(/acme/i);
  expect((await cli(["check", dataset])).out).not.toContain("is gone");
});

test("a name that is listed later is kept from models, exports and reports too", async () => {
  const { folder, args, dataset, server } = await workspace(1, (request) =>
    promptOf(request).includes("Options:") ? "\\boxed{A}" : author(request),
  );
  await cli([...args, "--accept"]);
  writeFileSync(join(folder, "golden-goose.json"), '{"replacements": {"landlord": "owner"}} // added later');
  await cli(["measure", dataset, "--server", server.url]);
  await cli(["export", dataset, "--format", "goose-reason", "--out", join(folder, "out")]);
  const left =
    JSON.stringify(server.requests.slice(1)) +
    readFileSync(join(folder, "out", "train.jsonl"), "utf8") +
    readFileSync((await cli(["report", dataset])).out.trim(), "utf8");
  expect([left.includes("landlord"), left.includes("owner")]).toEqual([false, true]);
  // Neither the export nor the report is a source.
  expect((await cli(["extract", folder])).out.trim().split("\n")).toHaveLength(1);
});

test.each([
  ["", "it is empty"],
  ['{"replacement": {"a": "b"}}', "replacement"],
  ['{"replacements": {"Acme": "Acme Two"}}', "itself holds a name"],
  ['{"replacements": {\n"Acme" "x"}}', "line 2"],
])("the rules file %s stops the run before any request", async (rules, cause) => {
  const { folder, args, server } = await workspace(1);
  writeFileSync(join(folder, "golden-goose.json"), rules);
  expect(await cli(args)).toMatchObject({
    code: 1,
    err: expect.stringMatching(new RegExp(`golden-goose.json cannot be used: .*${cause}`)),
  });
  expect(server.requests).toEqual([]);
});
