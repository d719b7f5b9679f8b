import { Option } from "commander";
import { Dataset } from "../core/dataset/dataset";
import { GooseError } from "../core/errors";
import { connectServer } from "../core/models/openai-model";
import { type Domain, DOMAINS } from "../core/task/domain";
import { MAX_OPTIONS, MIN_OPTIONS, type Recipe, RECIPES } from "../core/task/row";
import { plural } from "../core/task/text";
import { type BatchSummary, runBatch } from "../core/workflows/batch";
import { type BatchPlan, planBatch } from "../core/workflows/batch-plan";
import { findDocuments } from "../core/workflows/find-documents";
import { wholeNumber } from "./arguments";
import { EXIT, type Register, say, type Shell } from "./shell";

interface Flags {
  dataset: string;
  server?: string;
  model?: string;
  recipe: Recipe;
  options: number;
  domain?: Domain;
  instructions?: string;
  accept?: boolean;
  limit?: number;
  concurrency: number;
  seed?: number;
}

export const registerGenerate: Register = (program, shell, finish) => {
  program
    .command("generate")
    .description("make draft tasks from documents; run it again to resume")
    .argument("<paths...>", "files and folders")
    .requiredOption("--dataset <file>", "the dataset; drafts are kept in a folder beside it")
    .option("--server <url>", "an OpenAI-compatible server; its key is read from GOLDEN_GOOSE_API_KEY")
    .option("--model <name>", "needed when the server has several")
    .addOption(new Option("--recipe <name>", "how wrong options are made").choices(RECIPES).default("balanced"))
    .option("--options <n>", "options in each task", wholeNumber(MIN_OPTIONS, MAX_OPTIONS), MAX_OPTIONS)
    .addOption(new Option("--domain <name>", "detected for each passage when absent").choices(DOMAINS))
    .option("--instructions <text>", "your own wishes, passed on to the model")
    .option("--accept", "append the drafts that have no error finding")
    .option("--limit <n>", "stop at this many tasks and drafts, earlier runs included", wholeNumber(0))
    .option("--concurrency <n>", "requests at a time", wholeNumber(1, 4096), 4)
    .option("--seed <n>", "repeat a run, as far as the server allows", wholeNumber(0))
    .action(async (paths: string[], flags: Flags) => finish(await generate(paths, flags, shell)));
};

async function generate(paths: string[], flags: Flags, shell: Shell): Promise<number> {
  if (!flags.server) throw new GooseError("Name a model server, such as --server http://localhost:11434 for Ollama.");
  const model = connectServer({ url: flags.server, model: flags.model, apiKey: shell.env.GOLDEN_GOOSE_API_KEY });
  const dataset = new Dataset(flags.dataset);
  await dataset.assertUsable();

  const files = await findDocuments(paths);
  if (files.length === 0) throw new GooseError(`There is no document that can be read in ${paths.join(", ")}.`);
  const settings = { ...flags, optionCount: flags.options };
  const plan = await planBatch(files, dataset, settings);
  for (const { cause } of plan.unreadable) say(shell.stderr, `error: ${cause}`);
  if (plan.unreadable.length === files.length) return EXIT.failed;

  let finished = 0;
  let lastWait = "";
  const summary = await runBatch(plan, dataset, {
    ...settings,
    model,
    accept: flags.accept ?? false,
    signal: shell.signal,
    onResult({ draft: { source }, outcome, cause }) {
      const place = `${source.path}:${source.line}`;
      say(shell.stderr, `[${++finished}/${plan.waiting.length}] ${place} ${outcome}${cause ? `: ${cause}` : ""}`);
    },
    onWait(reason) {
      if (reason !== lastWait) say(shell.stderr, `  ${(lastWait = reason)}`);
    },
  });

  for (const line of describe(plan, summary, dataset)) say(shell.stdout, line);
  if (summary.stoppedBy) throw summary.stoppedBy as Error;
  return summary.counts.failed > 0 || plan.unreadable.length > 0 ? EXIT.partly : EXIT.done;
}

function describe(plan: BatchPlan, { counts, acceptedLate, notTried }: BatchSummary, dataset: Dataset): string[] {
  const rows: [number, string][] = [
    [counts.accepted, `accepted into ${dataset.path}`],
    [counts.drafted, `kept as drafts in ${dataset.workFolder}`],
    [plan.doneCount, `done earlier${acceptedLate > 0 ? ` (${plural(acceptedLate, "draft")} now accepted)` : ""}`],
    [plan.skippedCount, "skipped: too short, too long, repeated or plainly without reasoning"],
    [counts["no reasoning"], "skipped: the model found no reasoning"],
    [counts.failed, "failed; run again to retry them"],
    [notTried, "not tried"],
  ];
  return [
    `${plural(plan.passageCount, "passage")}:`,
    ...rows.filter(([count]) => count > 0).map(([count, what]) => `${String(count).padStart(6)} ${what}`),
    ...(plan.unreadable.length > 0 ? [`${plural(plan.unreadable.length, "file")} could not be read.`] : []),
  ];
}
