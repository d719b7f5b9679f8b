import { join } from "node:path";
import { createInterface } from "node:readline/promises";
import { Dataset } from "../core/dataset/dataset";
import { GooseError } from "../core/errors";
import { followJob } from "../core/training/follow";
import { parseJobLog } from "../core/training/job-log";
import { RayClient } from "../core/training/ray-client";
import { describeShipment, prepareShipment, submitShipment } from "../core/workflows/send";
import { wholeNumber } from "./arguments";
import { EXIT, printable, type Register, say, type Shell } from "./shell";

interface Flags {
  trainer: string;
  baseModel: string;
  steps?: number;
  groupSize?: number;
  maxCompletionTokens?: number;
  learningRate?: number;
  outputFolder?: string;
  wait?: boolean;
  yes?: boolean;
}

export const registerSend: Register = (program, shell, finish) => {
  program
    .command("send")
    .description("train a model on a dataset, as a job on a Ray cluster")
    .argument("<dataset>", "the dataset file")
    .requiredOption("--trainer <url>", "the Ray dashboard; its token is read from GOLDEN_GOOSE_TRAINER_TOKEN")
    .requiredOption("--base-model <name>", "a model on Hugging Face, or a folder on the cluster")
    .option("--steps <n>", "updates of the weights (default: 100)", wholeNumber(1))
    .option("--group-size <n>", "replies sampled for each task", wholeNumber(2))
    .option("--max-completion-tokens <n>", "the longest reply", wholeNumber(1))
    .option("--learning-rate <rate>", "the size of an update (default: 2e-6)", Number)
    .option("--output-folder <path>", "where on the cluster the model is saved")
    .option("--wait", "show the log until the job ends")
    .option("--yes", "send without asking")
    .action(async (path: string, flags: Flags) => finish(await send(path, flags, shell)));
};

async function send(path: string, flags: Flags, shell: Shell): Promise<number> {
  const client = new RayClient(flags.trainer, shell.env.GOLDEN_GOOSE_TRAINER_TOKEN);
  const shipment = await prepareShipment(new Dataset(path), flags, join(shell.packageFolder, "trainer"));
  for (const line of describeShipment(shipment, client.address)) say(shell.stderr, line);
  if (!flags.yes && !(await confirm(shell))) throw new GooseError("Nothing was sent.");

  const id = await submitShipment(shipment, client, shell.signal);
  say(shell.stdout, `Submitted ${id}`);
  return flags.wait ? wait(client, id, shell) : EXIT.done;
}

async function confirm({ stdin, stderr, signal }: Shell): Promise<boolean> {
  if (!stdin.isTTY) throw new GooseError("Nothing was sent: there is no terminal to ask in. Add --yes to send.");
  const terminal = createInterface({ input: stdin, output: stderr });
  try {
    return /^y(es)?$/i.test((await terminal.question("Send? [y/N] ", { signal })).trim());
  } finally {
    terminal.close();
  }
}

async function wait(client: RayClient, id: string, shell: Shell): Promise<number> {
  let log = "";
  shell.signal.addEventListener("abort", () => say(shell.stderr, `The job ${id} goes on running on the cluster.`));
  const status = await followJob(client, id, {
    signal: shell.signal,
    onStatus: ({ state }) => say(shell.stderr, `Status: ${state}`),
    onLog(text) {
      log += text;
      shell.stderr.write(printable(text));
    },
  });
  const { modelFolder, problem } = parseJobLog(log);
  say(shell.stdout, `${id} ${status.state}`);
  if (status.state !== "SUCCEEDED") throw new GooseError(problem ?? status.message ?? "The job did not finish.");
  if (modelFolder) say(shell.stdout, `The trained model is in ${modelFolder} on the cluster.`);
  return EXIT.done;
}
