import { type Command, InvalidArgumentError } from "commander";
import { GooseError } from "../core/errors";
import { originOf } from "../core/models/address";
import type { ChatModel } from "../core/models/chat";
import { connectServers } from "../core/models/scheduler";
import type { ServerSettings } from "../core/models/server";
import { repeated, wholeNumber } from "./arguments";
import { builtInModel } from "./built-in";
import type { GuardedFlags } from "./destinations";
import { say, type Shell } from "./shell";

export interface ServerFlags extends GuardedFlags {
  server?: string[];
  model?: string[];
  /** By the place of their server among the others. */
  keyEnv?: Record<number, string>;
  concurrency?: number;
}

/** The models that can work beside the main one, each with flags of its own. */
export const ROLES = ["judge", "student", "teacher"] as const;
type Role = (typeof ROLES)[number];
export type RoleFlags<Own extends Role = Role> = Partial<Record<`${Own}${"Server" | "Model" | "KeyEnv"}`, string>>;

export function addAddressFlags(command: Command): Command {
  function forLastServer(variable: string, earlier: ServerFlags["keyEnv"]): ServerFlags["keyEnv"] {
    const { server } = command.opts<ServerFlags>();
    if (!server) throw new InvalidArgumentError("It must come after the --server that it is for.");
    return { ...earlier, [server.length - 1]: variable };
  }
  return command
    .option(
      "--server <url>",
      "an OpenAI-compatible server, in place of the built-in model; repeat it to share the work",
      repeated,
    )
    .option(
      "--model <name>",
      "the servers' model, or one for each; without --server, a built-in model or a GGUF file",
      repeated,
    )
    .option(
      "--key-env <variable>",
      "holds the key for the --server before it; the first server's is GOLDEN_GOOSE_API_KEY unless named",
      forLastServer,
    );
}

export function addServerFlags(command: Command): Command {
  return addAddressFlags(command).option(
    "--concurrency <n>",
    "requests at a time on each server; found by trial when absent",
    wholeNumber(1, 4096),
  );
}

export function addRoleFlags(command: Command, role: Role): Command {
  return command
    .option(`--${role}-server <url>`, `the ${role}'s server, if it is not --server`)
    .option(`--${role}-model <name>`, `the ${role}'s model`)
    .option(`--${role}-key-env <variable>`, `the variable that holds the key for --${role}-server`);
}

export function mainModel(flags: ServerFlags, shell: Shell): ChatModel {
  if (flags.server) return connect(serversOf(flags, shell), flags, shell);
  return builtInModel(flags.model?.at(-1), flags, shell);
}

/** Undefined when no flag names one. A main server's key goes only to that server's origin. */
export function roleModel(role: Role, flags: ServerFlags & RoleFlags, shell: Shell): ChatModel | undefined {
  const [url, model, variable] = [flags[`${role}Server`], flags[`${role}Model`], flags[`${role}KeyEnv`]];
  if (variable && !url)
    throw new GooseError(`--${role}-key-env is for a --${role}-server. Add that, or use --key-env.`);
  if (!url) return model ? mainModel({ ...flags, model: [model] }, shell) : undefined;
  const apiKey = variable
    ? keyIn(variable, `--${role}-key-env`, shell)
    : serversOf(flags, shell).find((main) => originOf(main.url) === originOf(url))?.apiKey;
  return connect([{ url, model, apiKey }], flags, shell);
}

export function serversOf({ server = [], model = [], keyEnv = {} }: ServerFlags, shell: Shell): ServerSettings[] {
  if (model.length > 1 && model.length !== server.length)
    throw new GooseError("Give --model once for all servers, or once for each --server, in their order.");
  return server.map((url, place) => {
    const variable = keyEnv[place];
    const usualKey = place === 0 ? shell.env.GOLDEN_GOOSE_API_KEY : undefined;
    return { url, model: model[place] ?? model[0], apiKey: variable ? keyIn(variable, "--key-env", shell) : usualKey };
  });
}

// The message does not repeat the name, which may be a key given by mistake.
function keyIn(variable: string, flag: string, shell: Shell): string {
  const key = shell.env[variable];
  if (!key) throw new GooseError(`The variable named by ${flag} is not set.`);
  return key;
}

function connect(servers: ServerSettings[], { concurrency }: ServerFlags, shell: Shell): ChatModel {
  return connectServers(servers, { concurrency, onNotice: (text) => say(shell.stderr, `warning: ${text}`) });
}
