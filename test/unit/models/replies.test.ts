import { describe, expect, test } from "vitest";
import type { ChatMessage } from "../../../src/core/models/chat";
import { splitThinking } from "../../../src/core/models/thinking";
import type { ScriptedReply } from "../../support/model-server";
import { asking, errorOf, FORMAT, inTurn, serve } from "./setup";

describe("thinking", () => {
  test.each([
    ["<think>Hm.</think>\n\nYes.", "Yes.", "Hm."],
    ["Hm.</think>Yes.", "Yes.", "Hm."],
    ["\n<thinking>Hm. </thinking>More.</thinking>Yes.", "Yes.", "Hm. More."],
    ["<think>Hm, and", "", "Hm, and"],
    ["A <think> tag is quoted.", "A <think> tag is quoted.", ""],
    ['{"span": "ends in </think>"}', '{"span": "ends in </think>"}', ""],
    ['<think>Hm.</think>{"span": "</think>"}', '{"span": "</think>"}', "Hm."],
  ])("%j", (content, text, reasoning) => expect(splitThinking(content)).toEqual({ text, reasoning }));

  test("is kept from onText, and announced instead", async () => {
    const { model } = await serve({ reply: () => "<think>Let me see now.</think>Yes." });
    const seen: string[] = [];
    const reply = await model.chat(
      asking({ onText: (text) => seen.push(text), onWait: (why) => seen.push(`(${why})`) }),
    );
    expect(reply).toMatchObject({ text: "Yes.", reasoning: "Let me see now." });
    expect(seen).toEqual(["(The model is thinking)", "Yes."]);
  });

  test("is taken back from onText when a lone closing tag comes", async () => {
    const { model } = await serve({ reply: () => "Let me see.</think>Yes." });
    let shown = "";
    await model.chat(asking({ onText: (text) => (shown = text) }));
    expect(shown).toBe("Yes.");
  });

  test("earns headroom once it has used up a structured reply, but never for a student", async () => {
    const cutOff = { reasoning: "Hm, and", finish: "length" };
    const { model, server } = await serve({ reply: inTurn(cutOff, "{}", cutOff) });
    expect((await model.chat(asking({ format: FORMAT }))).text).toBe("{}");
    expect((await model.chat(asking({ format: FORMAT }))).finish).toBe("length");
    await model.chat(asking());
    expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([1000, 9192, 9192, 1000]);
  });
});

test.each<[ScriptedReply, object]>([
  [
    { content: "Plain.", reasoning: "Hm.", plain: true },
    { text: "Plain.", reasoning: "Hm.", finish: "stop" },
  ],
  [
    { body: 'data: {"choices":[{"delta":{"content":"Mislabelled."}}]}\n\ndata: [DONE]\n\n' },
    { text: "Mislabelled.", finish: "stop" },
  ],
  [{ body: { choices: [{ message: { content: [{ type: "text", text: "In parts." }] } }] } }, { text: "In parts." }],
  [
    { content: "Cut", finish: "length" },
    { text: "Cut", finish: "length" },
  ],
  [{ refusal: "I cannot." }, { text: "I cannot.", finish: "refusal" }],
  [{ finish: "content_filter" }, { text: "", finish: "refusal" }],
  [{ content: "" }, { text: "", finish: "stop" }],
])("reads %j", async (reply, expected) => {
  const { model } = await serve({ reply: () => reply });
  expect(await model.chat(asking())).toMatchObject(expected);
});

