import { Dataset } from "../../core/dataset/dataset";
import { concurrencyFor } from "../../core/models/scheduler";
import { plural } from "../../core/task/text";
import { measureDataset } from "../../core/workflows/measure";
import { Progress } from "../progress";
import { rolloutOptions, samplingWith } from "../rollout-flags";
import { addRoleFlags, addServerFlags, type RoleFlags, roleModel, mainModel, type ServerFlags } from "../servers";
import { EXIT, type Register, say, type Shell } from "../shell";

interface Flags extends ServerFlags, RoleFlags<"teacher"> {
  rollouts: number;
  maxTokens: number;
  temperature: number;
  all?: boolean;
  withoutPassage?: boolean;
}

export const registerMeasure: Register = (program, shell, finish) => {
  const command = program
    .command("measure")
    .description("have a student model try each task, and record the outcome; run it again to resume")
    .argument("<dataset>", "the dataset file");
  addServerFlags(command);
  for (const option of rolloutOptions("")) command.addOption(option);
  command
    .option("--all", "run every task in full, not only until its outcome is mixed")
    .option("--without-passage", "also show the student the options alone");
  addRoleFlags(command, "teacher").action(async (path: string, flags: Flags) =>
    finish(await measure(path, flags, shell)),
  );
};

async function measure(path: string, flags: Flags, shell: Shell): Promise<number> {
  const progress = new Progress(shell);
  const [student, teacher] = [mainModel(flags, shell), roleModel("teacher", flags, shell)];
  const { summary, unsound, stoppedBy } = await measureDataset(new Dataset(path), {
    ...flags,
    student,
    teacher,
    concurrency: concurrencyFor(student, teacher),
    sampling: samplingWith(flags.temperature, flags.maxTokens),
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
