import { randomUUID } from "node:crypto";
import type { Finding } from "../task/finding";
import { mapText } from "../task/map-text";
import { answerIndex, letterOf, MIN_OPTIONS, type Task } from "../task/row";
import { CONTROL_CHARACTER } from "../task/text";
import { DUPLICATE_TASK, NEAR_DUPLICATE, REPEATED_ID } from "./repeats";
import { answerRange } from "./rules/answer-range";
import { catchAllOption } from "./rules/catch-all-option";
import { controlCharacters } from "./rules/control-characters";
import { duplicateOptions } from "./rules/duplicate-options";
import { emptyOption } from "./rules/empty-option";
import { badDistractor } from "./rules/judge-objects";
import { secret } from "./rules/secret";
import { withoutSecrets } from "./secrets";

export interface Fix {
  title: string;
  /** The task as it should be, or null to remove its line. */
  result: Task | null;
}

const LOST_BACKSLASHES: Record<string, string> = { "\b": "\\b", "\f": "\\f", "\r": "\\r", "\v": "\\v", "\x07": "\\a" };

/** What can be done about a finding, best first. `task` is absent for a line that is not one. */
export function fixesFor(finding: Finding, task: Task | undefined): Fix[] {
  if (!task) return [{ title: "Remove this line", result: null }];
  const dismissed = [...(task.dismissed ?? []), finding.rule];
  const dismiss =
    finding.severity === "warning"
      ? [{ title: `Dismiss "${finding.rule}" for this task`, result: { ...task, dismissed } }]
      : [];
  const remove = { title: "Remove this task", result: null };
  const isRepeat = finding.rule === DUPLICATE_TASK || finding.rule === NEAR_DUPLICATE;
  return isRepeat ? [remove, ...dismiss] : [...repairs(finding, task), ...dismiss, remove];
}

function repairs(finding: Finding, task: Task): Fix[] {
  switch (finding.rule) {
    case REPEATED_ID:
      return [{ title: "Give this task a new id", result: { ...task, id: randomUUID() } }];
    case answerRange.name:
      return answerRepairs(task);
    case controlCharacters.name:
      return [{ title: "Restore backslashes and drop other control characters", result: mapText(task, mendControls) }];
    case secret.name:
      return [{ title: "Blank out the secret", result: { ...mapText(task, withoutSecrets), verbatim: false } }];
    case emptyOption.name:
    case duplicateOptions.name:
    case catchAllOption.name:
    case badDistractor.name:
      return optionRepairs(
        task,
        finding.options?.findLast((option) => option !== answerIndex(task)),
      );
    default:
      return [];
  }
}

/** A number is not offered a letter, since it may count from 0 or from 1. */
function answerRepairs(task: Task): Fix[] {
  const named = task.options.indexOf(task.answer);
  const answer = named >= 0 ? letterOf(named) : task.answer.replace(/^[\s(]+|[\s).]+$/g, "").toUpperCase();
  return answerIndex({ ...task, answer }) < 0
    ? []
    : [{ title: `Make the answer "${answer}"`, result: { ...task, answer } }];
}

function optionRepairs(task: Task, option: number | undefined): Fix[] {
  const right = answerIndex(task);
  if (option === undefined || right < 0) return [];
  const [spare, ...spares] = task.spares ?? [];
  const fixes: Fix[] = [];
  if (spare !== undefined) {
    fixes.push({
      title: `Replace option ${letterOf(option)} by a spare`,
      result: { ...task, options: task.options.with(option, spare), spares },
    });
  }
  if (task.options.length > MIN_OPTIONS) {
    const result = {
      ...task,
      options: task.options.toSpliced(option, 1),
      answer: letterOf(right > option ? right - 1 : right),
    };
    fixes.push({ title: `Remove option ${letterOf(option)}`, result });
  }
  return fixes;
}

function mendControls(text: string): string {
  return text.replace(new RegExp(CONTROL_CHARACTER, "gu"), (character, at: number) =>
    /[a-z]/.test(text.charAt(at + 1)) ? (LOST_BACKSLASHES[character] ?? "") : "",
  );
}
