import { describe, expect, onTestFinished, test } from "vitest";
import { cli } from "../../support/cli";
import { DIALECTS, type ModelServerOptions, startModelServer } from "../../support/model-server";
import { type RayServerOptions, startRayServer } from "../../support/ray-server";
import { promptOf, scriptedAuthor } from "../../support/samples";
import { TRIAL_SCRIPT } from "../../support/trial";

async function serve(options: Partial<ModelServerOptions> = {}) {
  const server = await startModelServer({ reply: scriptedAuthor([TRIAL_SCRIPT]), ...options });
  onTestFinished(() => server.close());
  return server;
}

async function cluster(options: RayServerOptions = {}) {
  const ray = await startRayServer(options);
  onTestFinished(() => ray.close());
  return ray;
}

async function doctor(args: string[], env = {}) {
  const { code, out, err } = await cli(["doctor", ...args], { env });
  return { code, out, err, faults: out.match(/(?<=^FAULT +)\w.*/gm) ?? [] };
}

const oneFault = (pattern: RegExp) => ({ code: 1, faults: [expect.stringMatching(pattern)] });

describe("a model server", () => {
  test.each(DIALECTS)("a sound %s passes, and its proposal is shown", async (dialect) => {
    const server = await serve({ dialect, contextLength: 4096 });
    const { code, out } = await doctor(["--server", server.url]);
    expect(code).toBe(0);
    expect(out.match(/(?<=^ok +)\w[^:]*/gm)).toEqual(["address", "model", "trial", "context size"]);
    expect(out).toContain('In place of "twenty-four cars": "twelve cars"');
    expect(out).toContain(dialect === "openai" ? "does not say" : "The context holds 4,096 tokens");
    expect(promptOf(server.requests.at(-1)!)).toContain("A ferry takes");
  });

  test("the paper recipe is tried when asked for", async () => {
    const distractors = [..."12345789"].map((left) => `Two crossings leave ${left} cars behind.`);
    const server = await serve({ reply: () => JSON.stringify({ removed_content: "", distractors }) });
    const { code, out } = await doctor(["--server", server.url, "--recipe", "paper"]);
    expect(code).toBe(0);
    expect(out).toContain(distractors[0]);
  });

  const page = () => ({ body: "<html>Welcome</html>" });
  const signIn = () => ({ status: 407, body: "<html>Sign in</html>" });
  const moved = () => ({ status: 302, headers: { location: "http://127.0.0.1:0/login" } });
  test.each<[string, Partial<ModelServerOptions>, string[], RegExp]>([
    ["a web page", { lookup: page, reply: page }, [], /^address: .*not as a model server.*--server/],
    ["a web page and a model", { lookup: page, reply: page }, ["--model", "any"], /^address: /],
    ["a redirect", { lookup: moved }, [], /^address: .*points to/],
    ["no key", { apiKey: "right" }, [], /^key: .*needs a key.*GOLDEN_GOOSE_API_KEY/],
    ["a key for chat alone", { reply: () => ({ status: 401 }) }, [], /^key: /],
    ["several models", { models: ["alpha", "beta"] }, [], /^model: .*alpha, beta.*--model/],
    ["no model", { dialect: "ollama", models: [] }, [], /^model: .*lists none/],
    ["a wrong model", { dialect: "vllm" }, ["--model", "other"], /^model: .*no model called "other".*scripted/],
    ["a model that rambles", { reply: () => "Lovely weather." }, [], /^model: .*no usable reply/],
    ["no room for the trial", { dialect: "vllm", contextLength: 256 }, [], /^context size: .*256.*--max-model-len/],
    ["no room for long passages", { contextLength: 2048 }, [], /^context size: .*2,048.*4,096.*--ctx-size/],
    ["the same, once loaded", { dialect: "ollama", contextLength: 2048 }, [], /^context size: .*OLLAMA_CONTEXT/],
    ["a proxy's refusal", { lookup: signIn, reply: signIn }, [], /^proxy: .*Sign in.*NO_PROXY/],
    ["no credit", { reply: () => ({ status: 402 }) }, [], /^credit: /],
  ])("%s is named, with its fix", async (_, options, args, fault) => {
    const server = await serve(options);
    expect(await doctor(["--server", server.url, ...args])).toMatchObject(oneFault(fault));
  });

  test("so is an address with nothing behind it, or that is none", async () => {
    const server = await serve();
    await server.close();
    expect(await doctor(["--server", server.url])).toMatchObject(oneFault(/^address: Nothing is running/));
    expect(await doctor(["--server", "two words"])).toMatchObject(oneFault(/^address: .*not a web address/));
  });

  test("the key is used, and never printed", async () => {
    const { url } = await serve({ apiKey: "sk-right" });
    expect((await doctor(["--server", url], { GOLDEN_GOOSE_API_KEY: "sk-right" })).code).toBe(0);
    const refused = await doctor(["--server", url], { GOLDEN_GOOSE_API_KEY: "sk-wrong" });
    expect(refused).toMatchObject(oneFault(/^key: .*did not accept/));
    expect(refused.out + refused.err).not.toContain("sk-wrong");
  });

  test("a named model that answers is enough, with no list", async () => {
    const { url } = await serve({ lookup: () => ({ status: 403 }) });
    const { code, out } = await doctor(["--server", url, "--model", "scripted"]);
    expect(code).toBe(0);
    expect(out).toContain("gives no list of models");
  });

  test("a key that may chat but not list is asked for a model, not called wrong", async () => {
    const { url } = await serve({ lookup: () => ({ status: 403 }) });
    const result = await doctor(["--server", url], { GOLDEN_GOOSE_API_KEY: "sk-limited" });
    expect(result).toMatchObject(oneFault(/^model: .*does not let your key list.*--model/));
  });

  test("an interruption is no fault of the server's", async () => {
    const controller = new AbortController();
    const { url } = await serve({ reply: () => (controller.abort(), { hang: true }) });
    const { code, out, err } = await cli(["doctor", "--server", url], { signal: controller.signal });
    expect({ code, err }).toEqual({ code: 1, err: expect.stringContaining("Interrupted.") });
    expect(out).not.toContain("FAULT");
  });
});

