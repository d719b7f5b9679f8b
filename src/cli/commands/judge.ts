import { Dataset } from "../../core/dataset/dataset";
import { concurrencyFor } from "../../core/models/scheduler";
import { plural } from "../../core/task/text";
import { describeJudging, judgeDataset } from "../../core/workflows/judge";
import { Progress } from "../progress";
import { addServerFlags, mainModel, type ServerFlags } from "../servers";
import { EXIT, type Register, say } from "../shell";

export const registerJudge: Register = (program, shell, finish) => {
  const command = program
    .command("judge")
    .description(
      "have a model look for wrong options that are right or nonsense, and for doubtful answers; run it again to resume",
    )
    .argument("<dataset>", "the dataset file");
  addServerFlags(command).action(async (path: string, flags: ServerFlags) => {
    const progress = new Progress(shell);
    const judge = mainModel(flags, shell);
    const summary = await judgeDataset(new Dataset(path), {
      judge,
      concurrency: concurrencyFor(judge),
      signal: shell.signal,
      onProgress: progress.step,
      onWait: progress.wait,
    });
    say(shell.stdout, describeJudging(summary));
    if (summary.unsound > 0) say(shell.stdout, `${plural(summary.unsound, "line")} with errors not judged; see check.`);
    if (summary.stoppedBy) throw summary.stoppedBy as Error;
    finish(summary.counts.failed > 0 ? EXIT.partly : EXIT.done);
  });
};
