// On node:http, because fetch adds a browser's headers and Ray refuses uploads and jobs from browsers.
import * as http from "node:http";
import * as https from "node:https";
import { text } from "node:stream/consumers";
import { type Detour, PROXY_REFUSAL, proxyFor, throughProxy, withoutProxyAddress } from "../proxy";

const SILENCE_MS = 60_000;

export interface Reply {
  status: number;
  body: string;
}

export interface Request extends Pick<https.RequestOptions, "method" | "headers" | "signal" | "ca"> {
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
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    const request = (url.protocol === "https:" ? https : http).request(
      url,
      { ...options, ...(detour && { agent: detour.agent }), timeout: SILENCE_MS },
      resolve,
    );
    if (detour) request.once("proxyConnect", detour.onProxyReached);
    request.on("timeout", () => request.destroy(new Error(`no reply for ${SILENCE_MS / 1000} s`)));
    request.on("error", (error) => reject(withoutProxyAddress(error))).end(body);
  });
  return { status: response.statusCode ?? 0, body: await text(response) };
}
