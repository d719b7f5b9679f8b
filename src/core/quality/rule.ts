import type { Finding } from "../task/finding";
import { type Syntax, syntaxAt } from "../task/markup";
import { splitFraming } from "../task/question";
import { answerIndex, MASK, type Task } from "../task/row";

/** A task, with what several rules need worked out once. */
export class Subject {
  /** The question without any framing of its own. */
  readonly body: string;
  /** The position of the right option, or -1. */
  readonly right: number;
  /** The right option, or "" when the answer names none. */
  readonly key: string;
  readonly syntax: Syntax;
  private knownText?: string;
  private knownGapSyntax?: Syntax;

  constructor(readonly task: Task) {
    this.body = splitFraming(task).body;
    this.right = answerIndex(task);
    this.key = task.options[this.right] ?? "";
    this.syntax = task.syntax ?? "markdown";
  }

  /** The question and the options as one text, to be searched at once. */
  get text(): string {
    return (this.knownText ??= [this.task.question, ...this.task.options].join("\n"));
  }

  /** How the options are written: as code when the gap lies in a code block. It costs a scan of the question. */
  get gapSyntax(): Syntax {
    if (this.knownGapSyntax) return this.knownGapSyntax;
    const gap = this.body.indexOf(MASK);
    return (this.knownGapSyntax = syntaxAt(this.body, this.syntax, { start: gap, end: gap + MASK.length }));
  }
}

export type Problem = Omit<Finding, "rule" | "severity">;

export interface Rule {
  name: string;
  severity: Finding["severity"];
  check(subject: Subject): Iterable<Problem>;
}
