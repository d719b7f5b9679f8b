import type { Finding } from "../task/finding";
import type { Task } from "../task/row";
import { type Rule, Subject } from "./rule";
import { answerRange } from "./rules/answer-range";
import { answerVisible } from "./rules/answer-visible";
import { brokenMarkup } from "./rules/broken-markup";
import { catchAllOption } from "./rules/catch-all-option";
import { controlCharacters } from "./rules/control-characters";
import { duplicateOptions } from "./rules/duplicate-options";
import { emptyOption } from "./rules/empty-option";
import { badDistractor, doubtfulKey } from "./rules/judge-objects";
import { maskCount } from "./rules/mask-count";
import { nobodySolves, solvedWithoutPassage, tooEasy } from "./rules/measured";
import { missingPremise } from "./rules/missing-premise";
import { noReasoning } from "./rules/no-reasoning";
import { opensWithMask } from "./rules/opens-with-mask";
import { optionCount } from "./rules/option-count";
import { otherLanguage } from "./rules/other-language";
import { secret } from "./rules/secret";
import { standsOut } from "./rules/stands-out";

export const TASK_RULES: readonly Rule[] = [
  maskCount,
  optionCount,
  answerRange,
  emptyOption,
  duplicateOptions,
  answerVisible,
  controlCharacters,
  standsOut,
  catchAllOption,
  brokenMarkup,
  otherLanguage,
  noReasoning,
  missingPremise,
  opensWithMask,
  secret,
  badDistractor,
  doubtfulKey,
  tooEasy,
  nobodySolves,
  solvedWithoutPassage,
];
const ERROR_RULES = TASK_RULES.filter((rule) => rule.severity === "error");

/** Errors cannot be dismissed. */
export const isDismissed = (task: Task, { rule, severity }: Pick<Finding, "rule" | "severity">): boolean =>
  severity === "warning" && task.dismissed?.includes(rule) === true;

/** What is wrong with one task, as far as the task alone shows. */
export function checkTask(task: Task, rules: readonly Rule[] = TASK_RULES): Finding[] {
  const subject = new Subject(task);
  const findings: Finding[] = [];
  for (const rule of rules) {
    const { name, severity } = rule;
    if (isDismissed(task, { rule: name, severity })) continue;
    for (const problem of rule.check(subject)) findings.push({ rule: name, severity, ...problem });
  }
  return findings;
}

/** Far quicker than a full check. */
export const firstError = (task: Task): Finding | undefined => checkTask(task, ERROR_RULES)[0];
