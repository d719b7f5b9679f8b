import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import type { ChatModel, ChatRequest } from "../../../src/core/models/chat";
import { concurrencyFor, connectServers, type SchedulerOptions } from "../../../src/core/models/scheduler";
import { inParallel } from "../../../src/core/pool";
import { cli } from "../../support/cli";
import { readJsonLines, temporaryFolder } from "../../support/files";
import type { ModelServer, ModelServerOptions } from "../../support/model-server";
import { casebook, scriptedAuthor } from "../../support/samples";
import { asking, errorOf, QUICK, serve } from "./setup";

const start = async (options: Partial<ModelServerOptions> = {}) => (await serve(options)).server;

function share(servers: ModelServer[], options: SchedulerOptions = {}) {
  const notices: string[] = [];
  return {
    notices,
    model: connectServers(servers, { timings: QUICK, onNotice: (text) => notices.push(text), ...options }),
  };
}

const askMany = (model: ChatModel, count: number, more: Partial<ChatRequest> = {}) =>
  inParallel(Array(count).keys(), concurrencyFor(model), undefined, async () => void (await model.chat(asking(more))));

/** Counts the requests that it has at once, and refuses those beyond `slots`. */
async function counting(slots = Infinity) {
  const seen = { now: 0, most: 0, refusals: 0 };
  const server = await start({
    async reply() {
      if (seen.now >= slots) return (seen.refusals++, { status: 429 });
      seen.most = Math.max(seen.most, ++seen.now);
      await sleep(100);
      seen.now--;
      return "Hello.";
    },
  });
  return { server, seen };
}

describe("concurrency", () => {
  test("grows by itself on a server with room", async () => {
    const { server, seen } = await counting();
    await askMany(share([server]).model, 150);
    expect(seen.most).toBeGreaterThan(8);
  });

  test("backs off on 429", async () => {
    const { server, seen } = await counting(2);
    await askMany(share([server]).model, 30);
    expect(seen.refusals).toBeLessThan(12);
  });

  test("is held on each server when it is fixed", async () => {
    const both = [await counting(), await counting()];
    const servers = both.map(({ server }) => server);
    await askMany(share(servers, { concurrency: 4 }).model, 40);
    expect(both.map(({ seen }) => seen.most)).toEqual([4, 4]);
  });

  test("a request that waits for its turn can be cancelled, and is never sent", async () => {
    const { server } = await counting();
    const { model } = share([server], { concurrency: 1 });
    const first = model.chat(asking());
    const cancel = new AbortController();
    const second = model.chat(asking({ signal: cancel.signal }));
    cancel.abort("Enough");
    await expect(second).rejects.toBe("Enough");
    await Promise.all([first, model.chat(asking())]);
    expect(server.requests).toHaveLength(2);
  });

  test("a crowd of quick answers comes whole, unless someone is watching", async () => {
    const { server } = await counting();
    const { model } = share([server], { concurrency: 40 });
    const crowd = (more = {}) => Promise.all(Array.from({ length: 40 }, () => model.chat(asking(more))));
    const plain = () => server.requests.filter(({ body }) => !body.stream).length;
    await crowd({ onText: () => undefined });
    expect(plain()).toBe(0);
    expect(new Set((await crowd()).map(({ text }) => text))).toEqual(new Set(["Hello."]));
    expect(plain()).toBe(40);
  });

  test("a crowd of slow answers is not taken from servers that are at work", async () => {
    const reply: ModelServerOptions["reply"] = ({ body }) => ({
      content: "Slow. ".repeat(80),
      ...(body.stream ? { chunkDelayMs: 20 } : { delayMs: 1500 }),
    });
    const servers = [await start({ reply }), await start({ reply })];
    const { model, notices } = share(servers, { concurrency: 32, timings: { notice: 100, stalled: 1000 } });
    await askMany(model, 64);
    expect([notices, ...servers.map(({ requests }) => requests.length)]).toEqual([[], 32, 32]);
  });
});

