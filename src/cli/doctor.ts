import { Option } from "commander";
import { GooseError } from "../core/errors";
import { type Recipe, RECIPES } from "../core/task/row";
import { type Check, examineServer, examineTrainer } from "../core/workflows/doctor";
import { explain } from "./explain";
import { EXIT, type Register, say, type Shell } from "./shell";
import { CERTIFICATE_OPTION, connectTrainer, TRAINER_OPTION, type TrainerFlags } from "./trainer";

interface Flags extends TrainerFlags {
  server?: string;
  model?: string;
  recipe: Recipe;
}

export const registerDoctor: Register = (program, shell, finish) => {
  program
    .command("doctor")
    .description("try a model server or a trainer, and name what is wrong; none of your text is sent")
    .option("--server <url>", "an OpenAI-compatible server; its key is read from GOLDEN_GOOSE_API_KEY")
    .option("--model <name>", "needed when the server has several")
    .addOption(new Option("--recipe <name>", "for the trial proposal").choices(RECIPES).default("balanced"))
    .option(...TRAINER_OPTION)
    .option(...CERTIFICATE_OPTION)
    .action(async (flags: Flags) => {
      let exitCode: number = EXIT.done;
      for await (const { subject, text, details = [], fault } of examine(flags, shell)) {
        say(shell.stdout, fault ? `FAULT  ${subject}: ${explain(fault)}` : `ok     ${subject}: ${text}`);
        for (const line of details) say(shell.stdout, `         ${line}`);
        if (fault) exitCode = EXIT.failed;
      }
      finish(exitCode);
    });
};

async function* examine(flags: Flags, shell: Shell): AsyncGenerator<Check> {
  const { server, model, recipe, trainer } = flags;
  if (server === undefined && trainer === undefined) {
    throw new GooseError("Name what to try: --server, such as http://localhost:11434 for Ollama, or --trainer.");
  }
  const examination = { recipe, signal: shell.signal, onWait: (reason: string) => say(shell.stderr, `${reason}…`) };
  if (server !== undefined) {
    yield* examineServer({ url: server, model, apiKey: shell.env.GOLDEN_GOOSE_API_KEY }, examination);
  }
  if (trainer !== undefined) yield examineTrainer(() => connectTrainer(flags, shell), shell.signal);
}
