import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { concurrencyFor, connectServers } from "../../../src/core/models/scheduler";
import { Random } from "../../../src/core/task/random";
import { runBatch } from "../../../src/core/workflows/batch";
import { planBatch } from "../../../src/core/workflows/batch-plan";
import { cli } from "../../support/cli";
import { SETTINGS } from "../../support/drafts";
import { readJsonLines, temporaryFolder } from "../../support/files";
import { type ModelServer, type ScriptedReply, startModelServer } from "../../support/model-server";
import { casebook, scriptedAuthor } from "../../support/samples";

const IS_LONG = Boolean(process.env.GOLDEN_GOOSE_LONG);
const PASSAGES = IS_LONG ? 60 : 10;
const SEEDS = Array.from({ length: IS_LONG ? 5 : 1 }, (_, index) => index + 1);
const TIMINGS = { notice: 50, stalled: 200, midAnswer: 500, silence: 1500, firstPause: 5, longestPause: 20 };

/** Each is given the start of a good reply. */
const FAULTS: Record<string, (start: string) => ScriptedReply> = {
  hangs: () => ({ hang: true }),
  "hangs mid-stream": (content) => ({ content, hang: true }),
  "resets mid-stream": (content) => ({ content, reset: true }),
  "streams without end": (content) => ({ content: content.padEnd(2000), endless: true }),
  "streams only keep-alives": () => ({ idles: "keep-alives" }),
  "streams only empty chunks": (content) => ({ content, idles: "empty chunks" }),
};

async function serverThat(fault: string | undefined, strikes: (index: number) => boolean, random: Random) {
  const author = scriptedAuthor();
  const server = await startModelServer({
    models: [fault ? "faulty" : "sound"],
    reply(request) {
      const reply = author(request);
      return fault && strikes(request.index)
        ? FAULTS[fault](reply.slice(0, 1 + random.below(reply.length - 1)))
        : { content: reply, plain: true };
    },
  });
  onTestFinished(() => server.close());
  return server;
}

async function batchOn(servers: ModelServer[]) {
  const book = join(temporaryFolder(), "book.md");
  writeFileSync(book, casebook(PASSAGES));
  const dataset = new Dataset(`${book}.jsonl`);
  const [acknowledged, notices]: string[][] = [[], []];
  const model = connectServers(servers, { timings: TIMINGS, onNotice: (text) => notices.push(text) });
  const summary = await runBatch(await planBatch([book], dataset, SETTINGS), dataset, {
    ...SETTINGS,
    model,
    concurrency: concurrencyFor(model),
    accept: true,
    onResult: ({ draft, outcome }) => outcome === "accepted" && acknowledged.push(draft.id),
  });
  const rows = readJsonLines(dataset.path);
  expect(rows.map(({ id }) => id).sort()).toEqual(acknowledged.sort());
  await expect.poll(() => servers.map((server) => server.active())).toEqual(servers.map(() => 0));

  async function expectNextRunToFinish(): Promise<void> {
    const sound = await serverThat(undefined, () => false, new Random(0));
    const next = await cli(["generate", book, "--dataset", dataset.path, "--server", sound.url, "--accept"]);
    expect([next.code, sound.requests.length]).toEqual([0, PASSAGES - rows.length]);
    const all = readJsonLines(dataset.path);
    expect(all.slice(0, rows.length)).toEqual(rows);
    expect([all.length, new Set(all.map(({ source }) => source!.hash)).size]).toEqual([PASSAGES, PASSAGES]);
  }
  return { summary, rows, notices, expectNextRunToFinish };
}

describe.each(SEEDS.flatMap((seed) => Object.keys(FAULTS).map((fault) => [fault, seed] as const)))(
  "a server that %s (seed %i)",
  (fault, seed) => {
    test("now and then, and alone, loses no task", async () => {
      const random = new Random(seed);
      const server = await serverThat(fault, (index) => index === 1 || random.below(4) === 0, random);
      const { rows, expectNextRunToFinish } = await batchOn([server]);
      expect(rows.length).toBeGreaterThan(PASSAGES / 2);
      await expectNextRunToFinish();
    });

    test("for good, and alone, ends the run", async () => {
      const random = new Random(seed);
      const goodReplies = 1 + random.below(PASSAGES / 2);
      const server = await serverThat(fault, (index) => index >= goodReplies, random);
      const { summary, rows, expectNextRunToFinish } = await batchOn([server]);
      expect(rows.length).toBeLessThanOrEqual(goodReplies);
      expect(summary.counts.failed).toBeGreaterThan(0);
      await expectNextRunToFinish();
    });

    test("as one of several costs no task", async () => {
      const random = new Random(seed);
      const goodReplies = random.below(2);
      const faulty = await serverThat(fault, (index) => index >= goodReplies, random);
      const sound = await serverThat(undefined, () => false, random);
      const { summary, rows, notices, expectNextRunToFinish } = await batchOn(random.sample([faulty, sound]));
      expect(summary).toMatchObject({ counts: { accepted: PASSAGES, failed: 0 }, stoppedBy: undefined });
      expect(faulty.requests.length).toBeGreaterThan(goodReplies);
      expect(rows.filter(({ model }) => model === "faulty").length).toBeLessThanOrEqual(goodReplies);
      expect(notices.filter((text) => text.startsWith("Going on without"))).toEqual([
        expect.stringContaining(faulty.url),
      ]);
      await expectNextRunToFinish();
    });
  },
);
