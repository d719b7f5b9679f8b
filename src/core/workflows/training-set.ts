import { basename } from "node:path";
import type { Dataset } from "../dataset/dataset";
import { Snapshot } from "../dataset/snapshot";
import { FEWEST_TASKS_TO_SPLIT, type Placement, type SplitUnit } from "../dataset/split-plan";
import type { Split } from "../dataset/split-record";
import { assignSplits } from "../dataset/splits";
import { GooseError } from "../errors";
import type { AuditResult } from "../quality/set-audit";
import type { Task } from "../task/row";
import { plural } from "../task/text";
import { type LeftOut, Screening, type ScreeningOptions } from "./screening";

export interface SelectionOptions extends ScreeningOptions {
  /** From 0 to 0.5. It steers new tasks only: recorded ones keep their side. */
  validationShare?: number;
  signal?: AbortSignal;
}

/** Which tasks of a dataset are fit to leave, for an export or a job. */
export interface Selection {
  /** For each task that passed its checks: its line, and its side unless it overlaps both. */
  lines: number[];
  splits: Placement["splits"];
  counts: Record<Split, number>;
  splitBy: SplitUnit;
  leftOut: LeftOut[];
  /** Local paths, for the user's eyes only. */
  sources: string[];
  /** In tasks that would leave, and that nobody has dismissed. */
  secrets: Screening["secrets"];
  /** Its findings are among the warnings too. */
  audit: AuditResult;
  warnings: string[];
}

export interface TrainingSet extends Selection {
  /** Streamed again from the file. Every task has an id. */
  tasks(split: Split): AsyncGenerator<Task>;
}

export function assertValidShare({ validationShare }: SelectionOptions): void {
  if (validationShare !== undefined && !(validationShare >= 0 && validationShare <= 0.5)) {
    throw new GooseError("The validation share must be a number from 0 to 0.5.");
  }
}

/** A selection for a job, which reads its tasks again, one side after the other. */
export async function selectTrainingSet(dataset: Dataset, options: SelectionOptions = {}): Promise<TrainingSet> {
  assertValidShare(options);
  const snapshot = new Snapshot(dataset.path, options.signal);
  const screening = new Screening(dataset, options);
  for await (const row of snapshot.rows()) screening.pass(row);
  const selection = await select(dataset, screening, options);
  return {
    ...selection,
    async *tasks(split) {
      const lines = selection.lines.filter((_, position) => selection.splits[position] === split);
      for await (const task of snapshot.tasksAt(lines)) yield screening.outgoing(task);
    },
  };
}

/** Splits what has passed, and records the side of each new task. Throws when no task is fit to train on. */
export async function select(dataset: Dataset, screening: Screening, options: SelectionOptions): Promise<Selection> {
  const { validationShare, signal } = options;
  const { lines, leftOut, objectedTo } = screening;
  if (lines.length === 0) throw nothingToTrainOn(dataset, leftOut);
  const audit = await screening.audit.result(signal);

  const { splits, unit, warnings } = await assignSplits(dataset.workFolder, screening.footprints, validationShare);
  const linesOf = (split?: Split): number[] => lines.filter((_, position) => splits[position] === split);
  const bridges = new Set(linesOf(undefined));
  for (const line of bridges) {
    leftOut.push({ line, kind: "overlap", reason: "Its passage overlaps tasks on both sides of the split." });
  }
  const counts = { train: linesOf("train").length, validation: linesOf("validation").length };
  return {
    lines,
    splits,
    counts,
    splitBy: unit,
    leftOut,
    sources: [...screening.sources],
    secrets: screening.secrets.filter(({ line }) => !bridges.has(line)),
    audit,
    warnings: [
      ...warnings,
      ...splitWarnings(counts, validationShare),
      ...(objectedTo > 0
        ? [`The judge objects to ${plural(objectedTo, "task")} among these. Run the checks to see which.`]
        : []),
      ...audit.findings.map(({ message }) => message),
    ],
  };
}

function nothingToTrainOn(dataset: Dataset, [first]: LeftOut[]): GooseError {
  const name = basename(dataset.path);
  if (!first) return new GooseError(`${name} has no tasks to train on. Accept some tasks first.`);
  return new GooseError(`No line of ${name} is fit to train on. Line ${first.line}: ${first.reason}`);
}

function splitWarnings({ train, validation }: Selection["counts"], share?: number): string[] {
  if (validation > train) {
    return ["Most tasks are in validation, because their sources were held out earlier. Add tasks from other sources."];
  }
  if (validation > 0 || share === 0) return [];
  const cause =
    train < FEWEST_TASKS_TO_SPLIT
      ? `it has ${plural(train, "task")}, and a split needs ${FEWEST_TASKS_TO_SPLIT}`
      : "its tasks overlap one another, or share a source or section with earlier training tasks";
  return [
    `The set is too small to split: ${cause}. Nothing is held out for validation, so nothing will show whether training helped. Add tasks from new sources.`,
  ];
}