describe("a trainer", () => {
  test("is asked for its version, and for nothing else", async () => {
    const ray = await cluster({ token: "sesame" });
    const { code, out } = await doctor(["--trainer", ray.url], { GOLDEN_GOOSE_TRAINER_TOKEN: "sesame" });
    expect({ code, out }).toEqual({ code: 0, out: `ok     trainer: ${ray.url} answers as Ray 2.54.0.\n` });
    expect(ray.requests).toEqual(["GET /api/version"]);
  });

  test.each<[RayServerOptions, RegExp]>([
    [{ token: "sesame" }, /^trainer token: .*GOLDEN_GOOSE_TRAINER_TOKEN/],
    [{ fault: () => ({ status: 404 }) }, /^trainer address: .*not a Ray dashboard/],
    [{ fault: () => ({ status: 502 }) }, /^trainer proxy: /],
    [{ fault: () => ({ status: 407 }) }, /^trainer proxy: .*sign in/],
  ])("has its fault named (%#)", async (options, fault) => {
    expect(await doctor(["--trainer", (await cluster(options)).url])).toMatchObject(oneFault(fault));
  });

  test("is tried even when the server has a fault", async () => {
    const result = await doctor(["--server", (await serve({ apiKey: "x" })).url, "--trainer", (await cluster()).url]);
    expect(result).toMatchObject({ ...oneFault(/^key: /), out: expect.stringContaining("answers as Ray") });
  });
});

test("each of several servers is tried, and the key goes only to the first", async () => {
  const servers = [await serve(), await serve()];
  const { code } = await doctor(
    servers.flatMap(({ url }) => ["--server", url]),
    { GOLDEN_GOOSE_API_KEY: "first-only" },
  );
  const keys = servers.map(({ requests }) => [...new Set(requests.map(({ headers }) => headers.authorization))]);
  expect([code, keys]).toEqual([0, [["Bearer first-only"], [undefined]]]);
});
