import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { connectServer } from "../../support/connect";
import { asking, errorOf, FORMAT, inTurn, QUICK, serve } from "./setup";

describe("finding the server", () => {
  test("a refused connection fails at once with the next step", async () => {
    const { model, server } = await serve({}, {}, { firstPause: 600_000, longestPause: 600_000 });
    await server.close();
    const { fault, message } = await errorOf(model.chat(asking()));
    expect(fault).toBe("address");
    expect(message).toMatch(/refused\. Start the model server/);
  });

  test("https to a plain server suggests http", async () => {
    const { server } = await serve();
    const model = connectServer({ url: server.url.replace("http:", "https:") }, QUICK);
    expect((await errorOf(model.chat(asking()))).message).toContain("http:// instead");
  });

  test.each([
    ["", "/chat/completions"],
    ["/team/v1", "/team"],
    ["/v1beta/openai", "/v1beta/openai"],
  ])("finds an API at %j from %j, with or without a list of models", async (basePath, typed) => {
    for (const lookup of [undefined, () => ({ status: 404 })]) {
      const { server } = await serve({ basePath, lookup });
      const model = connectServer({ url: new URL(server.url).origin + typed, model: "scripted" });
      expect((await model.chat(asking())).text).toBe("Hello.");
    }
  });

  test.each([{ status: 403 }, { status: 500 }, { body: "<html>" }, { hang: true }])(
    "does without a list of models: %j",
    async (answer) => {
      const { model } = await serve({ lookup: () => answer }, {}, { lookup: 30 });
      expect((await model.chat(asking())).text).toBe("Hello.");
    },
  );

  test.each([{ body: "<html>Welcome</html>" }, { body: { welcome: true } }])(
    "%j is not from a model server",
    async (page) => {
      const { model } = await serve({ lookup: () => page, reply: () => page });
      expect((await errorOf(model.chat(asking()))).fault).toBe("address");
    },
  );

  test("asks for a choice among several models", async () => {
    const { model } = await serve({ models: ["alpha", "beta"] }, { model: undefined });
    expect(await errorOf(model.name())).toMatchObject({
      fault: "model",
      message: expect.stringContaining("alpha, beta"),
    });
  });

  test("waits for a loading server to name its model", async () => {
    let refusals = 3;
    const lookup = () => (refusals-- > 0 ? { status: 503, error: "Loading model" } : undefined);
    const { model } = await serve({ lookup }, { model: undefined });
    expect(await model.name()).toBe("scripted");
  });

  test("notices a model that was loaded after a failure", async () => {
    const models: string[] = [];
    const { model } = await serve({ dialect: "ollama", models }, { model: undefined });
    expect((await errorOf(model.name())).message).toContain("It lists none");
    models.push("alpha");
    expect(await model.name()).toBe("alpha");
  });

  test("knows Ollama even when its model has a publisher", async () => {
    const list = { body: { data: [{ id: "scripted", owned_by: "someone" }] } };
    const { model, server } = await serve({
      dialect: "ollama",
      lookup: (path) => (path === "/v1/models" ? list : undefined),
    });
    await model.chat(asking({ format: FORMAT }));
    expect(server.requests[0]?.body.reasoning_effort).toBe("none");
  });

  test("one caller's cancelling leaves the others' probe alone", async () => {
    const { model } = await serve();
    const controller = new AbortController();
    const outcomes = Promise.allSettled([model.chat(asking({ signal: controller.signal })), model.chat(asking())]);
    controller.abort("Enough");
    expect(await outcomes).toMatchObject([{ reason: "Enough" }, { value: { text: "Hello." } }]);
  });
});

describe("the key", () => {
  const apiKey = "sk-very/secret+key";

  test.each([
    [undefined, "needs a key"],
    [apiKey, "did not accept your key"],
  ])("%s is refused in plain words", async (given, words) => {
    const { model } = await serve({ apiKey: "another" }, { apiKey: given });
    const error = await errorOf(model.chat(asking()));
    expect(error).toMatchObject({ fault: "key", message: expect.stringContaining(words) });
    expect(inspect(error)).not.toContain("secret");
  });

  test.each([
    { status: 400, error: `Bad header ${apiKey}` },
    { status: 403, error: `${"x".repeat(285)} ${apiKey}` },
    { status: 500, body: `at /?key=${encodeURIComponent(apiKey)}` },
    { status: 422, body: { detail: [{ input: apiKey }] } },
    { status: 307, headers: { location: `http://127.0.0.1:0/${apiKey}` } },
    { streamError: apiKey },
  ])("is hidden when the server echoes it (%#)", async (reply) => {
    const { model } = await serve({ reply: () => reply }, { apiKey });
    const error = await errorOf(model.chat(asking()));
    expect(error.message).toContain("***");
    expect(inspect(error)).not.toContain("sk-very");
  });

  test("is trimmed, and refused when it cannot be a key", async () => {
    const { model, server } = await serve({ apiKey }, { apiKey: ` ${apiKey}\n` });
    expect((await model.chat(asking())).text).toBe("Hello.");
    expect(() => connectServer({ url: server.url, apiKey: "sk-…" })).toThrow("character that no key has");
  });

  test("follows a redirect within its origin", async () => {
    const reply = inTurn({ status: 308, headers: { location: "/v1/chat/completions?moved" } }, "Moved.");
    const { model } = await serve({ apiKey, reply }, { apiKey });
    expect((await model.chat(asking())).text).toBe("Moved.");
  });

  test("never follows a redirect to another origin, and neither does the text", async () => {
    const { server: other } = await serve();
    const redirect = () => ({ status: 307, headers: { location: `${other.url}/chat/completions` } });
    const { model } = await serve({ lookup: redirect, reply: redirect }, { apiKey });
    expect(await errorOf(model.chat(asking()))).toMatchObject({
      fault: "address",
      message: expect.stringContaining(other.url),
    });
    expect([...other.requests, ...other.lookups]).toEqual([]);
  });
});

test("a server's words cannot become a link or a terminal code", async () => {
  const { model } = await serve({ reply: () => ({ status: 400, error: "[Fix](command:quit)\u001b[2J\nnow" }) });
  expect((await errorOf(model.chat(asking()))).message).toContain('"[Fix] (command:quit) [2J now"');
});
