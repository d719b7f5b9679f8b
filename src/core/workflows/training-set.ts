import { basename } from "node:path";
import type { Dataset } from "../dataset/dataset";
import { type Footprint, footprintOf } from "../dataset/overlaps";
import { Snapshot } from "../dataset/snapshot";
import { FEWEST_TASKS_TO_SPLIT, type SplitUnit } from "../dataset/split-plan";
import { assignSplits, type Split } from "../dataset/splits";
import { GooseError } from "../errors";
import { shortHash } from "../hash";
import { checkTask, TASK_RULES } from "../quality/check-task";
import { isTooEasy } from "../quality/difficulty";
import { badDistractor, doubtfulKey } from "../quality/rules/judge-objects";
import { SetAudit } from "../quality/set-audit";
import { type Finding, isError } from "../task/finding";
import { contentOf } from "../task/question";
import { answerIndex, type Task } from "../task/row";
import { plural } from "../task/text";

const EXAMPLES_SHOWN = 3;
const SECRET_RULE = "secret";
/** The rules that decide what leaves. The other warnings are for the expert, and would only cost time here. */
export const DECISIVE_RULES = TASK_RULES.filter(({ name, severity }) => severity === "error" || name === SECRET_RULE);

export interface SelectionOptions {
  /** A repeat, and a task whose answer is none of its options, stay out even so. */
  includeErrors?: boolean;
  /** Tasks that were measured as too easy for this model are left out. */
  student?: string;
  includeEasy?: boolean;
  /** From 0 to 0.5. It steers new tasks only: recorded ones keep their side. */
  validationShare?: number;
  /** Gives the reason, as a sentence, to leave a task out. */
  exclude?: (task: Task) => string | undefined;
  signal?: AbortSignal;
}

export const LEFT_OUT_KINDS = {
  error: "with errors",
  easy: "too easy for the student",
  excluded: "excluded from this run",
  overlap: "overlapping both training and validation",
} as const;

export interface LeftOut {
  line: number;
  kind: keyof typeof LEFT_OUT_KINDS;
  reason: string;
}

/** The tasks of a dataset that are fit to leave, for an export or a job. */
export interface TrainingSet {
  /** Streamed again from the file. Every task has an id. */
  tasks(split: Split): AsyncGenerator<Task>;
  counts: Record<Split, number>;
  splitBy: SplitUnit;
  leftOut: LeftOut[];
  /** Local paths, for the user's eyes only. */
  sources: string[];
  /** In tasks that would leave, and that nobody has dismissed. */
  secrets: { line: number; message: string }[];
  /** On the whole set. They are among the warnings too. */
  findings: Finding[];
  warnings: string[];
}

/** Checks every task, and records the side of each new one. Throws when no task is fit to train on. */
export async function selectTrainingSet(dataset: Dataset, options: SelectionOptions = {}): Promise<TrainingSet> {
  const { validationShare } = options;
  if (validationShare !== undefined && !(validationShare >= 0 && validationShare <= 0.5)) {
    throw new GooseError("The validation share must be a number from 0 to 0.5.");
  }
  /** Every task passes through here before it is checked, and again as it leaves. */
  const outgoing = (task: Task): Task =>
    dataset.rulesOfSource(task.source?.path).replacements.applyToTask({ ...task, id: idOf(task) });

  const snapshot = new Snapshot(dataset.path, options.signal);
  const { lines, footprints, leftOut, secrets, objectedTo, ...rest } = await survey(snapshot, outgoing, options);
  if (lines.length === 0) throw nothingToTrainOn(dataset, leftOut);

  const { splits, unit } = await assignSplits(dataset.workFolder, footprints, snapshot.tasksAt(lines), validationShare);
  const linesOf = (split?: Split): number[] => lines.filter((_, position) => splits[position] === split);
  const bridges = new Set(linesOf(undefined));
  for (const line of bridges) {
    leftOut.push({ line, kind: "overlap", reason: "Its passage overlaps tasks on both sides of the split." });
  }
  const counts = { train: linesOf("train").length, validation: linesOf("validation").length };
  return {
    async *tasks(split) {
      for await (const task of snapshot.tasksAt(linesOf(split))) yield outgoing(task);
    },
    counts,
    splitBy: unit,
    leftOut,
    secrets: secrets.filter(({ line }) => !bridges.has(line)),
    ...rest,
    warnings: [
      ...splitWarnings(counts, validationShare),
      ...(objectedTo > 0
        ? [`The judge objects to ${plural(objectedTo, "task")} among these. Run the checks to see which.`]
        : []),
      ...rest.findings.map(({ message }) => message),
    ],
  };
}

