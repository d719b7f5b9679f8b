import { Option } from "commander";
import { BuiltInModel, runtimeScript } from "../../core/models/built-in/built-in-model";
import { ModelStore } from "../../core/models/built-in/store";
import { ModelError } from "../../core/models/chat";
import { type Recipe, RECIPES } from "../../core/task/row";
import {
  type Check,
  type Examination,
  examineModel,
  examineServer,
  examineTrainer,
  faultCheck,
} from "../../core/workflows/doctor";
import { explain } from "../explain";
import { addAddressFlags, type ServerFlags, serversOf } from "../servers";
import { EXIT, type Register, say, type Shell } from "../shell";
import { CERTIFICATE_OPTION, connectTrainer, TRAINER_OPTION, type TrainerFlags } from "../trainer";

interface Flags extends ServerFlags, TrainerFlags {
  recipe: Recipe;
}

export const registerDoctor: Register = (program, shell, finish) => {
  const command = program
    .command("doctor")
    .description(
      "try a model server, a trainer, or else the built-in model, and name what is wrong; none of your text is sent",
    );
  addAddressFlags(command)
    .addOption(new Option("--recipe <name>", "for the trial proposal").choices(RECIPES).default("balanced"))
    .option(...TRAINER_OPTION)
    .option(...CERTIFICATE_OPTION)
    .action(async (flags: Flags) => {
      let exitCode: number = EXIT.done;
      for await (const { subject, text, details = [], fault } of examine(flags, shell)) {
        say(shell.stdout, fault ? `FAULT  ${subject}: ${explain(fault, flags)}` : `ok     ${subject}: ${text}`);
        for (const line of details) say(shell.stdout, `         ${line}`);
        if (fault) exitCode = EXIT.failed;
      }
      finish(exitCode);
    });
};

async function* examine(flags: Flags, shell: Shell): AsyncGenerator<Check> {
  const { server, model, recipe, trainer } = flags;
  const examination = { recipe, signal: shell.signal, onWait: (reason: string) => say(shell.stderr, `${reason}…`) };
  for (const settings of serversOf(flags, shell)) yield* examineServer(settings, examination);
  if (server === undefined && trainer === undefined) yield* examineBuiltIn(model?.at(-1), shell, examination);
  if (trainer !== undefined) yield examineTrainer(() => connectTrainer(flags, shell), shell.signal);
}

async function* examineBuiltIn(
  choice: string | undefined,
  shell: Shell,
  examination: Examination,
): AsyncGenerator<Check> {
  try {
    const file = await new ModelStore(shell.env).find(choice);
    if (!file) {
      throw new ModelError(
        "model",
        "No built-in model has been downloaded. Run `golden-goose models --download`, or name a --server or --trainer to try.",
      );
    }
    yield { subject: "model", text: `The built-in model is ${file.path}.` };
    yield await examineModel(
      new BuiltInModel(runtimeScript(shell.packageFolder), () => Promise.resolve(file)),
      examination,
    );
  } catch (error) {
    yield faultCheck(error);
  }
}
