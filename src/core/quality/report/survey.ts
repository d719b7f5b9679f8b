import { rulesThatSolve } from "../../task/blind-rules";
import { type Finding, isError } from "../../task/finding";
import { mapText } from "../../task/map-text";
import type { Task } from "../../task/row";
import { currentMeasurements, graded, rolloutsLeft, teacherGapOf, verdictOf } from "../difficulty";
import { DifficultySummary } from "../difficulty-summary";

/** How many of its tasks each bar lists. */
const EXAMPLES = 25;

export const PASS_RATE_BINS = ["0%", "up to 25%", "up to 50%", "up to 75%", "under 100%", "100%"];

export interface Example {
  line: number;
  task?: Task;
  note?: string;
}

export interface Group {
  count: number;
  examples: Example[];
}

/** Tasks counted under labels, with the first few of each. */
export class Grouping extends Map<string, Group> {
  add(label: string, example: Example): void {
    const group = this.get(label) ?? { count: 0, examples: [] };
    this.set(label, group);
    if (++group.count <= EXAMPLES) group.examples.push(example);
  }
}

export interface StudentSurvey {
  summary: DifficultySummary;
  verdicts: Grouping;
  /** Of the sample that ran in full. Other runs are complete only when they are extreme, and would skew it. */
  passRates: Grouping;
  gaps: Grouping;
}

/** All that the report shows, gathered in one pass. */
export class Survey {
  taskCount = 0;
  readonly sources = new Grouping();
  readonly domains = new Grouping();
  readonly errors = new Grouping();
  readonly warnings = new Grouping();
  readonly solvedBlindly = new Grouping();
  readonly students = new Map<string, StudentSurvey>();

  /** `conceal` is for all text that the page will show. What is counted is the task as it is stored. */
  add(
    { line, task, findings }: { line: number; task?: Task; findings: Finding[] },
    conceal: (text: string) => string,
  ): void {
    const example = { line, task: task && mapText(task, conceal) };
    for (const finding of new Map(findings.map((found) => [found.rule, found])).values()) {
      (isError(finding) ? this.errors : this.warnings).add(finding.rule, {
        ...example,
        note: conceal(finding.message),
      });
    }
    if (!task) return;
    this.taskCount++;
    this.sources.add(conceal(task.source?.path ?? "No source recorded"), example);
    this.domains.add(task.domain ?? "None recorded", example);
    if (!findings.some(isError)) for (const rule of rulesThatSolve(task)) this.solvedBlindly.add(rule, example);

    for (const measurement of currentMeasurements(task).filter(({ role }) => role === "student")) {
      const { model, right, full } = measurement;
      const student = this.studentNamed(model);
      const measured = { ...example, note: `Right ${right} of ${graded(measurement)} times.` };
      student.summary.add(task);
      student.verdicts.add(verdictOf(measurement), measured);
      const gap = teacherGapOf(task, model);
      if (gap) student.gaps.add(gap, measured);
      if (full && rolloutsLeft(measurement) === 0 && verdictOf(measurement) !== "inconclusive") {
        const rate = right / graded(measurement);
        student.passRates.add(PASS_RATE_BINS[rate === 1 ? 5 : Math.ceil(4 * rate)] ?? "", measured);
      }
    }
  }

  private studentNamed(model: string): StudentSurvey {
    const student = this.students.get(model) ?? {
      summary: new DifficultySummary(model),
      verdicts: new Grouping(),
      passRates: new Grouping(),
      gaps: new Grouping(),
    };
    this.students.set(model, student);
    return student;
  }
}
