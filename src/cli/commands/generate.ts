import { InvalidArgumentError, Option } from "commander";
import { Dataset } from "../../core/dataset/dataset";
import { GooseError } from "../../core/errors";
import { concurrencyFor } from "../../core/models/scheduler";
import { type Domain, DOMAINS } from "../../core/task/domain";
import { placeOf } from "../../core/task/place";
import { MAX_OPTIONS, MIN_OPTIONS, type Recipe, RECIPES } from "../../core/task/row";
import { runBatch } from "../../core/workflows/batch";
import { estimateBatch, planBatch, type PlanOptions } from "../../core/workflows/batch-plan";
import { describeBatch, describeProgress } from "../../core/workflows/batch-summary";
import { wholeNumber } from "../arguments";
import { Progress } from "../progress";
import { addReadingFlags, documentsAt, type ReadingFlags, readingOptions } from "../reading-flags";
import { rolloutOptions, samplingWith } from "../rollout-flags";
import { addRoleFlags, addServerFlags, type RoleFlags, roleModel, mainModel, type ServerFlags } from "../servers";
import { EXIT, type Register, say, type Shell } from "../shell";

interface Flags extends ServerFlags, ReadingFlags, RoleFlags<"judge" | "student"> {
  dataset: string;
  recipe: Recipe;
  options: number;
  domain?: Domain;
  instructions?: string;
  accept?: boolean;
  limit?: number;
  seed?: number;
  shard?: PlanOptions["shard"];
  estimate?: boolean;
  distil?: boolean;
  judge?: boolean;
  dropEasy?: boolean;
  rollouts: number;
  studentMaxTokens: number;
  studentTemperature: number;
}

export const registerGenerate: Register = (program, shell, finish) => {
  const command = program
    .command("generate")
    .description("make draft tasks from documents; run it again to resume")
    .argument("<paths...>", "files, folders and globs")
    .requiredOption("--dataset <file>", "the dataset; drafts are kept in a folder beside it");
  addServerFlags(command)
    .addOption(new Option("--recipe <name>", "how wrong options are made").choices(RECIPES).default("balanced"))
    .option("--options <n>", "options in each task", wholeNumber(MIN_OPTIONS, MAX_OPTIONS), MAX_OPTIONS)
    .addOption(new Option("--domain <name>", "detected for each passage when absent").choices(DOMAINS))
    .option("--instructions <text>", "your own wishes, passed on to the model")
    .option("--accept", "append the drafts that have no error finding")
    .option("--limit <n>", "stop at this many tasks and drafts, earlier runs included", wholeNumber(0))
    .option("--seed <n>", "repeat a run, as far as the server allows", wholeNumber(0))
    .option("--shard <k/n>", "do only the kth of n equal parts", shard)
    .option("--estimate", "say what the run would take, and stop");
  addReadingFlags(command.optionsGroup("Reading:"))
    .optionsGroup("Stages:")
    .option("--distil", "have the model rewrite each passage first, for noisy pages")
    .option("--judge", "have each draft judged; a flagged one is not accepted");
  addRoleFlags(command, "judge").option(
    "--drop-easy",
    "measure each draft, and drop those that the student always solves",
  );
  addRoleFlags(command, "student");
  const forStudent = rolloutOptions("student-");
  for (const option of forStudent) command.addOption(option);
  command.action(async (paths: string[], flags: Flags) => {
    const given = forStudent.find((option) => command.getOptionValueSource(option.attributeName()) === "cli");
    if (given && !(flags.dropEasy || flags.studentServer || flags.studentModel)) {
      throw new GooseError(`${given.long} is for measuring drafts. Add --drop-easy, or leave it out.`);
    }
    finish(await generate(paths, flags, shell));
  });
};

function shard(text: string): PlanOptions["shard"] {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("It must be like 2/8, and count from 1.");
}

async function generate(paths: string[], flags: Flags, shell: Shell): Promise<number> {
  const model = flags.estimate ? undefined : mainModel(flags, shell);
  const judge = roleModel("judge", flags, shell) ?? (flags.judge ? model : undefined);
  const student = roleModel("student", flags, shell) ?? (flags.dropEasy ? model : undefined);
  const dataset = new Dataset(flags.dataset);
  await dataset.assertUsable();

  const files = await documentsAt(paths);
  const settings = { ...flags, optionCount: flags.options, signal: shell.signal };
  const onWarning = (text: string): void => say(shell.stderr, `warning: ${text}`);
  const { reading: onPassage, wait: onWait } = new Progress(shell);
  const plan = await planBatch(files, dataset, { ...settings, ...readingOptions(flags), onWarning, onPassage });
  for (const { cause } of plan.unreadable) say(shell.stderr, `error: ${cause}`);
  if (plan.unreadable.length === files.length && plan.passageCount === 0) return EXIT.failed;

  const workload = {
    ...flags,
    judge: judge ?? flags.judge,
    student: (student ?? flags.dropEasy) ? flags : undefined,
  };
  say(model ? shell.stderr : shell.stdout, estimateBatch(plan, workload));
  if (!model) return plan.unreadable.length > 0 ? EXIT.partly : EXIT.done;

  const summary = await runBatch(plan, dataset, {
    ...settings,
    model,
    judge,
    concurrency: concurrencyFor(model, judge, student),
    student: student && {
      student,
      rollouts: flags.rollouts,
      sampling: samplingWith(flags.studentTemperature, flags.studentMaxTokens),
    },
    accept: flags.accept ?? false,
    onResult({ draft: { source }, outcome, cause }, progress) {
      say(
        shell.stderr,
        `[${describeProgress(progress)}] ${source.path}${placeOf(source)} ${outcome}${cause ? `: ${cause}` : ""}`,
      );
    },
    onWait,
  });

  for (const line of describeBatch(plan, summary)) say(shell.stdout, line);
  if (summary.counts.drafted > 0)
    say(
      shell.stderr,
      `The drafts are in ${dataset.workFolder}. Review them in the editor${flags.accept ? "" : ", or run again with --accept"}.`,
    );
  if (summary.stoppedBy) throw summary.stoppedBy as Error;
  return summary.counts.failed > 0 || plan.unreadable.length > 0 ? EXIT.partly : EXIT.done;
}
