import type { Command } from "commander";
import { GooseError } from "../core/errors";
import { originOf } from "../core/models/address";
import { isOnThisMachine, refusalOf } from "../core/this-machine";
import { say, type Shell } from "./shell";

/** Every flag that takes an address shows it so in its help, and is thereby guarded. */
const ADDRESS_FLAG = /<url(\.\.\.)?>/;
/** They contact an address, but send none of the user's text. */
const SENDS_NO_TEXT = ["doctor", "runs"];
const OFF = /^(|0|false|no|off)$/i;

export interface GuardedFlags {
  /** The flag or variable that forbids other machines, for addresses that no flag gives. */
  localOnlyRule?: string;
}

/** Runs before every command: refuses other machines under --local-only, and otherwise says where text will go. */
export function guardDestinations(command: Command, shell: Shell): void {
  const flags = command.optsWithGlobals<Record<string, unknown>>();
  const addresses = command.options
    .filter((option) => ADDRESS_FLAG.test(option.flags))
    .flatMap((option) => flags[option.attributeName()])
    .filter((address) => typeof address === "string" && address !== "") as string[];

  const cause = localOnlyCause(flags, shell);
  command.setOptionValue("localOnlyRule" satisfies keyof GuardedFlags, cause);
  if (cause) {
    // An address that cannot be read is refused too.
    const remote = addresses.map(originOf).find((origin) => !isOnThisMachine(origin));
    if (remote) throw new GooseError(refusalOf(remote, cause));
  }
  if (SENDS_NO_TEXT.includes(command.name()) || flags.estimate || flags.dryRun !== undefined) return;
  for (const host of new Set(addresses.flatMap(remoteHost))) {
    say(shell.stderr, `note: Your text will go to ${host}, which is not this machine. --local-only would refuse it.`);
  }
}

function localOnlyCause(flags: Record<string, unknown>, { env }: Shell): string | undefined {
  if (flags.localOnly) return "--local-only";
  return OFF.test(env.GOLDEN_GOOSE_LOCAL_ONLY?.trim() ?? "") ? undefined : "GOLDEN_GOOSE_LOCAL_ONLY";
}

function remoteHost(address: string): string[] {
  try {
    const origin = new URL(originOf(address));
    return isOnThisMachine(origin) ? [] : [origin.host];
  } catch {
    // The command itself says what is wrong with the address.
    return [];
  }
}
