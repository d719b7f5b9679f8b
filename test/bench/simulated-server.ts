import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { Random } from "../../src/core/task/random";
import type { ChatBody } from "../support/model-dialects";
import { heavyTailed } from "../support/model-latency";
import { simulatedReply } from "./simulated-author";

export const SLOTS = 256;
const SIMULATED_MODEL = "simulated";
const CHARACTERS_PER_TOKEN = 4;
const WRITE_EVERY_MS = 25;

export interface Simulation {
  meanMs: number;
  whenFull: "queues" | "refuses";
  /** The share of an answer's time that passes before its first token. */
  silentShare?: number;
  onRequest?: (body: ChatBody) => void;
}

export interface Load {
  answers: number;
  refusals: number;
  /** From the first request until the last began. What follows is the wait for the longest answers, which no client can shorten. */
  seconds: number;
  /** The share of the slots' time that was used in those seconds. */
  use: number;
}

/** Like vLLM with 256 slots. The nth answer takes the same log-normal time in every run, and each token is an event. */
export async function startSimulatedServer({ meanMs, whenFull, silentShare = 0.1, onRequest }: Simulation) {
  const random = new Random(1);
  const queue: (() => void)[] = [];
  const load: Load = { answers: 0, refusals: 0, seconds: 0, use: 0 };
  let [busy, busyTime, changedAt, firstAt] = [0, 0, 0, 0];

  function occupy(change: 1 | -1): void {
    const now = performance.now();
    firstAt ||= now;
    busyTime += busy * (now - changedAt);
    [busy, changedAt] = [busy + change, now];
    if (change === 1) Object.assign(load, { seconds: (now - firstAt) / 1000, use: busyTime / SLOTS / (now - firstAt) });
  }

  function serve(body: ChatBody, content: string, response: ServerResponse): void {
    occupy(1);
    const duration = heavyTailed(random, meanMs);
    const prompt_tokens = Math.ceil(body.messages.reduce((sum, { content }) => sum + content.length / 4, 0));
    const completion_tokens = Math.ceil(content.length / CHARACTERS_PER_TOKEN);
    const usage = { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens };
    const finish = (body.stream ? streamed : plain)(response, content, usage, duration, silentShare);
    setTimeout(() => {
      finish();
      load.answers++;
      occupy(-1);
      queue.shift()?.();
    }, duration);
  }

  function chat(body: ChatBody, response: ServerResponse): void {
    for (const message of body.messages) message.content = textOf(message.content);
    const content = simulatedReply(body.messages.at(-1)?.content ?? "");
    if (content === undefined) return send(response, 400, { error: { message: "There is no passage." } });
    onRequest?.(body);
    if (busy < SLOTS) return serve(body, content, response);
    if (whenFull === "queues") return void queue.push(() => serve(body, content, response));
    load.refusals++;
    send(response, 429, { error: { message: "Too many requests." } });
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    if (request.method === "POST") chat((await json(request)) as ChatBody, response);
    else send(response, 200, { data: [{ id: SIMULATED_MODEL, owned_by: "vllm", max_model_len: 32768 }] });
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    load,
    close: () => server.close().closeAllConnections(),
  };
}

const textOf = (content: string | { text: string }[]): string =>
  typeof content === "string" ? content : content.map(({ text }) => text).join("");

const ENVELOPE = { id: "chatcmpl-0123456789abcdef0123456789abcdef", created: 1_700_000_000, model: SIMULATED_MODEL };

function send(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function plain(response: ServerResponse, content: string, usage: object): () => void {
  const choices = [{ index: 0, message: { role: "assistant", content }, logprobs: null, finish_reason: "stop" }];
  return () => send(response, 200, { ...ENVELOPE, object: "chat.completion", choices, usage });
}

const event = (fields: object): string =>
  `data: ${JSON.stringify({ ...ENVELOPE, object: "chat.completion.chunk", ...fields })}\n\n`;
const [BEFORE_TOKEN, AFTER_TOKEN] = event({
  choices: [{ index: 0, delta: { content: "TOKEN" }, logprobs: null, finish_reason: null }],
}).split('"TOKEN"');

function streamed(response: ServerResponse, content: string, usage: object, duration: number, silentShare: number) {
  const begins = performance.now() + duration * silentShare;
  let sent = 0;
  function tokensUpTo(end: number): string {
    let events = "";
    for (; sent < end; sent += CHARACTERS_PER_TOKEN)
      events += BEFORE_TOKEN + JSON.stringify(content.slice(sent, sent + CHARACTERS_PER_TOKEN)) + AFTER_TOKEN;
    return events;
  }
  function write(): void {
    const share = Math.min(1, (performance.now() - begins) / (duration * (1 - silentShare)));
    const events = tokensUpTo(Math.max(1, content.length * share));
    if (events) response.write(events);
    timer = setTimeout(write, WRITE_EVERY_MS);
  }
  let timer = setTimeout(write, duration * silentShare);
  response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
  return (): void => {
    clearTimeout(timer);
    const last = event({ choices: [{ index: 0, delta: {}, finish_reason: "stop" }] }) + event({ choices: [], usage });
    response.end(`${tokensUpTo(content.length)}${last}data: [DONE]\n\n`);
  };
}
