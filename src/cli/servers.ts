import type { Command } from "commander";
import { GooseError } from "../core/errors";
import { originOf } from "../core/models/address";
import type { ChatModel } from "../core/models/chat";
import { connectServer } from "../core/models/openai-model";
import { wholeNumber } from "./arguments";
import type { Shell } from "./shell";

export interface ServerFlags {
  server?: string;
  model?: string;
  concurrency: number;
}

type Helper = "judge" | "student" | "teacher";
export type HelperFlags<Role extends Helper> = Partial<Record<`${Role}${"Server" | "Model" | "KeyEnv"}`, string>>;

export function addServerFlags(command: Command): Command {
  return command
    .option("--server <url>", "an OpenAI-compatible server; its key is read from GOLDEN_GOOSE_API_KEY")
    .option("--model <name>", "needed when the server has several")
    .option("--concurrency <n>", "requests at a time", wholeNumber(1, 4096), 4);
}

export function addHelperFlags(command: Command, role: Helper): Command {
  return command
    .option(`--${role}-server <url>`, `the ${role}'s server, if it is not --server`)
    .option(`--${role}-model <name>`, `the ${role}'s model`)
    .option(`--${role}-key-env <variable>`, `the variable that holds the key for --${role}-server`);
}

export function mainModel({ server, model }: ServerFlags, shell: Shell): ChatModel {
  if (!server) throw new GooseError("Name a model server, such as --server http://localhost:11434 for Ollama.");
  return connectServer({ url: server, model, apiKey: shell.env.GOLDEN_GOOSE_API_KEY });
}

/** Undefined when no flag names one. The main key goes only to the main server's origin. */
export function helperModel<Role extends Helper>(
  role: Role,
  flags: ServerFlags & HelperFlags<Role>,
  shell: Shell,
): ChatModel | undefined {
  const own = flags as HelperFlags<Helper>;
  const [url, model, variable] = [own[`${role}Server`], own[`${role}Model`], own[`${role}KeyEnv`]];
  if (!url) return model ? mainModel({ ...flags, model }, shell) : undefined;
  if (variable && !shell.env[variable]) throw new GooseError(`The variable named by --${role}-key-env is not set.`);
  const isMainServer = flags.server !== undefined && originOf(url) === originOf(flags.server);
  const apiKey = variable ? shell.env[variable] : isMainServer ? shell.env.GOLDEN_GOOSE_API_KEY : undefined;
  return connectServer({ url, model, apiKey });
}
