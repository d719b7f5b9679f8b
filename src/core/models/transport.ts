import OpenAI, { APIConnectionError, APIConnectionTimeoutError, APIError } from "openai";
import { Stream } from "openai/streaming";
import { codeOf, messageOf } from "../errors";
import { httpFetch } from "../http";
import { brokenOff, Failure, failureFrom, isErrorBody, notAnAnswer } from "./failure";

/** The longest that setTimeout allows. The deadlines are ours, not the package's. */
const NO_TIMEOUT = 2 ** 31 - 1;
/** Far beyond any answer, even with the few hundred bytes that a stream wraps around each token. */
const MOST_BYTES = 128 * 2 ** 20;
const END_OF_STREAM = /(^|\n)data: ?\[DONE\]/;

class Client extends OpenAI {
  // The package keeps only the body's `error` field, which SGLang does not have.
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, { error: body ?? text }, undefined, headers);
  }
}

/** The wire to one server. Whatever goes wrong is thrown as a Failure, or as the signal's reason. */
export class Transport {
  private readonly client: Client;

  constructor(address: string, apiKey: string | undefined) {
    // The package adds keys and headers from the environment to every request, so none of its headers is used.
    const headers = {
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      "user-agent": "golden-goose",
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    };
    this.client = new Client({
      baseURL: address,
      apiKey: "unused",
      maxRetries: 0,
      timeout: NO_TIMEOUT,
      logLevel: "off",
      fetch: async (url, { method, body, signal } = {}) => {
        const options = {
          method,
          headers,
          body: typeof body === "string" ? body : undefined,
          signal: signal ?? undefined,
        };
        return bounded(await httpFetch(url instanceof Request ? url.url : url, options));
      },
    });
  }

  async lookUp(url: string, signal: AbortSignal): Promise<unknown> {
    try {
      const response = await this.client.get(url, { signal }).asResponse();
      return parseDocument(await response.text());
    } catch (error) {
      signal.throwIfAborted();
      throw toFailure(error);
    }
  }

  /** Yields the chunks of a streamed answer, or the one document of a plain one. Returns whether it was whole. */
  async *complete(apiRoot: string, body: object, signal: AbortSignal): AsyncGenerator<unknown, boolean> {
    try {
      const response = await this.client.post(`${apiRoot}/chat/completions`, { body, signal }).asResponse();
      if (response.headers.get("content-type")?.includes("event-stream")) return yield* this.events(response, signal);
      const text = await response.text();
      if (/^data:/m.test(text)) return yield* this.events(new Response(text), signal);
      yield parseDocument(text);
      return true;
    } catch (error) {
      signal.throwIfAborted();
      throw toFailure(error);
    }
  }

  private async *events(response: Response, signal: AbortSignal): AsyncGenerator<unknown, boolean> {
    // The package hides the closing event, and reads on after it for as long as the server holds the line.
    const decoder = new TextDecoder();
    let tail = "";
    let closed = false;
    const untilClosed = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        controller.enqueue(chunk);
        tail = tail.slice(-32) + decoder.decode(chunk);
        closed = END_OF_STREAM.test(tail);
        if (closed) controller.terminate();
      },
    });
    const events = new Response(response.body?.pipeThrough(untilClosed));
    for await (const event of Stream.fromSSEResponse<unknown>(events, new AbortController(), this.client)) {
      if (isErrorBody(event)) throw failureFrom(event);
      yield event;
    }
    signal.throwIfAborted();
    return closed;
  }
}

function bounded(response: Response): Response {
  let bytes = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > MOST_BYTES) throw new Failure("The answer had no end.");
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(limit), { status: response.status, headers: response.headers });
}

function parseDocument(text: string): unknown {
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    throw /^\s*(\{|$)/.test(text) ? brokenOff() : notAnAnswer();
  }
  if (isErrorBody(document)) throw failureFrom(document);
  return document;
}

function toFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof APIConnectionTimeoutError) return new Failure("", { network: "ETIMEDOUT" });
  if (error instanceof APIConnectionError) {
    // A name with several addresses, such as localhost, fails once for each.
    const codes = (error.cause instanceof AggregateError ? error.cause.errors : [error.cause]).map(codeOf);
    const network = codes.find((code) => code === "ECONNREFUSED") ?? codes[0] ?? "no connection";
    // Node's parser names its errors so: whatever answered does not speak HTTP.
    return network.startsWith("HPE_") ? notAnAnswer() : new Failure(messageOf(error.cause), { network });
  }
  if (error instanceof APIError) {
    const { error: body, status, headers } = error as APIError;
    return failureFrom(status ? (body as { error: unknown }).error : body, status, headers);
  }
  return brokenOff();
}
