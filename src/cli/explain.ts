import { messageOf } from "../core/errors";
import { originOf } from "../core/models/address";
import { ModelError, type ModelFault } from "../core/models/chat";
import { type RoleFlags, ROLES, type ServerFlags } from "./servers";

const FIRST_ORIGIN = /https?:\/\/[^\s/]*[^\s/.,:]/;

/** The core's message, with where on the command line its cause is set. */
export function explain(error: unknown, flags: ServerFlags & RoleFlags): string {
  const hint = error instanceof ModelError ? whereToFix(error.message, flags)[error.fault] : undefined;
  return hint ? `${messageOf(error)} ${hint}` : messageOf(error);
}

/** For the server that the message names, since each has its own flags and key. */
function whereToFix(message: string, flags: ServerFlags & RoleFlags): Partial<Record<ModelFault, string>> {
  const origin = FIRST_ORIGIN.exec(message)?.[0];
  const isNamed = (url?: string): boolean => origin !== undefined && url !== undefined && isAt(url, origin);
  const place = flags.server?.findIndex(isNamed) ?? -1;
  const role = place < 0 ? ROLES.find((each) => isNamed(flags[`${each}Server`])) : undefined;
  const prefix = role ? `--${role}-` : "--";
  const sharing = role ? [] : ROLES.filter((each) => flags[`${each}Model`] && !flags[`${each}Server`]);
  const hasUsualKey = !role && place <= 0 && !flags.keyEnv?.[0];
  return {
    address: `The address is set with ${prefix}server.`,
    key: hasUsualKey
      ? "The key is read from GOLDEN_GOOSE_API_KEY."
      : `This server's key is read from the variable that ${prefix}key-env names.`,
    model: `The model is set with ${[`${prefix}model`, ...sharing.map((each) => `--${each}-model`)].join(" or ")}.`,
    proxy: "The proxy is read from HTTPS_PROXY, HTTP_PROXY and ALL_PROXY, and the exemptions from NO_PROXY.",
    certificate: "The command line trusts the issuers in the file that NODE_EXTRA_CA_CERTS names.",
  };
}

function isAt(url: string, origin: string): boolean {
  try {
    return originOf(url) === origin;
  } catch {
    return false;
  }
}
