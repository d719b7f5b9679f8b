import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { AnswerBody } from "../../../src/core/models/answer-body";
import { Failure } from "../../../src/core/models/failure";
import { readAnswer } from "../../../src/core/models/stream";
import { findJsonObject, finishedStrings } from "../../../src/core/models/structured/reply-json";
import { splitThinking } from "../../../src/core/models/thinking";

const RUNS = { seed: 1, numRuns: process.env.GOLDEN_GOOSE_LONG ? 10_000 : 300 };

const text = fc
  .array(fc.constantFrom("so", " ", "\n", "\r\n", '"', "\\", "{", "}", "é", "水", "🪿", "data: [DONE]", ":", "\u2028"))
  .map((pieces) => pieces.join(""));
const cuts = fc.array(fc.nat(), { maxLength: 30 });

/** Reads a body that arrives cut at these places, which may be inside a character. */
function read(body: string, places: number[], type = "text/event-stream") {
  const bytes = Buffer.from(body);
  const edges = [0, ...places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b)];
  const stream = Readable.from(edges.map((start, index) => bytes.subarray(start, edges[index + 1])));
  const { signal } = new AbortController();
  const incoming = Object.assign(stream, { headers: { "content-type": type } }) as IncomingMessage;
  return readAnswer(new AnswerBody(incoming, signal), 1000, { signal, onProgress: () => undefined }, 1000);
}

const eventsOf = (tokens: string[], end = "\n", opening = "data: "): string =>
  tokens.map((content) => `${opening}${JSON.stringify({ choices: [{ delta: { content } }] })}${end}${end}`).join("");

test("a stream gives the same text however it is cut, spelt and labelled", async () => {
  const style = fc.record({
    end: fc.constantFrom("\n", "\r\n", "\r"),
    opening: fc.constantFrom("data: ", "data:"),
    preamble: fc.constantFrom("", "\ufeff", ": ping\n\n", "event: message\nid: 1\n", "data:\n\n"),
    ending: fc.constantFrom("", "\n", "\n\n"),
    type: fc.constantFrom("text/event-stream", "text/plain"),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(text, { minLength: 1 }), style, cuts, async (tokens, style, places) => {
      const body = `${style.preamble}${eventsOf(tokens, style.end, style.opening)}data: [DONE]${style.ending}`;
      expect((await read(body, places, style.type)).text).toBe(tokens.join(""));
    }),
    RUNS,
  );
});

test("a stream or a document that ends early is never taken for an answer", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(text, { minLength: 1 }), fc.nat(), async (tokens, length) => {
      const stream = `${eventsOf(tokens)}data: [DONE]`;
      await expect(read(stream.slice(0, length % stream.length), [])).rejects.toBeInstanceOf(Failure);
      const document = JSON.stringify({ choices: [{ message: { content: tokens.join("") } }] });
      const cutShort = document.slice(0, length % document.length);
      await expect(read(cutShort, [], "application/json")).rejects.toBeInstanceOf(Failure);
    }),
    RUNS,
  );
});

test("any JSON in place of a chunk gives text or a Failure", async () => {
  const any = fc.jsonValue({ maxDepth: 2 });
  const choice = fc.record({ delta: fc.oneof(any, fc.record({ content: any, reasoning: any })), finish_reason: any });
  const chunk = fc.oneof(any, fc.record({ choices: fc.oneof(any, fc.array(choice)), usage: any }));
  await fc.assert(
    fc.asyncProperty(fc.array(chunk), async (chunks) => {
      const body = `${chunks.map((each) => `data: ${JSON.stringify(each)}\n\n`).join("")}data: [DONE]\n\n`;
      const outcome = await read(body, []).catch((error: unknown) => error);
      if (!(outcome instanceof Failure)) expect(outcome).toMatchObject({ text: expect.any(String) });
    }),
    RUNS,
  );
});

test("the object is found after any thinking and among any prose, and no part of it passes for the whole", () => {
  const prose = fc.constantFrom("", "Here it is: ", "```json\n", "Sets such as {x} matter.\n", 'Say "yes".\n');
  fc.assert(
    fc.property(fc.array(text), text, prose, prose, fc.nat(), (values, thinking, before, after, length) => {
      const json = JSON.stringify({ a: values });
      const source = values.join("\n");
      const reply = splitThinking(`<think>${thinking}</think>${before}${json}${after}`).text;
      expect(findJsonObject(reply, "a", source)).toEqual({ a: values });
      expect(findJsonObject(json.slice(0, length % json.length), "a", source)).toBeUndefined();
    }),
    RUNS,
  );
});

test("no text makes the parser throw", () => {
  const piece = fc.oneof(
    text,
    fc.constantFrom('{"a":', '"a": "', "[", "]", ",", "'", "\\u", "\\n(", "\\t+", "</think>"),
  );
  fc.assert(
    fc.property(fc.array(piece), text, (pieces, source) => {
      const reply = splitThinking(pieces.join("")).text;
      expect(["object", "undefined"]).toContain(typeof findJsonObject(reply, "a", source));
      for (const value of finishedStrings(reply, "a", source)) expect(value).toBeTypeOf("string");
    }),
    RUNS,
  );
});
