import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { planBatch } from "../../../src/core/workflows/batch-plan";
import { cli } from "../../support/cli";
import { SETTINGS, openDrafts } from "../../support/drafts";
import { readJsonLines, temporaryFolder } from "../../support/files";
import { type ModelServerOptions, startModelServer } from "../../support/model-server";
import { DOCUMENTS, promptOf, sampleText, scriptedAuthor } from "../../support/samples";

async function workspace(options: Partial<ModelServerOptions> = {}) {
  const folder = temporaryFolder();
  const documents = join(folder, "documents");
  cpSync(DOCUMENTS, documents, { recursive: true });
  const server = await startModelServer({ reply: scriptedAuthor(), ...options });
  onTestFinished(() => server.close());
  const dataset = join(folder, "out", "tasks.goose.jsonl");
  const args = ["generate", documents, "--dataset", dataset, "--server", server.url];
  const drafts = () => openDrafts(new Dataset(dataset));
  return { folder, documents, server, dataset, args, drafts, rows: () => readJsonLines(dataset) };
}

test("drafts stay outside the dataset until --accept, and a second run asks nothing", async () => {
  const { args, server, rows, drafts } = await workspace();
  expect(await cli(args)).toMatchObject({ code: 0, out: expect.stringMatching(/^3 passages:\n +3 kept as drafts/) });
  expect([rows().length, (await drafts()).length]).toEqual([0, 3]);

  expect((await cli([...args, "--accept"])).out).toContain("3 accepted");
  expect(
    rows()
      .map((task) => [task.source!.path, task.domain, task.accepted!.by])
      .toSorted(),
  ).toEqual([
    ["../documents/opinion.txt", "law", "rule"],
    ["../documents/proof.md", "maths", "rule"],
    ["../documents/search.py", "code", "rule"],
  ]);
  expect([server.requests.length, await drafts()]).toEqual([3, []]);
});

test("--limit counts earlier runs, whatever the concurrency", async () => {
  const { args, rows } = await workspace();
  for (const limit of [1, 1, 2]) {
    await cli([...args, "--accept", "--limit", limit, "--concurrency", 8, "--options", 4]);
    expect(rows().map((task) => task.options.length)).toEqual(Array(limit).fill(4));
  }
});

test("a limit far below the book's size draws on the whole book", async () => {
  const book = join(temporaryFolder(), "book.md");
  writeFileSync(
    book,
    Array.from({ length: 100 }, (_, n) => `# ${n}\n\nCase ${n}. ${sampleText("opinion.txt").trim()}`).join("\n\n"),
  );
  const { waiting } = await planBatch([book], new Dataset(`${book}.jsonl`), SETTINGS);
  const fifths = Array.from({ length: 8 }, (_, turn) => Math.floor(Number(waiting.at(turn)!.source.section) / 20));
  expect(new Set(fifths).size).toBe(5);
});

test("failed passages and files give exit code 2, and only they are tried again", async () => {
  const author = scriptedAuthor();
  let isBroken = true;
  const { args, server, rows, folder } = await workspace({
    reply: (request) => (isBroken && promptOf(request).includes("tenant") ? "No." : author(request)),
  });
  const first = await cli([...args, join(folder, "missing.md"), "--accept"]);
  expect(first).toMatchObject({
    code: 2,
    out: expect.stringMatching(/2 accepted[^]*1 failed[^]*1 file could not be read/),
  });
  expect(first.err).toMatch(/opinion\.txt:1 failed: .*no JSON object/);

  isBroken = false;
  const asked = server.requests.length;
  expect((await cli([...args, "--accept"])).code).toBe(0);
  expect([rows().length, server.requests.length - asked]).toEqual([3, 1]);
});

test("a passage without reasoning is skipped, and not asked about again", async () => {
  const { args, server } = await workspace({ reply: scriptedAuthor([]) });
  expect(await cli(args)).toMatchObject({
    code: 0,
    out: expect.stringContaining("3 skipped: the model found no reasoning"),
  });
  await cli(args);
  expect(server.requests).toHaveLength(3);
});

test("the key goes to the server, and nowhere else", async () => {
  const { args, folder, rows } = await workspace({ apiKey: "sk-secret-value" });
  expect(await cli(args)).toMatchObject({ code: 1, err: expect.stringMatching(/needs a key.*GOLDEN_GOOSE_API_KEY/) });
  const { out, err } = await cli([...args, "--accept", "--verbose"], {
    env: { GOLDEN_GOOSE_API_KEY: "sk-secret-value" },
  });
  expect(rows()).toHaveLength(3);
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  expect([out, err, ...files.map((file) => readFileSync(join(file.parentPath, file.name)))].join()).not.toContain(
    "sk-secret",
  );
});

test("an interruption stops at once and says what is left", async () => {
  const interrupt = new AbortController();
  const { args } = await workspace({ reply: () => (interrupt.abort(), { hang: true }) });
  expect(await cli(args, { signal: interrupt.signal })).toMatchObject({
    code: 1,
    out: expect.stringContaining("3 not tried"),
    err: expect.stringMatching(/\nInterrupted\.\n$/),
  });
});

test.each([
  [["--options", "10"], "from 2 to 9"],
  [["--recipe", "mine"], "balanced, paper"],
  [["--limit", "-1"], "whole number"],
  [["--server", "ftp://host"], "http"],
  [["--model", "other"], "scripted"],
])("%j is refused without a stack trace", async (extra, cause) => {
  const { args } = await workspace({ dialect: "vllm" });
  const { code, err } = await cli([...args, ...extra]);
  expect([code, err]).toEqual([1, expect.stringContaining(cause)]);
  expect(err).not.toMatch(/^\s+at /m);
});
