import http, { type Agent } from "node:http";
import https from "node:https";
import { codeOf, messageOf } from "./errors";
import { isOnThisMachine } from "./this-machine";

const PROXY_VARIABLE = /^(https?|all)_proxy$/i;
/** VS Code makes the connection to its proxy, and reports a failure in these words, with the password and no code. */
const EDITOR_FAULT = /^Failed to establish a socket connection to proxies/;
export const CONNECT_TIMEOUT_MS = 20_000;
export const PROXY_REFUSAL = 407;

/** The way to a proxy. The request must be given `agent`, and report its "proxyConnect" event. */
export interface Detour {
  agent: Agent;
  onProxyReached: (connection: { statusCode?: number }) => void;
}

export interface Proxied<Reply> {
  reply: Reply;
  /** Known only for a tunnel. The proxy's own "forbidden" must not pass for the server's refusal of a key. */
  isRefused?: boolean;
}

/** Empty in the editor, where VS Code gives node:http the user's proxy. */
let named: string[] = [];

/** From now on, requests follow HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY. */
export function useProxyVariables(): void {
  if (
    process.env.NODE_USE_ENV_PROXY ||
    /--use-env-proxy/.test([process.env.NODE_OPTIONS, ...process.execArgv].join())
  ) {
    // Node's own agents would then hand even loopback requests to the proxy.
    const settings = { keepAlive: true, timeout: 5000 };
    [http.globalAgent, https.globalAgent] = [new http.Agent(settings), new https.Agent(settings)];
  }
  named = Object.entries(process.env).flatMap(([name, value]) => (value && PROXY_VARIABLE.test(name) ? [value] : []));
}

/** Undefined when a request goes direct. */
export async function proxyFor(url: URL): Promise<URL | undefined> {
  if (named.length === 0 || isOnThisMachine(url)) return undefined;
  const { getProxyForUrl } = await import("proxy-from-env");
  const found = getProxyForUrl(url.href);
  if (!found) return undefined;
  // Where the variable has no scheme the package adds the request's, but other programs take such a proxy to be http.
  const address = named.includes(found) ? found : found.replace(/^https:/, "http:");
  if (!/^https?:/i.test(address)) throw proxyError("UNSUPPORTED_SCHEME");
  try {
    const proxy = new URL(address);
    // The agents do this too, but their error would pass for the network's.
    decodeURIComponent(`${proxy.username}:${proxy.password}`);
    return proxy;
  } catch {
    throw proxyError("INVALID_ADDRESS");
  }
}

/** For every error of a request, since any may have gone through the editor's proxy. */
export const withoutProxyAddress = (error: Error): Error =>
  EDITOR_FAULT.test(messageOf(error)) ? proxyError("NO_CONNECTION") : error;

/** What stopped a proxy from being used, as the end of a sentence that starts with it. */
export function proxyTrouble(code: string): string {
  if (code === "PROXY_UNSUPPORTED_SCHEME") return "is not an http:// or https:// proxy, and SOCKS is not supported";
  if (code === "PROXY_INVALID_ADDRESS") return "has an address that cannot be read (in a password, write % as %25)";
  return `could not be reached (${code.replace("PROXY_", "")})`;
}

/** Sends one request through a proxy, and tells the proxy's faults from the server's. */
export async function throughProxy<Reply>(
  { url, proxy, signal }: { url: URL; proxy: URL; signal?: AbortSignal },
  send: (detour: Detour) => Promise<Reply>,
): Promise<Proxied<Reply>> {
  const connecting = new AbortController();
  const agent = await agentFor(url, proxy, connecting.signal);
  signal?.throwIfAborted();
  const giveUp = (): void => connecting.abort();
  const timer = setTimeout(giveUp, CONNECT_TIMEOUT_MS);
  signal?.addEventListener("abort", giveUp);
  let tunnel: { statusCode?: number } | undefined;
  const onProxyReached: Detour["onProxyReached"] = (connection) => {
    clearTimeout(timer);
    tunnel = connection;
  };
  try {
    const reply = await send({ agent, onProxyReached });
    const status = tunnel?.statusCode;
    return { reply, isRefused: status === undefined ? undefined : status !== 200 && status < 500 };
  } catch (error) {
    throw tunnel || signal?.aborted ? error : proxyError(connecting.signal.aborted ? "ETIMEDOUT" : error);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", giveUp);
  }
}

/** An agent for one request, since only its own signal can end a connection that the proxy has not answered. */
async function agentFor(url: URL, proxy: URL, signal: AbortSignal): Promise<Agent> {
  return url.protocol === "https:"
    ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, { signal })
    : new (await import("http-proxy-agent")).HttpProxyAgent(proxy, { signal });
}

/** The proxy's address is left out, because it may hold a password. */
function proxyError(cause: unknown): Error {
  const code = typeof cause === "string" ? cause : (codeOf(cause) ?? "ECONNRESET");
  return Object.assign(new Error("The proxy could not be reached."), { code: `PROXY_${code}` });
}