describe("several servers", () => {
  test("one that fails is reported once, tried again, and taken back", async () => {
    let isDown = true;
    const flaky = await start({ reply: () => (isDown ? { status: 503 } : "Hello.") });
    const { model, notices } = share([flaky, await start()]);
    await expect
      .poll(async () => (await askMany(model, 5), flaky.requests.length), { timeout: 20_000 })
      .toBeGreaterThan(6);
    expect(notices).toEqual([expect.stringMatching(`^Going on without ${flaky.url}.* is unavailable`)]);
    isDown = false;
    await expect
      .poll(async () => (await askMany(model, 5), notices[1]), { timeout: 20_000 })
      .toContain("answering again");
  });

  test("when all are down, each cause is given", async () => {
    const [gone, locked] = [await start(), await start({ apiKey: "other" })];
    await gone.close();
    const { message } = await errorOf(share([gone, locked]).model.chat(asking()));
    expect(message).toMatch(/^None of the servers can be used\. .*refused.*needs a key/);
  });

  test("a prompt too long for one goes to the other, and is no fault of the first", async () => {
    const { model, notices } = share([await start({ contextLength: 2048 }), await start()]);
    expect((await model.chat(asking({}, "law ".repeat(4000)))).text).toBe("Hello.");
    expect(notices).toEqual([]);
  });

  test("text from a server that died is taken back", async () => {
    const { model } = share([await start({ reply: () => ({ content: "Half", reset: true }) }), await start()]);
    const seen: string[] = [];
    await model.chat(asking({ onText: (text) => seen.push(text) }));
    expect(seen).toEqual(["Half", "", "Hello", "Hello."]);
  });
});

describe("on the command line", () => {
  async function workspace(...models: string[]) {
    const book = join(temporaryFolder(), "book.md");
    writeFileSync(book, casebook(9));
    const servers = await Promise.all(models.map((name) => start({ models: [name], reply: scriptedAuthor() })));
    const dataset = `${book}.jsonl`;
    const addresses = servers.flatMap(({ url }) => ["--server", url]);
    return { servers, dataset, addresses, args: ["generate", book, "--dataset", dataset, "--accept", ...addresses] };
  }

  test("each server gets only its own key, and each row names the model that wrote it", async () => {
    const { servers, dataset, args } = await workspace("alpha", "beta", "gamma");
    const env = { GOLDEN_GOOSE_API_KEY: "first-key", THIRD: "third-key" };
    expect((await cli([...args, "--key-env", "THIRD"], { env })).code).toBe(0);
    const keys = servers.map(({ requests, lookups }) => [
      ...new Set([...requests, ...lookups].map(({ headers }) => headers.authorization)),
    ]);
    expect(keys).toEqual([["Bearer first-key"], [undefined], ["Bearer third-key"]]);
    for (const { requests } of servers) {
      const written = readJsonLines(dataset).filter(({ model }) => model === requests[0].body.model);
      expect(written).toHaveLength(requests.length);
    }
  });

  test("a first server that refuses the connection costs one warning", async () => {
    const { servers, dataset, args } = await workspace("alpha", "alpha");
    await servers[0].close();
    const { code, err } = await cli(args);
    expect([code, readJsonLines(dataset).length, err.match(/^warning: Going on/gm)?.length]).toEqual([0, 9, 1]);
  });

  test("a measurement refuses to mix two models", async () => {
    const { dataset, args, addresses } = await workspace("alpha", "beta");
    await cli(args);
    expect(await cli(["measure", dataset, ...addresses])).toMatchObject({
      code: 1,
      err: expect.stringContaining("A measurement is of one model"),
    });
  });

  test.each([
    [["--key-env", "UNSET"], "--key-env is not set"],
    [["--model", "a", "--model", "b", "--model", "c"], "once for each --server"],
  ])("%j is refused", async (extra, cause) => {
    const { args } = await workspace("alpha", "beta");
    expect(await cli([...args, ...extra])).toMatchObject({ code: 1, err: expect.stringContaining(cause) });
  });
});
