import type { IncomingMessage } from "node:http";
import OpenAI, { APIConnectionError, APIConnectionTimeoutError, APIError } from "openai";
import { codeOf, messageOf } from "../errors";
import { httpRequest, toResponse } from "../http";
import { AnswerBody } from "./answer-body";
import { brokenOff, Failure, failureFrom, notAnAnswer } from "./failure";
import type { Answer } from "./stream";

const LONGEST_ERROR = 2 ** 20;
const NO_HEADERS = new Headers();

type RequestOptions = Parameters<OpenAI["buildRequest"]>[0];

/** The package is given the head of each good answer, and its body is kept here. */
const bodies = new WeakMap<Response, IncomingMessage>();

class Client extends OpenAI {
  constructor(
    baseURL: string,
    private readonly headers: Record<string, string>,
  ) {
    super({ baseURL, apiKey: "unused", maxRetries: 0, logLevel: "off" });
  }

  // The package would add keys and headers from the environment to every request.
  override buildRequest({ method, path, body, signal }: RequestOptions): ReturnType<OpenAI["buildRequest"]> {
    const req = { method, signal, headers: NO_HEADERS, body: body ? JSON.stringify(body) : undefined };
    return Promise.resolve({ req, url: this.buildURL(path, null), timeout: Infinity });
  }

  // The deadlines are the watchdog's.
  override async fetchWithTimeout(url: string, { method, body, signal }: RequestInit = {}): Promise<Response> {
    const incoming = await httpRequest(url, {
      method: method?.toUpperCase(),
      headers: this.headers,
      body: typeof body === "string" ? body : undefined,
      signal: signal ?? undefined,
    });
    const { statusCode = 0 } = incoming;
    if (statusCode < 200 || statusCode >= 300) return toResponse(incoming, LONGEST_ERROR);
    const head = new Response(null);
    bodies.set(head, incoming);
    return head;
  }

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

/** The package reads this variable as it starts, and throws if that is malformed. */
function newClient(address: string, headers: Record<string, string>): Client {
  const custom = process.env.OPENAI_CUSTOM_HEADERS;
  delete process.env.OPENAI_CUSTOM_HEADERS;
  try {
    return new Client(address, headers);
  } finally {
    if (custom !== undefined) process.env.OPENAI_CUSTOM_HEADERS = custom;
  }
}

/** The wire to one server. Whatever goes wrong is thrown as a Failure, or as the signal's reason. */
export class Transport {
  private readonly client: Client;

  constructor(address: string, apiKey: string | undefined) {
    this.client = newClient(address, {
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      "user-agent": "golden-goose",
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    });
  }

  async lookUp(url: string, signal: AbortSignal): Promise<unknown> {
    let document: unknown;
    const answer = await this.open(this.client.get(url, { signal }).asResponse(), signal);
    await answer.read((event) => (document = event));
    return document;
  }

  complete(apiRoot: string, body: object, signal: AbortSignal): Promise<Answer> {
    return this.open(this.client.post(`${apiRoot}/chat/completions`, { body, signal }).asResponse(), signal);
  }

  private async open(head: Promise<Response>, signal: AbortSignal): Promise<Answer> {
    try {
      const incoming = bodies.get(await head);
      if (!incoming) throw notAnAnswer();
      return new AnswerBody(incoming, signal);
    } catch (error) {
      signal.throwIfAborted();
      throw toFailure(error);
    }
  }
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
