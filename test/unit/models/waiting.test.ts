import { getEventListeners } from "node:events";
import { expect, test } from "vitest";
import type { ScriptedReply } from "../../support/model-server";
import { asking, errorOf, inTurn, serve } from "./setup";

const FOR_EVER = { firstPause: 600_000, longestPause: 600_000 };

test("says how long the server has been silent, and keeps waiting", async () => {
  const { model, server } = await serve({ reply: () => ({ content: "Late.", delayMs: 150 }) }, {}, { notice: 20 });
  const reasons: string[] = [];
  expect((await model.chat(asking({ onWait: (reason) => reasons.push(reason) }))).text).toBe("Late.");
  expect(reasons[0]).toMatch(/^Waiting for the model \(\d+ seconds\)$/);
  expect(server.requests).toHaveLength(1);
});

test.each<ScriptedReply>([
  { hang: true },
  { content: "Half", hang: true },
  { status: 503 },
  { status: 429 },
  { status: 500 },
])("can be cancelled at once during %j", async (reply) => {
  const { model, server } = await serve({ reply: () => reply }, {}, { ...FOR_EVER, notice: 20 });
  const controller = new AbortController();
  const reason = new Error("Cancelled");
  const request = asking({ signal: controller.signal, onWait: () => controller.abort(reason) });
  await expect(model.chat(request)).rejects.toBe(reason);
  await expect.poll(() => server.active()).toBe(0);
});

test("can be cancelled while the server is silent about its models", async () => {
  const { model } = await serve({ lookup: () => ({ hang: true }) }, {}, { lookup: 600_000 });
  await expect(model.chat(asking({ signal: AbortSignal.timeout(30) }))).rejects.toMatchObject({ name: "TimeoutError" });
});

test("sends nothing once cancelled", async () => {
  const { model, server } = await serve();
  await expect(model.chat(asking({ signal: AbortSignal.abort("No") }))).rejects.toBe("No");
  expect([...server.requests, ...server.lookups]).toEqual([]);
});

test("leaves no listener on a signal that outlives the request", async () => {
  const { model } = await serve({ reply: inTurn({ status: 429 }, "Done.") });
  const { signal } = new AbortController();
  await model.chat(asking({ signal }));
  expect(getEventListeners(signal, "abort")).toEqual([]);
});

test.each<[ScriptedReply, string]>([
  [{ hang: true }, "sent nothing for"],
  [{ status: 503, error: "Loading model" }, "still loading"],
  [{ status: 503, body: "<html><title>Service Unavailable</title></html>" }, 'It said: "Service Unavailable"'],
  [{ status: 429 }, "too busy"],
])("gives up on %j in the end", async (reply, words) => {
  const { model } = await serve({ reply: () => reply }, {}, { notice: 50, silence: 500, busy: 20, unavailable: 20 });
  expect(await errorOf(model.chat(asking()))).toMatchObject({
    fault: "server",
    message: expect.stringContaining(words),
  });
});

test("waits as long as Retry-After asks", async () => {
  const { model } = await serve({ reply: inTurn({ status: 429, headers: { "retry-after": "0.2" } }, "Done.") });
  const start = performance.now();
  await model.chat(asking());
  expect(performance.now() - start).toBeGreaterThan(190);
});

test("does not retry when the account has no credit", async () => {
  const body = { error: { message: "Check your plan.", type: "insufficient_quota", code: "insufficient_quota" } };
  const { model, server } = await serve({ dialect: "openai", reply: () => ({ status: 429, body }) });
  expect((await errorOf(model.chat(asking()))).fault).toBe("quota");
  expect(server.requests).toHaveLength(1);
});

test.each<ScriptedReply>([
  { reset: true },
  { content: "Half an ans", reset: true },
  { content: "Half an ans", finish: null },
  { content: "Half an ans", finish: "abort" },
  { content: "Half an ans", streamError: "Context size has been exceeded." },
  { body: "data: {broken\n\n" },
  { status: 500 },
  { status: 502, body: "Bad Gateway" },
])("recovers from %j, but tries only four times", async (broken) => {
  const { model, server } = await serve({ reply: inTurn(broken, "Whole.", broken) });
  const seen: string[] = [];
  expect((await model.chat(asking({ onText: (text) => seen.push(text) }))).text).toBe("Whole.");
  expect(seen.slice(-2)).toEqual(["Whole", "Whole."]);
  expect((await errorOf(model.chat(asking()))).fault).toBe("server");
  expect(server.requests).toHaveLength(2 + 4);
});

test("cuts a stream without end, and hangs up", async () => {
  const { model, server } = await serve({ reply: () => ({ content: "again ".repeat(50), endless: true }) });
  expect((await model.chat(asking({ maxTokens: 200 }))).finish).toBe("length");
  await expect.poll(() => server.active()).toBe(0);
});

test("an error in the caller's own listener is not taken for the server's", async () => {
  const { model, server } = await serve();
  const mistake = new TypeError("Mine");
  const onText = (): never => {
    throw mistake;
  };
  await expect(model.chat(asking({ onText }))).rejects.toBe(mistake);
  expect(server.requests).toHaveLength(1);
});
