import type { Dataset } from "../dataset/dataset";
import { footprintOf } from "../dataset/footprint";
import { Footprints } from "../dataset/overlaps";
import type { Row } from "../dataset/rows";
import { contentId, numberHash } from "../hash";
import { NumberMap } from "../number-map";
import { checkTask, TASK_RULES } from "../quality/check-task";
import { isTooEasy } from "../quality/difficulty";
import { badDistractor, doubtfulKey } from "../quality/rules/judge-objects";
import { secret } from "../quality/rules/secret";
import { SetAudit } from "../quality/set-audit";
import { type Finding, isError } from "../task/finding";
import { contentOf } from "../task/question";
import { answerIndex, type Task } from "../task/row";
import { FolderReplacements } from "./folder-replacements";

/** The rules that decide what leaves. The other warnings are for the expert, and would only cost time here. */
export const DECISIVE_RULES = TASK_RULES.filter((rule) => rule.severity === "error" || rule === secret);
/** Smaller than a check's, since a finding here is only a warning. With nine options it shows 2 points over chance. */
const AUDITED_TASKS = 5000;

export interface ScreeningOptions {
  /** A repeat, and a task whose answer is none of its options, stay out even so. */
  includeErrors?: boolean;
  /** Tasks that were measured as too easy for this model are left out. */
  student?: string;
  includeEasy?: boolean;
  /** Gives the reason, as a sentence, to leave a task out. */
  exclude?: (task: Task) => string | undefined;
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

type Objection = Omit<LeftOut, "line">;

/** Decides row by row which tasks may leave, and keeps what the split and the summary need of them. */
export class Screening {
  /** Of the tasks that passed, in the order of `footprints`. */
  readonly lines: number[] = [];
  readonly footprints = new Footprints();
  readonly audit = new SetAudit(AUDITED_TASKS);
  readonly sources = new Set<string>();
  readonly secrets: { line: number; message: string }[] = [];
  readonly leftOut: LeftOut[] = [];
  objectedTo = 0;
  private readonly lineOfContent = new NumberMap();
  private readonly lineOfId = new NumberMap();
  private readonly replacements: FolderReplacements;

  constructor(
    dataset: Dataset,
    private readonly options: ScreeningOptions,
  ) {
    this.replacements = new FolderReplacements(dataset);
  }

  /** A task as it is checked and as it leaves: with an id, and without listed names. */
  outgoing(stored: Task): Task {
    return this.replacements.of(stored).applyToTask(stored.id ? stored : { ...stored, id: contentId(stored) });
  }

  /** The outgoing task, if the row passes. */
  pass({ line, task: stored, problem }: Row): Task | undefined {
    if (!stored) return void this.leftOut.push({ line, kind: "error", reason: `It is not a task: ${problem}.` });
    const task = this.outgoing(stored);
    const footprint = footprintOf(stored, task.id ?? "");
    const content = numberHash(contentOf(task));
    const findings = checkTask(task, DECISIVE_RULES);
    const objection =
      repeatOf("task", this.lineOfContent.get(content)) ??
      repeatOf("id", this.lineOfId.get(footprint.task)) ??
      this.objectionTo(stored, findings);
    if (objection) return void this.leftOut.push({ line, ...objection });

    this.lineOfContent.set(content, line);
    this.lineOfId.set(footprint.task, line);
    this.lines.push(line);
    this.footprints.add(footprint);
    this.audit.add(task);
    for (const { rule, message } of findings) if (rule === secret.name) this.secrets.push({ line, message });
    if (stored.source?.path) this.sources.add(stored.source.path);
    if (stored.judgement && checkTask(stored, [badDistractor, doubtfulKey]).length > 0) this.objectedTo++;
    return task;
  }

  /** A measurement belongs to the prompt as it is stored. */
  private objectionTo(stored: Task, findings: Finding[]): Objection | undefined {
    const { includeErrors, student, includeEasy, exclude } = this.options;
    const error = findings.find(isError);
    if (error && (!includeErrors || answerIndex(stored) < 0)) return { kind: "error", reason: error.message };
    if (student && !includeEasy && isTooEasy(stored, student)) {
      return { kind: "easy", reason: `It was measured as too easy for ${student}.` };
    }
    const reason = exclude?.(stored);
    return reason ? { kind: "excluded", reason } : undefined;
  }
}

const repeatOf = (what: string, line?: number): Objection | undefined =>
  line === undefined ? undefined : { kind: "error", reason: `It repeats the ${what} on line ${line}.` };
