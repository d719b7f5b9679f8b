import { GooseError } from "../errors";
import { withScheme } from "../scheme";

/** What people copy from a server's manual along with the address. */
const ENDPOINT = /\/(chat\/completions|completions|responses|models|api\/(chat|generate))$/;
const EXAMPLE = "An address looks like http://localhost:8000/v1.";

/** The root of a server's API, from whatever form of its address was typed. */
export function normaliseAddress(url: string): string {
  const { origin, pathname } = parseAddress(url);
  return origin + (pathname.replace(/\/+$/, "").replace(ENDPOINT, "") || "/v1");
}

/** Scheme, host and port: what a key is saved for. */
export function originOf(url: string): string {
  return parseAddress(url).origin;
}

/** Where the API may be, likeliest first. Behind a gateway, only trying tells whether /v1 belongs in the path. */
export function apiRootsOf(address: string): string[] {
  return [address, address.endsWith("/v1") ? withoutVersion(address) : `${address}/v1`];
}

export function withoutVersion(apiRoot: string): string {
  return apiRoot.replace(/\/v1$/, "");
}

// The messages do not repeat the text, which may be a key pasted into the wrong box.
function parseAddress(text: string): URL {
  const typed = text.trim();
  const complete = withScheme(typed);
  const mistyped = /\s|^\/|^https?(:?\/(?!\/)|\/\/|:(?!\/\/))/i.test(typed);
  const url = !mistyped && URL.canParse(complete) ? new URL(complete) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new GooseError(`The server's address is not a web address. ${EXAMPLE}`);
  }
  if (url.username || url.password) {
    throw new GooseError(`The server's address holds a name or password. Give the key separately. ${EXAMPLE}`);
  }
  return url;
}
