import type { Finding } from "../task/finding";
import type { Syntax } from "../task/markup";
import type { Task } from "../task/row";

/** A task, with what several rules need worked out once. */
export interface Subject {
  task: Task;
  /** The question without any framing of its own. */
  body: string;
  /** The position of the right option, or -1. */
  right: number;
  /** The right option, or "" when the answer names none. */
  key: string;
  syntax: Syntax;
  /** How the options are written: as code when the gap lies in a code block. */
  gapSyntax: Syntax;
}

export type Problem = Omit<Finding, "rule" | "severity">;

export interface Rule {
  name: string;
  severity: Finding["severity"];
  check(subject: Subject): Iterable<Problem>;
}
