import { inspect } from "node:util";
import { Command, CommanderError } from "commander";
import { description, version } from "../../package.json";
import { registerCheck } from "./check";
import { guardDestinations } from "./destinations";
import { registerDoctor } from "./doctor";
import { explain } from "./explain";
import { registerExport } from "./export";
import { registerExtract } from "./extract";
import { registerGenerate } from "./generate";
import { registerJudge } from "./judge";
import { registerMeasure } from "./measure";
import { registerMerge } from "./merge";
import { registerModels } from "./models";
import { registerReport } from "./report";
import { registerRuns } from "./runs";
import { registerSend } from "./send";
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
  const program = buildProgram(shell, (code) => (exitCode = code));
  try {
    await program.parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode;
    say(shell.stderr, shell.signal.aborted ? "Interrupted." : `error: ${explain(error)}`);
    if (program.opts().verbose) say(shell.stderr, error instanceof Error ? (error.stack ?? "") : inspect(error));
    return EXIT.failed;
  }
}