/** A row made elsewhere is known by its content, which stays the same wherever in the file it stands. */
const idOf = (task: Task): string => task.id || shortHash(contentOf(task));

interface Survey extends Pick<TrainingSet, "leftOut" | "sources" | "secrets" | "findings"> {
  /** Of the tasks that may leave, with a footprint for each. */
  lines: number[];
  footprints: Footprint[];
  objectedTo: number;
}

async function survey(snapshot: Snapshot, outgoing: (task: Task) => Task, options: SelectionOptions): Promise<Survey> {
  const result: Survey = {
    lines: [],
    footprints: [],
    objectedTo: 0,
    leftOut: [],
    sources: [],
    secrets: [],
    findings: [],
  };
  const sources = new Set<string>();
  const audit = new SetAudit();
  const lineOfContent = new Map<string, number>();
  const lineOfId = new Map<string, number>();
  for await (const { line, task: stored, problem } of snapshot.rows()) {
    if (!stored) {
      result.leftOut.push({ line, kind: "error", reason: `It is not a task: ${problem}.` });
      continue;
    }
    const task = outgoing(stored);
    const [id, content] = [idOf(stored), shortHash(contentOf(task))];
    const findings = checkTask(task, DECISIVE_RULES);
    const objection =
      repeatOf("task", lineOfContent.get(content)) ??
      repeatOf("id", lineOfId.get(id)) ??
      objectionTo(task, stored, findings, options);
    if (objection) {
      result.leftOut.push({ line, ...objection });
      continue;
    }
    lineOfContent.set(content, line);
    lineOfId.set(id, line);
    result.lines.push(line);
    result.footprints.push(footprintOf(stored, id));
    for (const { rule, message } of findings) if (rule === SECRET_RULE) result.secrets.push({ line, message });
    if (stored.source?.path) sources.add(stored.source.path);
    if (checkTask(stored, [badDistractor, doubtfulKey]).length > 0) result.objectedTo++;
    audit.add(task);
  }
  return { ...result, sources: [...sources], findings: audit.findings() };
}

type Objection = Omit<LeftOut, "line">;

const repeatOf = (what: string, line?: number): Objection | undefined =>
  line === undefined ? undefined : { kind: "error", reason: `It repeats the ${what} on line ${line}.` };

function objectionTo(task: Task, stored: Task, findings: Finding[], options: SelectionOptions): Objection | undefined {
  const error = findings.find(isError);
  if (error && (!options.includeErrors || answerIndex(task) < 0)) return { kind: "error", reason: error.message };
  // A measurement belongs to the prompt as it is stored.
  if (options.student && !options.includeEasy && isTooEasy(stored, options.student)) {
    return { kind: "easy", reason: `It was measured as too easy for ${options.student}.` };
  }
  const reason = options.exclude?.(stored);
  return reason ? { kind: "excluded", reason } : undefined;
}

function nothingToTrainOn(dataset: Dataset, [first]: LeftOut[]): GooseError {
  const name = basename(dataset.path);
  if (!first) return new GooseError(`${name} has no tasks to train on. Accept some tasks first.`);
  return new GooseError(`No line of ${name} is fit to train on. Line ${first.line}: ${first.reason}`);
}

function splitWarnings({ train, validation }: TrainingSet["counts"], share?: number): string[] {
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

/** The split, what was left out, and every warning, one to a line. */
export function describeTrainingSet({ counts, splitBy, leftOut, secrets, warnings }: TrainingSet): string[] {
  const held = counts.validation > 0 ? `${counts.validation.toLocaleString("en")} for validation, by ${splitBy}` : "";
  const lines = [`Split: ${plural(counts.train, "task")} for training and ${held || "none for validation"}.`];
  for (const [kind, label] of Object.entries(LEFT_OUT_KINDS)) {
    const ofKind = leftOut.filter((entry) => entry.kind === kind);
    if (ofKind.length > 0) lines.push(`Left out: ${plural(ofKind.length, "line")} ${label}.`);
    lines.push(...ofKind.slice(0, EXAMPLES_SHOWN).map(({ line, reason }) => `  Line ${line}: ${reason}`));
  }
  if (secrets.length > 0)
    lines.push(`SECRETS: ${plural(secrets.length, "possible secret")} that nobody has dismissed.`);
  lines.push(...secrets.slice(0, EXAMPLES_SHOWN).map(({ line, message }) => `  Line ${line}: ${message}`));
  return [...lines, ...warnings.map((warning) => `Warning: ${warning}`)];
}
