import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Dataset } from "../dataset/dataset";
import { type CardFacts, datasetCard, SOURCE_TEXT_NOTICE } from "../dataset/export/card";
import { assertReplaceable, CARD_FILE, replaceFiles } from "../dataset/export/folder";
import { type ExportFormat, FORMAT_NAMES } from "../dataset/export/formats";
import { count, Profiler, type Tally } from "../dataset/export/profile";
import { WaitingRows } from "../dataset/export/waiting-rows";
import { readRows } from "../dataset/rows";
import { GooseError } from "../errors";
import { plural } from "../task/text";
import { DECISIVE_RULES, LEFT_OUT_KINDS, Screening } from "./screening";
import { assertValidShare, select, type Selection, type SelectionOptions } from "./training-set";
import { describeTrainingSet } from "./training-set-summary";

const PROGRESS_EVERY = 10_000;

export interface ExportOptions extends SelectionOptions {
  format: ExportFormat;
  folder: string;
  /** Holds reward.py. */
  trainerFolder: string;
  /** Replaces files with an export's names even if no export wrote them. */
  overwrite?: boolean;
  onProgress?: (message: string) => void;
}

export interface Export {
  folder: string;
  format: ExportFormat;
  set: Selection;
}

/** Writes both splits, the reward function and the card. Nothing else in the folder is touched. */
export async function exportTo(dataset: Dataset, options: ExportOptions): Promise<Export> {
  const { format, onProgress } = options;
  const folder = resolve(options.folder);
  assertValidShare(options);
  await assertReplaceable(folder, dataset.path, options.overwrite);
  const reward = await readReward(options.trainerFolder);
  onProgress?.("Checking and splitting the tasks");
  return replaceFiles(folder, async (openAside) => {
    const spool = new WaitingRows(await openAside("spool"), format);
    const profiler = new Profiler();
    const screening = new Screening(dataset, options);
    for await (const row of readRows(dataset.path)) {
      options.signal?.throwIfAborted();
      if (row.line % PROGRESS_EVERY === 0) onProgress?.(`Checked ${plural(row.line, "line")}`);
      const task = screening.pass(row);
      if (!task) continue;
      profiler.add(task);
      await spool.add(task);
    }
    const set = await select(dataset, screening, options);
    if (set.lines.length >= PROGRESS_EVERY) onProgress?.("Writing the files");
    const files = { train: await openAside("train.jsonl"), validation: await openAside("validation.jsonl") };
    await spool.deal(set.splits, files, options.signal);
    const profile = profiler.profile(set.splits);
    const card = datasetCard({ datasetPath: dataset.path, format, profile, ...factsOf(set, options) });
    await (await openAside("reward.py")).writeFile(reward);
    await (await openAside(CARD_FILE)).writeFile(card);
    return { folder, format, set };
  });
}

/** What was written, in one line, and then the details. */
export function describeExport({ folder, format, set }: Export): [headline: string, ...details: string[]] {
  const total = set.counts.train + set.counts.validation;
  return [
    `Exported ${plural(total, "task")} to ${folder} in the ${FORMAT_NAMES[format]} format.`,
    ...describeTrainingSet(set),
    ...(set.secrets.length > 0
      ? ["The possible secrets ARE IN THE EXPORT. Remove or dismiss each, and export again before you share it."]
      : []),
    `${SOURCE_TEXT_NOTICE}: share the export only with those who may read the sources.`,
  ];
}

function factsOf(set: Selection, options: ExportOptions): Omit<CardFacts, "datasetPath" | "format" | "profile"> {
  const leftOut: Tally = new Map();
  for (const { kind } of set.leftOut) count(leftOut, LEFT_OUT_KINDS[kind]);
  return {
    counts: set.counts,
    splitBy: set.splitBy,
    rules: DECISIVE_RULES.map(({ name }) => name),
    setFindings: set.audit.findings.map(({ rule }) => rule),
    auditSample: set.audit.isSample ? set.audit.basis : undefined,
    leftOut,
    errorsIncluded: options.includeErrors === true,
    secretCount: set.secrets.length,
  };
}

function readReward(trainerFolder: string): Promise<string> {
  const path = join(trainerFolder, "reward.py");
  return readFile(path, "utf8").catch((error: unknown) => {
    throw new GooseError(`The reward function ${path} is missing. Install Golden Goose again.`, { cause: error });
  });
}
