import { existsSync } from "node:fs";
import { Option } from "commander";
import { Dataset } from "../../core/dataset/dataset";
import { GooseError } from "../../core/errors";
import { reportRun, type Run, stateOf } from "../../core/training/run";
import { isActive } from "../../core/training/run-report";
import { mayHaveNews, readReceipts, readRun, refreshRun, watchRun } from "../../core/workflows/runs";
import { describeRun } from "../run-text";
import { EXIT, printable, type Register, say, type Shell } from "../shell";
import { CERTIFICATE_OPTION, connectTrainer, TRAINER_OPTION, type TrainerFlags, waitForRun } from "../trainer";

const STOP_POLL_MS = 500;

interface Flags extends TrainerFlags {
  json?: boolean;
  log?: boolean;
  wait?: boolean;
  stop?: boolean;
}

export const registerRuns: Register = (program, shell, finish) => {
  program
    .command("runs")
    .description("list a dataset's training runs, or show, follow or stop one")
    .argument("<dataset>", "the dataset file")
    .argument("[run]", 'the id of a run, or "latest"')
    .option(...TRAINER_OPTION)
    .option(...CERTIFICATE_OPTION)
    .addOption(new Option("--json", "print the results as JSON").conflicts(["log", "wait", "stop"]))
    .addOption(new Option("--log", "print the run's log").conflicts(["wait", "stop"]))
    .addOption(new Option("--wait", "show the log until the run ends, then the results").conflicts("stop"))
    .option("--stop", "stop the run")
    .action(async (path: string, id: string | undefined, flags: Flags) => {
      const dataset = new Dataset(path);
      if (![dataset.path, dataset.workFolder].some(existsSync))
        throw new GooseError(`${path} does not exist. Check the path.`);
      finish(await (id === undefined ? list(dataset, flags, shell) : show(dataset, id, flags, shell)));
    });
};

async function list(dataset: Dataset, flags: Flags, shell: Shell): Promise<number> {
  if (flags.log || flags.wait || flags.stop) throw new GooseError('Name a run after the dataset: its id, or "latest".');
  const runs: Run[] = [];
  for (const id of (await readReceipts(dataset)).keys()) {
    runs.push(await withNews(dataset, await readRun(dataset, id), flags, shell));
  }
  if (flags.json) say(shell.stdout, JSON.stringify({ runs: runs.map(jsonOf) }));
  else if (runs.length === 0) say(shell.stderr, neverSent(dataset));
  else {
    for (const run of runs.map(reportRun))
      say(shell.stdout, [run.id, run.sentAt, run.baseModel, run.status].join("  "));
  }
  return EXIT.done;
}

async function show(dataset: Dataset, name: string, flags: Flags, shell: Shell): Promise<number> {
  const [latest] = (await readReceipts(dataset)).keys();
  if (latest === undefined) throw new GooseError(neverSent(dataset));
  const saved = await readRun(dataset, name === "latest" ? latest : name);
  if (flags.wait || flags.stop) {
    const client = connectTrainer(flags, shell);
    // Another cluster would not know the job, which would then be recorded as lost.
    if (client.address !== saved.receipt.trainer && !(await client.find(saved.id, shell.signal))) {
      throw new GooseError(`${saved.id} was sent to ${saved.receipt.trainer}. Give that address with --trainer.`);
    }
    if (flags.wait) return waitForRun(dataset, saved, client, shell);
    if (!(await client.stop(saved.id))) say(shell.stderr, "The run had already ended.");
    const ended = await watchRun(dataset, saved, client, { signal: shell.signal, intervalMs: STOP_POLL_MS });
    say(shell.stdout, `${ended.id} ${stateOf(ended.receipt)}`);
    return EXIT.done;
  }

  const run = await withNews(dataset, saved, flags, shell);
  if (flags.log) shell.stdout.write(printable(run.log));
  else if (flags.json) say(shell.stdout, JSON.stringify(jsonOf(run)));
  else for (const line of describeRun(reportRun(run))) say(shell.stdout, line);
  return EXIT.done;
}

const neverSent = ({ path }: Dataset): string => `${path} has not been sent to a trainer.`;

/** The report, with the receipt's own values in place of the sentences that are made of them. */
function jsonOf(run: Run): object {
  const { trainer, settings, taskCount, validationCount, blend, questions, entryPoint } = run.receipt;
  return {
    ...reportRun(run),
    receipt: { trainer, settings, taskCount, validationCount, blend, questions, entryPoint },
  };
}

/** A receipt may have come with a cloned repository, so its address is asked only when the user names it too. */
async function withNews(dataset: Dataset, run: Run, flags: Flags, shell: Shell): Promise<Run> {
  if (!mayHaveNews(run.receipt)) return run;
  const client = flags.trainer ? connectTrainer(flags, shell) : undefined;
  if (client?.address === run.receipt.trainer) return refreshRun(dataset, run, client, shell.signal);
  if (isActive(stateOf(run.receipt))) {
    say(shell.stderr, `${run.id} is shown as last seen. For its news, add --trainer ${run.receipt.trainer}`);
  }
  return run;
}
