// On node:http, because fetch adds a browser's headers and Ray refuses uploads and jobs from browsers.
import * as http from "node:http";
import * as https from "node:https";
import { text } from "node:stream/consumers";
import { agentFor, proxyError, proxyFor } from "../proxy";

const SILENCE_MS = 60_000;
const PROXY_CONNECT_MS = 20_000;
export const PROXY_REFUSAL = 407;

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
  const connecting = new AbortController();
  const giveUp = (): void => connecting.abort();
  const agent = await agentFor(url, proxy, connecting.signal);
  const timer = setTimeout(giveUp, PROXY_CONNECT_MS);
  request.signal?.addEventListener("abort", giveUp);
  let tunnel: { statusCode?: number } | undefined;
  try {
    const reply = await send(url, { ...request, agent }, (connection) => {
      clearTimeout(timer);
      tunnel = connection;
    });
    return isProxysRefusal(reply, tunnel?.statusCode) ? { status: PROXY_REFUSAL, body: "" } : reply;
  } catch (error) {
    throw tunnel ? error : proxyError(connecting.signal.aborted ? "ETIMEDOUT" : error);
  } finally {
    clearTimeout(timer);
    request.signal?.removeEventListener("abort", giveUp);
  }
}

/** The proxy's own "forbidden" must not pass for Ray's refusal of the token, which says that word. */
function isProxysRefusal({ status, body }: Reply, tunnelStatus?: number): boolean {
  if (tunnelStatus === undefined) return status === 403 && !/token/i.test(body);
  return tunnelStatus !== 200 && tunnelStatus < 500;
}

async function send(
  url: URL,
  { body, ...options }: Request & { agent?: http.Agent },
  onProxyReached?: (connection: { statusCode?: number }) => void,
): Promise<Reply> {
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    const request = (url.protocol === "https:" ? https : http).request(
      url,
      { ...options, timeout: SILENCE_MS },
      resolve,
    );
    if (onProxyReached) request.once("proxyConnect", onProxyReached);
    request.on("timeout", () => request.destroy(new Error(`no reply for ${SILENCE_MS / 1000} s`)));
    request.on("error", reject).end(body);
  });
  return { status: response.statusCode ?? 0, body: await text(response) };
}
