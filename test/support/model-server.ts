import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { MANNERS, type ChatBody, type Dialect, type Manners, type Refusal } from "./model-dialects";

export { DIALECTS, type ChatBody, type Dialect } from "./model-dialects";

export interface ScriptedReply {
  content?: string;
  /** Sent in the dialect's own reasoning field. */
  reasoning?: string;
  refusal?: string;
  /** "stop" unless given; null ends the stream without saying why. */
  finish?: string | null;
  /** Answers with this status, and `body` or else `error` in the dialect's shape. */
  status?: number;
  error?: string;
  body?: unknown;
  headers?: Record<string, string>;
  /** Silence before the first byte. */
  delayMs?: number;
  chunkDelayMs?: number;
  /** Sends the content, if any, and then nothing for ever. */
  hang?: boolean;
  /** Sends the content, if any, and then drops the connection. */
  reset?: boolean;
  /** Sends the content and then an error event with these words. */
  streamError?: string;
  /** Repeats the content until the client leaves. */
  endless?: boolean;
  /** Sends the content, if any, and then this again and again, which adds nothing to it. */
  idles?: "keep-alives" | "empty chunks";
  /** One JSON document, even when a stream was asked for. */
  plain?: boolean;
}

export type Reply = string | ScriptedReply;

export interface RecordedRequest {
  body: ChatBody;
  headers: IncomingHttpHeaders;
}

export interface ModelServerOptions {
  dialect?: Dialect;
  models?: string[];
  apiKey?: string;
  contextLength?: number;
  /** How densely this server's tokeniser packs text. */
  charactersPerToken?: number;
  /** Where the API lives. */
  basePath?: string;
  /** Overrides the answer to a GET request, such as the list of models. */
  lookup?: (path: string) => ScriptedReply | undefined;
  /** Called for the requests that the dialect itself would accept; `index` counts those from 0. */
  reply: (request: RecordedRequest & { index: number }) => Reply | Promise<Reply>;
}

export interface ModelServer {
  /** Ends in /v1, or in the base path given. */
  url: string;
  /** Every chat request, refused ones included. */
  requests: RecordedRequest[];
  /** Every other request. */
  lookups: { path: string; headers: IncomingHttpHeaders }[];
  /** How many chat requests are still open. */
  active(): number;
  close(): Promise<void>;
}

const CHUNK_CHARACTERS = 5;

