// On node:http, because fetch adds a browser's headers and Ray refuses uploads and jobs from browsers.
import type { RequestOptions } from "node:https";
import { text } from "node:stream/consumers";
import { openRequest } from "../http";
import { type Detour, PROXY_REFUSAL, proxyFor, throughProxy } from "../proxy";

const SILENCE_MS = 60_000;

export interface Reply {
  status: number;
  body: string;
}

export interface Request extends Pick<RequestOptions, "method" | "headers" | "signal" | "ca"> {
  body?: string | Uint8Array;
}

/** One request, through the user's proxy if they have one. A redirect is not followed. */
export async function requestOnce(url: URL, request: Request): Promise<Reply> {
  const proxy = await proxyFor(url);
  return proxy ? sendThrough(proxy, url, request) : send(url, request);
}

async function sendThrough(proxy: URL, url: URL, request: Request): Promise<Reply> {
  const route = { url, proxy, signal: request.signal };
  const { reply, isRefused } = await throughProxy(route, (detour) => send(url, request, detour));
  // Without a tunnel, only its wording tells Ray's refusal of the token from the proxy's "forbidden".
  const isProxys = isRefused ?? (reply.status === 403 && !/token/i.test(reply.body));
  return isProxys ? { status: PROXY_REFUSAL, body: "" } : reply;
}

async function send(url: URL, { body, ...options }: Request, detour?: Detour): Promise<Reply> {
  const { request, response } = openRequest(url, { ...options, timeout: SILENCE_MS }, detour);
  request.on("timeout", () => request.destroy(new Error(`no reply for ${SILENCE_MS / 1000} s`))).end(body);
  const incoming = await response;
  return { status: incoming.statusCode ?? 0, body: await text(incoming) };
}