describe("learning what a server refuses", () => {
  test("a reasoning model at OpenAI gets no sampling settings, and room to think", async () => {
    const { model, server } = await serve({ dialect: "openai", models: ["o3"] }, { model: "o3" });
    await model.chat(asking({ format: FORMAT }));
    await model.chat(asking({ format: FORMAT }));
    expect(server.requests).toHaveLength(4);
    expect(server.requests[3]?.body).toMatchObject({ max_completion_tokens: 9192, response_format: {} });
    expect(server.requests[3]?.body).not.toHaveProperty("temperature");
  });

  test("the same model behind a gateway gets the other token limit", async () => {
    const { model, server } = await serve(
      { dialect: "openai", models: ["o3"], lookup: () => ({ status: 404 }) },
      { model: "o3" },
    );
    await model.chat(asking());
    expect(server.requests.at(-1)?.body.max_completion_tokens).toBe(1000);
  });

  test.each([
    ["Your organization must be verified to stream this model.", { stream: undefined, stream_options: undefined }],
    ["max_tokens is too large: 1000. This model supports at most 512 completion tokens.", { max_tokens: 512 }],
    ["System role not supported", { messages: [{ role: "user", content: "Be brief.\n\nHello?" }] }],
  ])("%s", async (error, expected) => {
    const { model, server } = await serve({ reply: inTurn({ status: 400, error }, "Yes.") });
    const messages: ChatMessage[] = [
      { role: "system", content: "Be brief." },
      { role: "user", content: "Hello?" },
    ];
    expect((await model.chat(asking({ messages }))).text).toBe("Yes.");
    for (const [field, value] of Object.entries(expected)) expect(server.requests[1]?.body[field]).toEqual(value);
  });

  test.each([
    ["Bad request", [true, false, false]],
    ["Failed to parse grammar", [true, false, true, false]],
  ])("after %j it tries without the format", async (error, formats) => {
    const { model, server } = await serve({
      reply: ({ body }) => (body.response_format ? { status: 400, error } : "{}"),
    });
    await model.chat(asking({ format: FORMAT }));
    await model.chat(asking({ format: FORMAT }));
    expect(server.requests.map(({ body }) => "response_format" in body)).toEqual(formats);
  });

  test("a refusal that the format did not cause leaves it in use", async () => {
    const refusal = { status: 400, error: "Bad request" };
    const { model, server } = await serve({ reply: inTurn(refusal, refusal, "{}") });
    await errorOf(model.chat(asking({ format: FORMAT })));
    await model.chat(asking({ format: FORMAT }));
    expect(server.requests[2]?.body).toHaveProperty("response_format");
  });
});

describe("a small context", () => {
  const prose = (tokens: number): string => "law ".repeat(tokens);

  test("the server's count corrects our estimate", async () => {
    const { model, server } = await serve({ dialect: "sglang", contextLength: 4096, charactersPerToken: 2 });
    await model.chat(asking({ maxTokens: 4000 }, prose(1800)));
    expect(server.requests.at(-1)?.body.max_tokens).toBe(4096 - 3600);
  });

  test("a high estimate does not refuse what the server would take", async () => {
    const { model } = await serve({ dialect: "vllm", contextLength: 4096, charactersPerToken: 8 });
    expect((await model.chat(asking({}, prose(6000)))).text).toBe("Hello.");
  });

  test("an answer cut off by the context is an overflow", async () => {
    const { model } = await serve({ contextLength: 4096, reply: () => ({ content: prose(96), finish: "length" }) });
    expect((await errorOf(model.chat(asking({}, prose(4000))))).message).toMatch(
      /takes 4,000 .* at least 200.* only 4,096/,
    );
  });

  test("a conversation whose earlier messages Ollama dropped is an overflow", async () => {
    const usage = { prompt_tokens: 40, completion_tokens: 2 };
    const body = { choices: [{ message: { content: "Which passage?" }, finish_reason: "stop" }], usage };
    const { model } = await serve({ dialect: "ollama", contextLength: 4096, reply: () => ({ body }) });
    const messages: ChatMessage[] = [
      { role: "user", content: prose(3900) },
      { role: "assistant", content: prose(300) },
      { role: "user", content: "Try again." },
    ];
    expect((await errorOf(model.chat(asking({ messages })))).fault).toBe("context");
  });

  test("LM Studio's empty answer to a long prompt is an overflow", async () => {
    const body = { choices: [{ message: { content: "" }, finish_reason: "stop" }] };
    const { model } = await serve({ dialect: "lm-studio", contextLength: 4096, reply: () => ({ body }) });
    expect((await errorOf(model.chat(asking({}, prose(4000))))).fault).toBe("context");
  });

  test.each([
    ["The number of tokens to keep is greater than the context length (n_keep: 5000>= n_ctx: 4096).", "takes 5,000"],
    [
      "This model's maximum context length is 4096 tokens. However, your messages resulted in 5000 tokens.",
      "takes 5,000",
    ],
    ["The decoder prompt (length 5000) is longer than the maximum model length of 4096.", "takes 5,000"],
    [
      "This model's maximum context length is 4096 tokens. Your prompt contains at least 3897 input tokens.",
      "takes about 3,897",
    ],
  ])("reads the sizes in %j", async (error, size) => {
    const { model } = await serve({ dialect: "openai", reply: () => ({ status: 400, error }) });
    expect((await errorOf(model.chat(asking()))).message).toMatch(new RegExp(`${size} .* only 4,096`));
  });

  test("an overflow with no figures halves the limit down to the least", async () => {
    const { model, server } = await serve({ reply: () => ({ status: 400, error: "prompt is too long" }) });
    expect((await errorOf(model.chat(asking()))).fault).toBe("context");
    expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([1000, 500, 250, 200]);
  });
});
