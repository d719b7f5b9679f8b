import { describe, expect, onTestFinished, test, vi } from "vitest";
import { connectServer } from "../../support/connect";
import { DIALECTS } from "../../support/model-server";
import { asking, errorOf, FORMAT, inTurn, serve } from "./setup";

const prose = (tokens: number): string => "law ".repeat(tokens);

describe.each(DIALECTS)("%s", (dialect) => {
  test("streams an answer, with its reasoning apart", async () => {
    const { model, server } = await serve({
      dialect,
      reply: () => ({ reasoning: "Let me see.", content: "Héllo 🪿 there." }),
    });
    const seen: string[] = [];
    expect(await model.chat(asking({ onText: (text) => seen.push(text) }))).toEqual({
      model: "scripted",
      text: "Héllo 🪿 there.",
      reasoning: "Let me see.",
      finish: "stop",
      usage: { promptTokens: 3, completionTokens: 7 },
    });
    expect(seen).toEqual(["Héllo", "Héllo 🪿 th", "Héllo 🪿 there."]);
    const limit = dialect === "openai" ? "max_completion_tokens" : "max_tokens";
    expect(server.requests).toMatchObject([
      { body: { [limit]: 1000, temperature: 0.7, top_p: 0.9, seed: 5, stream: true } },
    ]);
  });

  test("takes the address in any usual form", async () => {
    const { server } = await serve({ dialect });
    const { origin, host } = new URL(server.url);
    for (const url of [origin, host, `${server.url}/`, `${server.url}/chat/completions`]) {
      expect((await connectServer({ url }).chat(asking())).text).toBe("Hello.");
    }
  });

  test.each([undefined, "the-right-key"])("sends nothing from the environment, with key %s", async (apiKey) => {
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "foreign");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Team: foreign\nAuthorization: Bearer foreign\n{malformed}: foreign");
    const { model, server } = await serve({ dialect, apiKey }, { apiKey });
    await model.chat(asking());
    expect(JSON.stringify([server.requests, server.lookups])).not.toContain("foreign");
    expect(server.requests[0]?.headers.authorization).toBe(apiKey && `Bearer ${apiKey}`);
  });

  test("lists the models served when the server refuses the name", async () => {
    const { model } = await serve({ dialect, models: ["alpha", "beta"] }, { model: "gamma" });
    const outcome = await model.chat(asking()).catch((error: unknown) => error);
    const refusal = { fault: "model", message: expect.stringMatching(/"gamma".*alpha, beta\.$/) };
    expect(outcome).toMatchObject(dialect === "llama.cpp" ? { text: "Hello." } : refusal);
  });

  test("uses the only model that can chat when none is named", async () => {
    const { model, server } = await serve({ dialect, models: ["alpha", "text-embedding-small"] }, { model: " " });
    await model.chat(asking());
    expect([await model.name(), server.requests[0]?.body.model]).toEqual(["alpha", "alpha"]);
  });

  test("falls back to the prompt alone when response_format is refused, and remembers", async () => {
    const refusal = { status: 400, error: "'response_format.type' must be 'text'" };
    const { model, server } = await serve({ dialect, reply: ({ body }) => (body.response_format ? refusal : "{}") });
    await model.chat(asking({ format: FORMAT }));
    expect((await model.chat(asking({ format: FORMAT }))).text).toBe("{}");
    expect(server.requests.map(({ body }) => body.response_format)).toEqual([
      { type: "json_schema", json_schema: { ...FORMAT, strict: true } },
      undefined,
      undefined,
    ]);
  });

  test("asks for no thinking only with a format, and only by a safe switch", async () => {
    const { model, server } = await serve({ dialect });
    await model.chat(asking({ format: FORMAT }));
    await model.chat(asking());
    const switches = server.requests.map(({ body }) => body.chat_template_kwargs ?? body.reasoning_effort);
    const expected = { ollama: "none", "lm-studio": undefined, openai: undefined };
    expect(switches).toEqual([
      dialect in expected ? expected[dialect as "ollama"] : { enable_thinking: false },
      undefined,
    ]);
  });

  test("fits the answer into a context of 4,096 tokens", async () => {
    const { model, server } = await serve({ dialect, contextLength: 4096 });
    const request = asking({ maxTokens: 4000 }, prose(3000));
    await model.chat(request);
    expect((await model.chat(request)).text).toBe("Hello.");
    const { max_tokens, max_completion_tokens } = server.requests.at(-1)?.body ?? {};
    expect(max_tokens ?? max_completion_tokens).toSatisfy((limit: number) => limit >= 1000 && limit < 1500);
  });

  test.each([4200, 9000])("gives both sizes when %i tokens do not fit", async (tokens) => {
    const { model } = await serve({ dialect, contextLength: 4096 });
    const { fault, message } = await errorOf(model.chat(asking({}, prose(tokens))));
    expect(fault).toBe("context");
    expect(message).toContain("holds only 4,096.");
    const stated = Number(/takes (?:about )?([\d,]+)/.exec(message)?.[1]?.replace(",", ""));
    expect(Math.abs(stated / tokens - 1)).toBeLessThan(0.15);
  });

  test("waits visibly while the model loads and while the server is busy", async () => {
    const reply = inTurn(...Array(6).fill({ status: 503, error: "Loading model" }), { status: 429 }, "Ready.");
    const { model } = await serve({ dialect, reply });
    const reasons = new Set<string>();
    expect((await model.chat(asking({ onWait: (reason) => reasons.add(reason) }))).text).toBe("Ready.");
    expect([...reasons]).toEqual([expect.stringContaining("loading"), expect.stringContaining("busy")]);
  });

  test.each([{ status: 400, error: "Bad weather" }, { streamError: "Bad weather" }])(
    "passes on the words of %j",
    async (reply) => {
      const { model } = await serve({ dialect, reply: () => reply });
      expect((await errorOf(model.chat(asking()))).message).toContain('It said: "Bad weather"');
    },
  );

  test("asks about the server once, however many requests run", async () => {
    const { model, server } = await serve({ dialect });
    await Promise.all([model.chat(asking()), model.chat(asking()), model.chat(asking())]);
    const asked = server.lookups.length;
    await model.chat(asking());
    expect(server.lookups.length).toBe(asked);
    expect(server.lookups.filter(({ path }) => path === "/v1/models")).toHaveLength(1);
  });
});
