import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { promptHash } from "../../../src/core/hash";
import type { ChatModel } from "../../../src/core/models/chat";
import { measurementOf, teacherGapOf } from "../../../src/core/quality/difficulty";
import { DEFAULT_SAMPLING } from "../../../src/core/quality/rollouts";
import { Random } from "../../../src/core/task/random";
import type { Task } from "../../../src/core/task/row";
import { measureDataset } from "../../../src/core/workflows/measure";
import { resultsOf } from "../../../src/core/workflows/results";
import { cli } from "../../support/cli";
import { readJsonLines, temporaryFolder } from "../../support/files";
import { type RecordedRequest, type Reply, startModelServer } from "../../support/model-server";
import { promptOf } from "../../support/samples";

const sumTask = (n: number): Task => ({ question: `Task ${n}: [MASK]`, options: [..."abcdefghi"], answer: "C" });
const numberIn = (prompt: string) => Number(/Task (\d+)/.exec(prompt)?.[1]);

function datasetOf(count: number) {
  const path = join(temporaryFolder(), "tasks.goose.jsonl");
  writeFileSync(path, Array.from({ length: count }, (_, n) => `${JSON.stringify(sumTask(n))}\n`).join(""));
  return path;
}

async function serve(reply: (request: RecordedRequest & { index: number }) => Reply, models?: string[]) {
  const server = await startModelServer({ reply, models });
  onTestFinished(() => server.close());
  return server;
}

test("stopping early reaches the verdicts of 16 full rollouts with at most 60% of the requests", async () => {
  const random = new Random(3);
  const rates = Array.from({ length: 1000 }, (_, n) => (n % 10 < 7 ? random.below(1e6) / 1e6 : n % 20 < 10 ? 1 : 0));
  async function run(all: boolean) {
    let requests = 0;
    const student: ChatModel = {
      name: async () => "scripted",
      async chat({ messages, seed }) {
        requests++;
        const isRight = new Random(seed).below(1e6) / 1e6 < rates[numberIn(messages[0].content)];
        return { text: `\\boxed{${isRight ? "C" : "A"}}`, reasoning: "", finish: "stop" };
      },
    };
    const path = datasetOf(rates.length);
    const { summary } = await measureDataset(new Dataset(path), {
      student,
      all,
      rollouts: 16,
      sampling: DEFAULT_SAMPLING,
      concurrency: 8,
    });
    return { requests, summary, measurements: readJsonLines(path).map((task) => task.measurements![0]) };
  }
  const [full, early] = [await run(true), await run(false)];
  console.log(`${early.requests} of ${full.requests} requests`);
  expect(full.requests).toBe(16_000);
  expect(early.measurements.map(({ verdict }) => verdict)).toEqual(full.measurements.map(({ verdict }) => verdict));
  expect(early.requests).toBeLessThanOrEqual(0.6 * full.requests);
  expect(early.measurements.filter(({ full, right, wrong }) => full && right + wrong === 16)).toHaveLength(30);
  expect(early.summary.passRate.estimate.value).toBeCloseTo(full.summary.passRate.estimate.value, 1);
});

test("a guesser is called effective, and is said to be no better than chance", async () => {
  const server = await serve(({ body }) => `\\boxed{${"ABCDEFGHI"[new Random(body.seed!).below(9)]}}`);
  const { code, out } = await cli(["measure", datasetOf(30), "--server", server.url]);
  expect(code).toBe(0);
  expect(out).toMatch(/2\d effective[^]*no better than chance.*effective on 84\.8%/);
});

test("cut-off replies and server errors are not wrong answers, and only the errors are asked again", async () => {
  let isBroken = true;
  const server = await serve((request) => {
    const n = numberIn(promptOf(request));
    if (n === 0) return { content: "So far \\boxed{A}", finish: "length" };
    return n === 1 && isBroken ? { status: 400, error: "Bad luck" } : "\\boxed{C}";
  });
  const path = datasetOf(3);
  const args = ["measure", path, "--server", server.url, "--rollouts", 4];
  expect(await cli(args)).toMatchObject({
    code: 2,
    out: expect.stringMatching(/1 too easy, 2 inconclusive[^]*4 rollouts cut off[^]*failed on the server/),
  });
  expect(readJsonLines(path).map((task) => task.measurements![0].wrong)).toEqual([0, 0, 0]);

  isBroken = false;
  const asked = server.requests.length;
  expect((await cli(args)).out).toContain("2 too easy, 1 inconclusive");
  expect(server.requests.length - asked).toBe(4);
});

test("an interrupted run resumes without repeating a rollout, and an edit voids the result", async () => {
  const interrupt = new AbortController();
  const server = await serve(({ index }) => (index === 20 ? (interrupt.abort(), { hang: true }) : "\\boxed{C}"));
  const path = datasetOf(2);
  const args = ["measure", path, "--server", server.url, "--concurrency", 1];
  expect((await cli(args, { signal: interrupt.signal })).code).toBe(1);
  expect((await cli(args)).out).toContain("2 too easy");
  expect(new Set(server.requests.map(({ body }) => body.seed)).size).toBe(33);

  rmSync(new Dataset(path).workFolder, { recursive: true });
  writeFileSync(path, readFileSync(path, "utf8").replace('"i"', '"j"'));
  expect(readJsonLines(path).map((task) => measurementOf(task, "student")?.verdict)).toEqual([undefined, "too easy"]);
  await cli(args);
  expect(server.requests).toHaveLength(33 + 16);
  expect(readJsonLines(path)[0].measurements).toMatchObject([{ promptHash: promptHash(readJsonLines(path)[0]) }]);
});

test("the teacher tries only what the student never solves, and gets only its own key", async () => {
  const student = await serve(
    (request) => `I think so. \\boxed{${numberIn(promptOf(request)) === 0 ? "C" : "B"}}`,
    ["pupil"],
  );
  const teacher = await serve((request) => `\\boxed{${numberIn(promptOf(request)) === 1 ? "C" : "D"}}`, ["master"]);
  const path = datasetOf(3);
  const args = ["measure", path, "--server", student.url, "--teacher-server", teacher.url, "--without-passage"];
  const { out } = await cli(args, { env: { GOLDEN_GOOSE_API_KEY: "for-the-student" } });
  const tasks = readJsonLines(path);
  expect(tasks.map((task) => teacherGapOf(task))).toEqual([undefined, "teacher solves", "neither solves"]);
  expect(out).toMatch(/Without the passage: 0% .* guessing earns 11\.1%[^]*Neither solves 1 task/);
  expect(teacher.requests.map(({ headers }) => headers.authorization)).toEqual(Array(8).fill(undefined));
  expect(student.requests.filter((request) => !promptOf(request).includes("Task"))).toHaveLength(24);
  expect((await resultsOf(new Dataset(path), tasks[1]))!.outcomes).toEqual([
    { outcome: "B", count: 16, reply: "I think so. \\boxed{B}" },
  ]);
});

test("measuring keeps a row's other fields exactly, and one result for each model", async () => {
  const path = datasetOf(1);
  const line = `${readFileSync(path, "utf8").trim().slice(0, -1)}, "mine": 12345678901234567890`;
  writeFileSync(path, `${line}}\r\n`);
  for (const name of ["first", "second", "first"]) {
    await cli(["measure", path, "--server", (await serve(() => "\\boxed{C}", [name])).url, "--rollouts", 2]);
  }
  expect(readFileSync(path, "utf8").startsWith(line)).toBe(true);
  expect(
    readJsonLines(path)[0]
      .measurements!.map(({ model }) => model)
      .toSorted(),
  ).toEqual(["first", "second"]);
});
