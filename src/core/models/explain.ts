import { PROXY_REFUSAL, proxyTrouble } from "../proxy";
import { ModelError } from "./chat";
import { kindOf, type Failure } from "./failure";

const LONGEST_QUOTE = 300;
const MOST_MODELS_LISTED = 20;

export interface Circumstances {
  address: string;
  apiKey?: string;
  model?: string;
  served: readonly string[];
}

/** Turns a failure that will not be tried again into its cause and the next step. */
export function explain(failure: Failure, circumstances: Circumstances): ModelError {
  const { address, apiKey, model, served } = circumstances;
  const server = `The model server at ${address}`;
  const words = quote(failure.message, apiKey);
  const said = words ? ` It said: "${words}"` : "";
  switch (kindOf(failure)) {
    case "unreachable":
      return new ModelError("address", unreachable(failure.details.network ?? "", address));
    case "proxy":
      return new ModelError("proxy", proxyFault(failure, address));
    case "certificate":
      return new ModelError("certificate", untrusted(failure.details.network ?? "", address));
    case "redirect": {
      const target = quote(failure.details.location?.replace(/[?#].*/, "") ?? "another place", apiKey);
      return new ModelError(
        "address",
        `${server} points to ${target} instead. Nothing was sent there. If you trust that address, use it as the server's.`,
      );
    }
    case "path":
      // Some servers answer a wrong model with a bare 404.
      if (model && served.length > 0 && !served.includes(model)) return noSuchModel(circumstances);
      return new ModelError(
        "address",
        `Something answers at ${address}, but not as a model server does. Check the address and its port number.`,
      );
    case "key":
      return new ModelError("key", refusedKey(failure, server, apiKey, said));
    case "quota":
      return new ModelError(
        "quota",
        `Your account at ${address} has used up its credit or allowance. Add to it, or use another server.${said}`,
      );
    case "model":
      return noSuchModel(circumstances);
    case "overflow":
      return new ModelError("context", `This is more than the model can read at once. ${SHORTEN}${said}`);
    case "loading":
      return new ModelError("server", `${server} is still loading its model. Try again once it is ready.`);
    case "busy":
      return new ModelError(
        "server",
        `${server} is still too busy. Try again later, or send fewer requests at once.${said}`,
      );
    case "unavailable":
      return new ModelError("server", `${server} is unavailable. Check that it is running, then try again.${said}`);
    case "broken": {
      const what = failure.details.network ? "kept dropping the connection" : "kept failing";
      const detail = failure.details.network ? "" : said;
      return new ModelError("server", `${server} ${what}. Check that it is running properly, then try again.${detail}`);
    }
    case "rejected":
      return new ModelError(
        "server",
        `${server} refused the request. Try another model, or ask whoever runs it.${said}`,
      );
  }
}

function unreachable(code: string, address: string): string {
  if (code === "ECONNREFUSED") {
    return `Nothing is running at ${address}: the connection was refused. Start the model server, or correct the address.`;
  }
  if (/^(ENOTFOUND|EAI_)/.test(code)) {
    return `The computer named in ${address} could not be found. Check the spelling, and your network or VPN.`;
  }
  if (/^(EPROTO|ERR_SSL)/.test(code)) {
    return `No secure connection could be made to ${address}. If the server has no certificate, start its address with http:// instead.`;
  }
  return `The model server at ${address} could not be reached (${code}). Check the address, and your network or VPN.`;
}

/** The proxy's own address is left out, since it may hold a password. */
function proxyFault({ details: { status, network = "" } }: Failure, address: string): string {
  const proxy = `The proxy on the way to ${address}`;
  const bypass = "or exempt this server from the proxy";
  if (status === PROXY_REFUSAL)
    return `${proxy} refused the request. Sign in to it, ask whoever runs it to allow this server, ${bypass}.`;
  return `${proxy} ${proxyTrouble(network)}. Correct the proxy's address, ${bypass}.`;
}

function untrusted(code: string, address: string): string {
  const certificate = `The security certificate of ${address}`;
  if (/EXPIRED|NOT_YET_VALID/.test(code)) {
    return `${certificate} is out of date (${code}). Check this computer's clock, or ask whoever runs the server to renew it.`;
  }
  if (/ALTNAME/.test(code)) {
    return `${certificate} was issued for another name (${code}). Use that name in the address; whoever runs the server knows it.`;
  }
  return `${certificate} is not trusted (${code}). Get its issuer's certificate from whoever runs the server or your network, and install it on this computer.`;
}

function refusedKey(
  { details: { status } }: Failure,
  server: string,
  apiKey: string | undefined,
  said: string,
): string {
  // A 401 is not quoted, because servers repeat part of the key in it.
  const detail = status === 401 ? "" : said;
  return apiKey
    ? `${server} did not accept your key. Check that it is the right one for this server, and enter it again.${detail}`
    : `${server} needs a key. Get one from whoever runs the server, and enter it.${detail}`;
}

export function noSuchModel({ address, apiKey, model, served }: Circumstances): ModelError {
  const problem = model
    ? `The model server at ${address} has no model called "${quote(model, apiKey)}".`
    : `No model is chosen for the server at ${address}.`;
  const names = served.slice(0, MOST_MODELS_LISTED).map((name) => quote(name, apiKey));
  const rest = served.length > names.length ? ` and ${served.length - names.length} more` : "";
  const next =
    names.length > 0
      ? `Choose one that it serves: ${names.join(", ")}${rest}.`
      : "It lists none. Load a model there, and give its exact name.";
  return new ModelError("model", `${problem} ${next}`);
}

const SHORTEN = "Choose a shorter passage, or have the server load the model with a longer context.";

export function tooLong(sizes: { prompt: number; answer: number; context?: number; estimated: boolean }): ModelError {
  const figure = (tokens: number): string => tokens.toLocaleString("en-GB");
  const limit = sizes.context === undefined ? "less" : `only ${figure(sizes.context)}`;
  return new ModelError(
    "context",
    `This is more than the model can read at once. The request takes ${sizes.estimated ? "about " : ""}` +
      `${figure(sizes.prompt)} tokens (pieces of words) and the answer at least ${figure(sizes.answer)}, ` +
      `but the model's context holds ${limit}. ${SHORTEN}`,
  );
}

/** A server's words, made fit for a message: no key, no markup, no terminal codes, one short line. */
function quote(words: string, apiKey: string | undefined): string {
  const spellings = apiKey ? [apiKey, encodeURIComponent(apiKey), JSON.stringify(apiKey).slice(1, -1)] : [];
  const secretless = spellings.reduce((text, key) => text.replaceAll(key, "***"), words);
  const plain = /^\s*</.test(secretless) ? (/<title>([^<]*)/i.exec(secretless)?.[1] ?? "") : secretless;
  const line = plain
    .replace(/[\s\p{Cc}]+/gu, " ")
    // An editor's notification would make a link of it, and a link can run a command.
    .replaceAll("](", "] (")
    .trim();
  return line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line;
}
