import type { Finding } from "../task/finding";
import { syntaxAt } from "../task/markup";
import { splitFraming } from "../task/question";
import { answerIndex, MASK, type Task } from "../task/row";
import type { Rule, Subject } from "./rule";
import { answerRange } from "./rules/answer-range";
import { answerVisible } from "./rules/answer-visible";
import { controlCharacters } from "./rules/control-characters";
import { duplicateOptions } from "./rules/duplicate-options";
import { emptyOption } from "./rules/empty-option";
import { maskCount } from "./rules/mask-count";
import { optionCount } from "./rules/option-count";

export const TASK_RULES: readonly Rule[] = [
  maskCount,
  optionCount,
  answerRange,
  emptyOption,
  duplicateOptions,
  answerVisible,
  controlCharacters,
];

/** What is wrong with one task, as far as the task alone shows. */
export function checkTask(task: Task): Finding[] {
  const { body } = splitFraming(task);
  const syntax = task.syntax ?? "markdown";
  const gap = body.indexOf(MASK);
  const gapSyntax = syntaxAt(body, syntax, { start: gap, end: gap + MASK.length });
  const subject: Subject = { task, body, right: answerIndex(task), syntax, gapSyntax };
  return TASK_RULES.flatMap((rule) =>
    [...rule.check(subject)].map((problem) => ({ rule: rule.name, severity: rule.severity, ...problem })),
  );
}
