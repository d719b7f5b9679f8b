import { join } from "node:path";
import { Option } from "commander";
import { Dataset } from "../../core/dataset/dataset";
import { GooseError } from "../../core/errors";
import { LAUNCHER, RAY_UPLOAD_MIB, unpackJob } from "../../core/training/job-package";
import { TRAINING_RECIPES } from "../../core/training/settings";
import { readRun } from "../../core/workflows/runs";
import { submitShipment } from "../../core/workflows/send";
import { describeShipment, prepareShipment, type SendOptions, type Shipment } from "../../core/workflows/shipment";
import { anyNumber, wholeNumber } from "../arguments";
import { confirm } from "../confirm";
import { addSelectionFlags } from "../selection-flags";
import { EXIT, type Register, say, type Shell } from "../shell";
import { CERTIFICATE_OPTION, connectTrainer, TRAINER_OPTION, type TrainerFlags, waitForRun } from "../trainer";

interface Flags extends SendOptions, TrainerFlags {
  dryRun?: string;
  wait?: boolean;
  yes?: boolean;
}

export const registerSend: Register = (program, shell, finish) => {
  const command = program
    .command("send")
    .description("train a model on a dataset, as a job on a Ray cluster")
    .argument("<dataset>", "the dataset file")
    .option(...TRAINER_OPTION)
    .option(...CERTIFICATE_OPTION)
    .requiredOption("--base-model <name>", "a model on Hugging Face, or a folder on the cluster")
    .option("--wait", "show the log until the job ends, then the results")
    .option("--yes", "send without asking")
    .option("--dry-run <folder>", "write the job there, ready to run without Ray, and send nothing")
    .option("--upload-size <MiB>", "the largest upload (default: 64)", wholeNumber(1, RAY_UPLOAD_MIB))
    .optionsGroup("Training:")
    .addOption(new Option("--recipe <name>", "what runs on the cluster (default: trl)").choices(TRAINING_RECIPES))
    .option("--entry-point <file>", "your own Python file, for the custom recipe")
    .option("--steps <n>", "updates of the weights (default: 100)", wholeNumber(1))
    .option("--lora", "train a small adapter, which needs far less memory")
    .option("--direct-answers", "have the model name a letter at once; for very small models")
    .option("--group-size <n>", "replies sampled for each task", wholeNumber(2))
    .option("--tasks-per-rollout <n>", "tasks sampled together", wholeNumber(1))
    .option("--max-completion-tokens <n>", "the longest reply", wholeNumber(1))
    .option("--learning-rate <rate>", "the size of an update (default: 2e-6, or 2e-5 with LoRA)", anyNumber)
    .option("--kl-coefficient <weight>", "the pull towards the base model (default: 1e-4)", anyNumber)
    .option("--temperature <t>", "for sampling (default: 1)", anyNumber)
    .option("--seed <n>", "for sampling and the order of tasks (default: 0)", wholeNumber(0))
    .option("--gpus-per-node <n>", "for verl and your own entry point (default: 1)", wholeNumber(1))
    .option("--nodes <n>", "for verl and your own entry point (default: 1)", wholeNumber(1))
    .option("--output-folder <path>", "where on the cluster the model is saved")
    .optionsGroup("Data:")
    .option("--blend <file>", "another RLVR dataset to train on as well")
    .option("--blend-ratio <share>", "its share of the training (default: 0.5)", anyNumber)
    .option("--questions <file>", "your own questions and answers, asked before and after training")
    .option("--evaluation-limit <n>", "the most questions asked from each set", wholeNumber(0));
  addSelectionFlags(command, "the base model").action(async (path: string, flags: Flags) =>
    finish(await send(new Dataset(path), flags, shell)),
  );
};

async function send(dataset: Dataset, flags: Flags, shell: Shell): Promise<number> {
  async function pack(address?: string): Promise<Shipment> {
    const options = { ...flags, signal: shell.signal };
    const shipment = await prepareShipment(dataset, options, join(shell.packageFolder, "trainer"));
    for (const line of describeShipment(shipment, address)) say(shell.stderr, line);
    return shipment;
  }
  if (flags.dryRun !== undefined) {
    await unpackJob((await pack()).job, flags.dryRun);
    say(shell.stdout, `Nothing was sent. The job is in ${flags.dryRun}; to run it there: python3 ${LAUNCHER}`);
    return EXIT.done;
  }

  const client = connectTrainer(flags, shell);
  const shipment = await pack(client.address);
  if (!flags.yes && !(await agrees(shell))) throw new GooseError("Nothing was sent.");
  const { id, isNew } = await submitShipment(shipment, client, shell.signal);
  if (!isNew) say(shell.stderr, "The cluster has this very job already, so no second one was started.");
  say(shell.stdout, `Submitted ${id}`);
  return flags.wait ? waitForRun(dataset, await readRun(dataset, id), client, shell) : EXIT.done;
}

function agrees(shell: Shell): Promise<boolean> {
  if (!shell.stdin.isTTY) throw new GooseError("Nothing was sent: there is no terminal to ask in. Add --yes to send.");
  return confirm(shell, "Send?", "no");
}