export async function startModelServer(options: ModelServerOptions): Promise<ModelServer> {
  const { dialect = "llama.cpp", models = ["scripted"], contextLength: context = 32768, basePath = "/v1" } = options;
  const manners = MANNERS[dialect];
  const tokensIn = (text: string): number => Math.ceil(text.length / (options.charactersPerToken ?? 4));
  const requests: RecordedRequest[] = [];
  const lookups: ModelServer["lookups"] = [];
  let answered = 0;
  let active = 0;

  function refuse(response: ServerResponse, refusal: Refusal, headers?: Record<string, string>): void {
    send(response, refusal.status, manners.errorBody(refusal), headers);
  }

  function sendVerbatim(response: ServerResponse, { status = 200, body, error, headers }: ScriptedReply): void {
    if (body === undefined) refuse(response, { status, message: error ?? "Scripted failure" }, headers);
    else send(response, status, body, headers);
  }

  function look(path: string, response: ServerResponse): void {
    const override = options.lookup?.(path);
    if (override) return override.hang ? undefined : sendVerbatim(response, override);
    const data = models.map((id) => ({
      id,
      object: "model",
      owned_by: manners.owner,
      ...manners.modelFields?.(context),
    }));
    // Ollama loads a model on first use, and only then reports its context.
    const loaded = dialect === "ollama" && answered === 0 ? [] : models;
    const routes = { [`${basePath}/models`]: { object: "list", data }, ...manners.routes?.(context, loaded) };
    if (path in routes) send(response, 200, routes[path]);
    else if (dialect === "lm-studio")
      refuse(response, { status: 200, message: `Unexpected endpoint or method. (${path})` });
    else refuse(response, { status: 404, message: "Not Found" });
  }

  async function chat(request: RecordedRequest, response: ServerResponse): Promise<void> {
    const { body } = request;
    const prompt = tokensIn(body.messages.map((message) => message.content).join(""));
    const refusal =
      (models.includes(body.model) ? undefined : manners.unknownModel?.(body.model)) ??
      manners.refuseFields?.(body) ??
      manners.overflow({ prompt, cap: body.max_completion_tokens ?? body.max_tokens ?? 0, context });
    if (refusal) return refuse(response, refusal);

    const scripted = await options.reply({ ...request, index: answered++ });
    const reply = typeof scripted === "string" ? { content: scripted } : scripted;
    if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false });
    if (reply.status !== undefined || reply.body !== undefined) return sendVerbatim(response, reply);
    if (!reply.content && reply.hang) return;
    if (!reply.content && reply.reset) return void response.destroy();
    const usage = {
      prompt_tokens: prompt >= context ? context / 2 + 2 : prompt,
      completion_tokens: tokensIn((reply.reasoning ?? "") + (reply.content ?? "")),
    };
    if (body.stream && !reply.plain) {
      return stream(response, reply, manners, body.stream_options?.include_usage ? usage : undefined);
    }
    const message = {
      content: reply.content ?? null,
      refusal: reply.refusal,
      [manners.reasoningField]: reply.reasoning,
    };
    send(response, 200, { choices: [{ index: 0, message, finish_reason: reply.finish ?? "stop" }], usage });
  }

  async function handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { headers } = incoming;
    const [path = ""] = (incoming.url ?? "").split("?");
    const isChat = incoming.method === "POST" && path === `${basePath}/chat/completions`;
    const request = isChat ? { body: (await json(incoming)) as ChatBody, headers } : undefined;
    if (request) requests.push(request);
    else lookups.push({ path, headers });
    if (options.apiKey && headers.authorization !== `Bearer ${options.apiKey}`) {
      return refuse(response, { status: 401, message: `Incorrect API key provided: ${headers.authorization ?? ""}` });
    }
    if (!request) return look(path, response);
    active++;
    response.once("close", () => active--);
    await chat(request, response);
  }

  const server = createServer((incoming, response) => {
    handle(incoming, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else refuse(response, { status: 400, message: `The test's script failed: ${String(error)}` });
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${basePath}`,
    requests,
    lookups,
    active: () => active,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function send(response: ServerResponse, status: number, body: unknown, headers: Record<string, string> = {}): void {
  const isText = typeof body === "string";
  response.writeHead(status, { "content-type": isText ? "text/html" : "application/json", ...headers });
  response.end(isText ? body : JSON.stringify(body));
}

async function stream(response: ServerResponse, reply: ScriptedReply, manners: Manners, usage: unknown): Promise<void> {
  const emit = (data: unknown): Promise<unknown> =>
    new Promise((resolve) => response.write(`data: ${JSON.stringify(data)}\n\n`, resolve));

  async function emitText(field: string, text = ""): Promise<void> {
    const characters = [...text];
    for (let start = 0; start < characters.length && !response.destroyed; start += CHUNK_CHARACTERS) {
      const delta = { [field]: characters.slice(start, start + CHUNK_CHARACTERS).join("") };
      await emit({ choices: [{ index: 0, delta, finish_reason: null }] });
      if (reply.chunkDelayMs) await sleep(reply.chunkDelayMs);
    }
  }

  response.writeHead(200, { "content-type": "text/event-stream", ...reply.headers });
  await emit({ choices: [{ index: 0, delta: { role: "assistant", content: null }, finish_reason: null }] });
  await emitText(manners.reasoningField, reply.reasoning);
  await emitText("refusal", reply.refusal);
  await emitText("content", reply.content);
  while (reply.endless && !response.destroyed) {
    await emit({ choices: [{ index: 0, delta: { content: reply.content }, finish_reason: null }] });
    await sleep(reply.chunkDelayMs ?? 0);
  }
  while (reply.idles && !response.destroyed) {
    if (reply.idles === "keep-alives") response.write(": keep-alive\n\n");
    else await emit({ choices: [{ index: 0, delta: { content: "" }, finish_reason: null }] });
    await sleep(5);
  }
  if (reply.hang || response.destroyed) return;
  if (reply.reset) return void response.destroy();
  if (reply.finish === null) return void response.end();
  if (reply.streamError) {
    await emit(manners.errorBody({ status: 500, message: reply.streamError }));
  } else {
    await emit({ choices: [{ index: 0, delta: {}, finish_reason: reply.finish ?? "stop" }] });
    if (usage) await emit({ choices: [], usage });
  }
  response.end("data: [DONE]\n\n");
}
