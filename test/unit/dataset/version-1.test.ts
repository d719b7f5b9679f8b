import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { readRows } from "../../../src/core/dataset/rows";
import { currentJudgement } from "../../../src/core/quality/rules/judge-objects";
import { optionsOf } from "../../../src/core/task/draft";
import { collect } from "../../../src/core/workflows/catalogue";
import { resultsOf } from "../../../src/core/workflows/results";
import { accept, reopen, resume } from "../../../src/core/workflows/review";
import { openDrafts } from "../../support/drafts";
import { cli } from "../../support/cli";
import { readJsonLines, temporaryFolder } from "../../support/files";
import { startModelServer } from "../../support/model-server";
import { scriptedAuthor } from "../../support/samples";

// Every release must pass these on the fixture as it stands.

let folder: string;
let dataset: Dataset;
beforeEach(() => {
  folder = temporaryFolder();
  cpSync(join(__dirname, "..", "..", "fixtures", "version-1"), folder, { recursive: true });
  dataset = new Dataset(join(folder, "tasks.goose.jsonl"));
});
const tasks = async () => (await collect(readRows(dataset.path))).map(({ task }) => task!);

async function serverFlags() {
  const server = await startModelServer({ reply: scriptedAuthor() });
  onTestFinished(() => server.close());
  return { server, flags: ["--server", server.url] };
}

test("every field of every task is understood, and none has an error or has lost its source", async () => {
  const read = await tasks();
  expect(read).toHaveLength(14);
  expect(read).toMatchObject(readJsonLines(dataset.path));
  expect(read.map((task) => optionsOf(reopen(task)))).toEqual(read.map(({ options }) => options));
  const { code, out } = await cli(["check", dataset.path, "--json"]);
  const findings: { line?: number; rule: string; severity: string }[] = JSON.parse(out).findings;
  expect(code).not.toBe(1);
  expect(findings.filter(({ line, rule, severity }) => line && (severity === "error" || /source/.test(rule)))).toEqual(
    [],
  );
});

test("every line of the journals is understood, and check names one that has been broken by hand", async () => {
  const messages = async () =>
    JSON.parse((await cli(["check", dataset.path, "--json"])).out).findings.flatMap(
      ({ rule, message }: Record<string, string>) => (rule === "broken-journal" ? message : []),
    );
  expect(await messages()).toEqual([]);
  for (const { path } of [dataset.drafts, dataset.receipts])
    writeFileSync(path, readFileSync(path, "utf8").replace(/}\n$/, ",}\n"));
  expect(await messages()).toEqual([
    expect.stringMatching(/^Line 8 of .*drafts.jsonl cannot be read/),
    expect.stringMatching(/^Line 3 of .*receipts.jsonl cannot be read/),
  ]);
});

test("the drafts can be accepted, and so can an edit that was never saved", async () => {
  const [first] = await tasks();
  expect((await resume(dataset, first)).context).toBe("An edit that was never saved.");
  const drafts = await openDrafts(dataset);
  expect(drafts.map(({ touched }) => touched === true).toSorted()).toEqual([false, true, true]);
  for (const draft of drafts) await accept(dataset, draft, "person");
  const after = await tasks();
  expect([after.length, after[0].context, await openDrafts(dataset)]).toEqual([
    16,
    "An edit that was never saved.",
    [],
  ]);
});

test("a batch knows the tasks, drafts, rejection and skip, and tries only the passage that failed", async () => {
  const { server, flags } = await serverFlags();
  const { out } = await cli(["generate", join(folder, "documents"), "--dataset", dataset.path, ...flags]);
  expect([out, server.requests.length]).toEqual([expect.stringMatching(/ 1 kept as drafts\n +18 done earlier\n$/), 1]);
});

test("measurements, rollouts and judgements still count", async () => {
  const { server, flags } = await serverFlags();
  const read = await tasks();
  expect(read.filter(currentJudgement)).toHaveLength(12);
  for (const task of read) expect((await resultsOf(dataset, task))!.outcomes[0].reply).toContain("\\boxed");
  await dataset.update((task) => (task.judgement ? { judgement: undefined, measurements: undefined } : null));
  await cli(["judge", dataset.path, ...flags]);
  await cli(["measure", dataset.path, ...flags, "--rollouts", 4, "--all"]);
  expect([await tasks(), server.requests]).toMatchObject([read.filter(currentJudgement), []]);
});

test("an export keeps the recorded split, and the run is still listed with its results", async () => {
  const splits = () => readFileSync(join(dataset.workFolder, "splits.jsonl"), "utf8");
  const before = splits();
  await cli(["export", dataset.path, "--format", "goose-reason", "--out", join(folder, "out")]);
  expect([readJsonLines(join(folder, "out", "validation.jsonl")).map(({ id }) => id), splits()]).toEqual([
    ["passage-bc0ad3dd46897762", "passage-958db1bf0c84792b"],
    before,
  ]);
  const { runs } = JSON.parse((await cli(["runs", dataset.path, "--json"])).out);
  expect(runs).toMatchObject([{ id: "golden-goose-663ccc57-1", state: "SUCCEEDED", baseModel: "org/student" }]);
  expect((await cli(["runs", dataset.path, "latest"])).out).toMatch(/before 30%.*after 45%/);
});
