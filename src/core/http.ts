import * as http from "node:http";
import * as https from "node:https";
import type { Readable } from "node:stream";
import { CONNECT_TIMEOUT_MS, type Detour, PROXY_REFUSAL, proxyFor, throughProxy, withoutProxyAddress } from "./proxy";

const KEEP_ALIVE_MS = 30_000;
const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const WITHOUT_BODY = new Set([204, 205, 304]);

/** The error codes of a certificate that cannot be trusted. */
export const UNTRUSTED = /CERT|SIGNATURE|ISSUER|^INVALID_(CA|PURPOSE)$/;

export interface HttpOptions {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  signal?: AbortSignal;
}

/**
 * A small fetch. Node's own gives up after 300 s of silence, and VS Code discards any setting that would lift that
 * limit; node:http has none, and VS Code still gives it the user's proxy and certificates.
 *
 * A redirect to another origin is returned, not followed: neither key nor text may go where the user did not send it.
 */
export async function httpFetch(address: string | URL, options: HttpOptions = {}): Promise<Response> {
  return toResponse(await httpRequest(address, options));
}

/** The same, for a caller that reads the answer as a Node stream. */
export async function httpRequest(address: string | URL, options: HttpOptions = {}): Promise<http.IncomingMessage> {
  let url = new URL(address);
  for (let redirects = 0; ; redirects++) {
    const proxy = await proxyFor(url);
    const incoming = await (proxy ? sendThrough(proxy, url, options) : send(url, options));
    const target = redirectTarget(url, incoming);
    if (target?.origin !== url.origin || redirects === MAX_REDIRECTS) return incoming;
    incoming.destroy();
    url = target;
  }
}

async function sendThrough(proxy: URL, url: URL, options: HttpOptions): Promise<http.IncomingMessage> {
  const route = { url, proxy, signal: options.signal };
  const { reply, isRefused } = await throughProxy(route, (detour) => send(url, options, detour));
  // Without a tunnel, only its form tells a model server's "forbidden" from the proxy's.
  const isPage = !reply.headers["content-type"]?.includes("json");
  if (isRefused ?? (reply.statusCode === 403 && isPage)) reply.statusCode = PROXY_REFUSAL;
  return reply;
}

function send(url: URL, options: HttpOptions, detour?: Detour): Promise<http.IncomingMessage> {
  const { method = "GET", headers, body, signal } = options;
  const { request, response } = openRequest(url, { method, headers, signal }, detour);
  request.on("socket", (socket) => {
    // Without probes, a connection that died while the laptop slept looks like a patient server.
    if (!request.reusedSocket) request.setSocketKeepAlive(true, KEEP_ALIVE_MS);
    if (!socket.connecting) return;
    const unanswered = Object.assign(new Error(`${url.host} did not answer`), { code: "ETIMEDOUT" });
    const timer = setTimeout(() => request.destroy(unanswered), CONNECT_TIMEOUT_MS);
    socket.once("connect", () => clearTimeout(timer)).once("close", () => clearTimeout(timer));
  });
  request.end(body);
  return response;
}

/** A request, direct or by way of a proxy, that the caller gives its deadlines and its body. */
export function openRequest(
  url: URL,
  options: https.RequestOptions,
  detour?: Detour,
): { request: http.ClientRequest; response: Promise<http.IncomingMessage> } {
  const settings = detour ? { ...options, agent: detour.agent } : options;
  const request = (url.protocol === "https:" ? https : http).request(url, settings);
  if (detour) request.once("proxyConnect", detour.onProxyReached);
  const response = new Promise<http.IncomingMessage>((resolve, reject) => {
    request.once("response", resolve).on("error", (error) => reject(withoutProxyAddress(error)));
  });
  return { request, response };
}

function redirectTarget(from: URL, { statusCode = 0, headers: { location } }: http.IncomingMessage): URL | undefined {
  return REDIRECTS.has(statusCode) && location && URL.canParse(location, from.href)
    ? new URL(location, from)
    : undefined;
}

/** A body that goes on beyond `mostBytes` is cut short. */
export function toResponse(incoming: http.IncomingMessage, mostBytes = Infinity): Response {
  const { statusCode = 0 } = incoming;
  // Response refuses any other status, and some gateways invent their own.
  const status = statusCode >= 200 && statusCode < 600 ? statusCode : 502;
  const headers = new Headers();
  for (const [name, value] of Object.entries(incoming.headers)) headers.set(name, String(value));
  if (WITHOUT_BODY.has(status)) {
    incoming.resume();
    return new Response(null, { status, headers });
  }
  return new Response(bodyOf(incoming, mostBytes), { status, headers });
}

/** On Node 20, Readable.toWeb can throw outside any promise when a reader cancels while data is arriving. */
function bodyOf(incoming: Readable, mostBytes: number): ReadableStream<Uint8Array> {
  const chunks = incoming[Symbol.asyncIterator]() as AsyncIterator<Uint8Array, undefined>;
  let bytes = 0;
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) return controller.close();
      controller.enqueue(value);
      if ((bytes += value.length) <= mostBytes) return;
      controller.close();
      incoming.destroy();
    },
    cancel: () => void incoming.destroy(),
  });
}
