import { Dataset } from "../../core/dataset/dataset";
import { plural } from "../../core/task/text";
import { mergeDatasets } from "../../core/workflows/merge";
import { EXIT, type Register, say } from "../shell";

export const registerMerge: Register = (program, shell, finish) => {
  program
    .command("merge")
    .description("join datasets, such as shards, with their drafts and without duplicates")
    .argument("<datasets...>", "the datasets to add, which are left as they are")
    .requiredOption("--dataset <file>", "the dataset to add them to, which need not exist yet")
    .action(async (paths: string[], flags: { dataset: string }) => {
      const inputs = paths.map((path) => new Dataset(path));
      const { tasks, drafts, duplicates, broken } = await mergeDatasets(
        inputs,
        new Dataset(flags.dataset),
        shell.signal,
      );
      for (const line of broken) say(shell.stderr, `error: ${line}`);
      say(
        shell.stdout,
        `${plural(tasks, "task")} and ${plural(drafts, "draft")} added; ${plural(duplicates, "duplicate")} left out.`,
      );
      finish(broken.length > 0 ? EXIT.partly : EXIT.done);
    });
};
