import { inspect } from "node:util";
import { Command, CommanderError } from "commander";
import { description, version } from "../../package.json";
import { registerCheck } from "./commands/check";
import { registerDoctor } from "./commands/doctor";
import { registerExport } from "./commands/export";
import { registerExtract } from "./commands/extract";
import { registerGenerate } from "./commands/generate";
import { registerJudge } from "./commands/judge";
import { registerMeasure } from "./commands/measure";
import { registerMerge } from "./commands/merge";
import { registerModels } from "./commands/models";
import { registerReport } from "./commands/report";
import { registerRuns } from "./commands/runs";
import { registerSend } from "./commands/send";
import { guardDestinations } from "./destinations";
import { explain } from "./explain";
import type { ServerFlags } from "./servers";
import { EXIT, say, type Shell } from "./shell";

const COMMANDS = [
  registerExtract,
  registerGenerate,
  registerMerge,
  registerCheck,
  registerJudge,
  registerMeasure,
  registerReport,
  registerExport,
  registerSend,
  registerRuns,
  registerModels,
  registerDoctor,
];

export function buildProgram(shell: Shell, finish: (code: number) => void): Command {
  const program = new Command("golden-goose")
    .description(description)
    .version(version)
    .option("--verbose", "show stack traces")
    .option("--local-only", "refuse any address that is not on this machine; so does GOLDEN_GOOSE_LOCAL_ONLY=1")
    .hook("preAction", (_, command) => guardDestinations(command, shell))
    .configureHelp({ showGlobalOptions: true })
    .exitOverride()
    .configureOutput({ writeOut: (text) => shell.stdout.write(text), writeErr: (text) => shell.stderr.write(text) });
  for (const register of COMMANDS) register(program, shell, finish);
  return program;
}

/** The whole command line, as a function from arguments to an exit code. */
export async function run(args: readonly string[], shell: Shell): Promise<number> {
  let exitCode: number = EXIT.done;
  let flags: ServerFlags = {};
  const program = buildProgram(shell, (code) => (exitCode = code));
  program.hook("preAction", (_, command) => void (flags = command.opts()));
  try {
    await program.parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode;
    say(shell.stderr, shell.signal.aborted ? "Interrupted." : `error: ${explain(error, flags)}`);
    if (program.opts().verbose) say(shell.stderr, error instanceof Error ? (error.stack ?? "") : inspect(error));
    return EXIT.failed;
  }
}
