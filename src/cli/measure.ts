import type { Command } from "commander";
import { Dataset } from "../core/dataset/dataset";
import { concurrencyFor } from "../core/models/scheduler";
import { DEFAULT_ROLLOUTS, DEFAULT_SAMPLING, MAX_ROLLOUTS } from "../core/quality/rollouts";
import type { Measurement } from "../core/task/row";
import { plural } from "../core/task/text";
import { measureDataset } from "../core/workflows/measure";
import { numberBetween, wholeNumber } from "./arguments";
import { Progress } from "./progress";
import { addHelperFlags, addServerFlags, type HelperFlags, helperModel, mainModel, type ServerFlags } from "./servers";
import { EXIT, type Register, say, type Shell } from "./shell";

export interface RolloutFlags {
  rollouts: number;
  maxTokens: number;
  temperature: number;
}

interface Flags extends ServerFlags, RolloutFlags, HelperFlags<"teacher"> {
  all?: boolean;
  withoutPassage?: boolean;
}

export function addRolloutFlags(command: Command): Command {
  return command
    .option("--rollouts <n>", "the student's tries at each task", wholeNumber(2, MAX_ROLLOUTS), DEFAULT_ROLLOUTS)
    .option("--max-tokens <n>", "the student's longest reply", wholeNumber(1), DEFAULT_SAMPLING.maxTokens)
    .option("--temperature <t>", "the student's, as in training", numberBetween(0, 2), DEFAULT_SAMPLING.temperature);
}

export function samplingOf({ temperature, maxTokens }: RolloutFlags): Measurement["sampling"] {
  return { ...DEFAULT_SAMPLING, temperature, maxTokens };
}

export const registerMeasure: Register = (program, shell, finish) => {
  const command = program
    .command("measure")
    .description("have a student model try each task, and record the outcome; run it again to resume")
    .argument("<dataset>", "the dataset file");
  addRolloutFlags(addServerFlags(command))
    .option("--all", "run every task in full, not only until its outcome is mixed")
    .option("--without-passage", "also show the student the options alone");
  addHelperFlags(command, "teacher").action(async (path: string, flags: Flags) =>
    finish(await measure(path, flags, shell)),
  );
};

async function measure(path: string, flags: Flags, shell: Shell): Promise<number> {
  const progress = new Progress(shell);
  const [student, teacher] = [mainModel(flags, shell), helperModel("teacher", flags, shell)];
  const { summary, unsound, stoppedBy } = await measureDataset(new Dataset(path), {
    ...flags,
    student,
    teacher,
    concurrency: concurrencyFor(student, teacher),
    sampling: samplingOf(flags),
    signal: shell.signal,
    onProgress: progress.step,
    onWait: progress.wait,
    onRollout: (failure) => failure && progress.wait(`A rollout failed: ${failure.message}`),
  });
  for (const line of summary.describe()) say(shell.stdout, line);
  if (unsound > 0) say(shell.stdout, `${plural(unsound, "line")} with errors not measured; see check.`);
  if (stoppedBy) throw stoppedBy as Error;
  return summary.replies.failed + summary.verdicts.inconclusive > 0 ? EXIT.partly : EXIT.done;
}
