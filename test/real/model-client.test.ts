import { afterAll, beforeAll, expect, test } from "vitest";
import type { ChatModel, ChatRequest } from "../../src/core/models/chat";
import { connectServer } from "../support/connect";
import { startLlamaServer, type LlamaServer } from "../rigs/llama";
import { needsUsualModel } from "../rigs/stand-in";

const CONTEXT = 512;

let server: LlamaServer;
let model: ChatModel;

beforeAll(async () => {
  server = await startLlamaServer({ contextLength: CONTEXT });
  model = connectServer({ url: new URL(server.url).host });
});
afterAll(() => server?.stop());

function asking(content: string, more: Partial<ChatRequest> = {}): ChatRequest {
  return {
    messages: [{ role: "user", content }],
    maxTokens: 24,
    minTokens: 16,
    temperature: 0,
    topP: 1,
    seed: 1,
    ...more,
  };
}

test("finds the one model and streams its answer", async () => {
  const seen: string[] = [];
  const reply = await model.chat(asking("What is the capital of France?", { onText: (text) => seen.push(text) }));
  expect(await model.name()).toBe(server.model);
  expect(reply.usage?.completionTokens).toBeGreaterThan(1);
  expect(seen.length).toBeGreaterThan(1);
  expect(seen.at(-1)).toBe(reply.text);
});

test("the answer is sensible, and ends by itself", async (context) => {
  needsUsualModel(context);
  const reply = await model.chat(asking("What is the capital of France?"));
  expect(reply).toMatchObject({ text: expect.stringContaining("Paris"), finish: "stop" });
});

test("takes any model name, as the server does", async () => {
  const reply = await connectServer({ url: server.url, model: "anything" }).chat(
    asking("Say hello.", { maxTokens: 2, minTokens: 1 }),
  );
  expect(reply.finish).toBe("length");
});

test("keeps to a schema whose enums hold backslashes and quotes", async () => {
  const expected = { maths: "\\frac{\\theta}{2}", quoted: 'the "holder"', path: "C:\\temp\\new [é]" };
  const properties = Object.fromEntries(
    Object.entries(expected).map(([key, value]) => [key, { type: "string", enum: [value] }]),
  );
  const schema = { type: "object", properties, required: Object.keys(expected), additionalProperties: false };
  const reply = await model.chat(asking("Reply in JSON.", { format: { name: "phrases", schema }, maxTokens: 200 }));
  expect(JSON.parse(reply.text)).toEqual(expected);
});

test("gives both sizes when the request overflows the context", async () => {
  await expect(model.chat(asking("word ".repeat(700)))).rejects.toMatchObject({
    fault: "context",
    message: expect.stringMatching(new RegExp(`takes 7\\d\\d tokens.* only ${CONTEXT}\\.`)),
  });
});

test("cancelling frees the server's only slot", async () => {
  const controller = new AbortController();
  const reason = new Error("Cancelled");
  const story = asking("Write a long story.", {
    maxTokens: 400,
    signal: controller.signal,
    onText: () => controller.abort(reason),
  });
  await expect(model.chat(story)).rejects.toBe(reason);
  const slots = async (): Promise<unknown> => (await fetch(new URL("/slots", server.url))).json();
  await expect.poll(slots, { timeout: 5000 }).toMatchObject([{ is_processing: false }]);
});
