import type { Range } from "./range";
import { answerIndex, MASK, type Task } from "./row";

const INSTRUCTION = /\b(?:replaced|masked|missing|hidden|removed|marked|fills?|choose|select|which|option)\b/i;

/** Where a question made elsewhere lists its options under their letters, if it does. */
export function ownOptionList({
  question,
  version,
  options,
}: Pick<Task, "question" | "version" | "options">): number | undefined {
  if (version !== undefined || options.length === 0) return undefined;
  const start = [...question.matchAll(/^[*( ]*A[.):]/gm)].findLast(({ index }) =>
    options.every((option) => question.includes(option.trim(), index)),
  );
  return start?.index;
}

/**
 * A question made elsewhere may open or close with its own instructions, which name the mask without being a gap.
 * `body` is the question without such lines, and without any list of the options.
 */
export function splitFraming(task: Pick<Task, "question" | "version" | "options">): { framing: string; body: string } {
  const list = ownOptionList(task);
  const question = list === undefined ? task.question : task.question.slice(0, list).trimEnd();
  if (task.version !== undefined || question.split(MASK).length <= 2) return { framing: "", body: question };
  const lines = question.split("\n");
  const framing: string[] = [];
  for (const index of [
    lines.findIndex((line) => line.includes(MASK)),
    lines.findLastIndex((line) => line.includes(MASK)),
  ]) {
    const line = lines[index] ?? "";
    const gapRemains = lines.some((other, at) => at !== index && other.includes(MASK));
    if (!gapRemains || !INSTRUCTION.test(line)) continue;
    framing.push(line);
    lines[index] = "";
  }
  return { framing: framing.join("\n"), body: lines.join("\n").trim() };
}

export const rightOption = (task: Task): string | undefined => task.options[answerIndex(task)];

/** What makes two rows the same task: the question and its right answer, whatever the distractors and their order. */
export const contentOf = (task: Task): string => `${task.question}\0${rightOption(task) ?? ""}`;

/** The passage with the right option back in its place. Undefined unless the task has an answer and one gap. */
export function originalPassage(task: Task): { passage: string; span: Range } | undefined {
  const { body } = splitFraming(task);
  const opening = task.context ? `${task.context}\n\n` : "";
  const masked = body.slice(body.startsWith(opening) ? opening.length : 0);
  const gap = masked.indexOf(MASK);
  const hidden = rightOption(task);
  if (hidden === undefined || gap < 0 || masked.includes(MASK, gap + 1)) return undefined;
  const [before, after] = [masked.slice(0, gap), masked.slice(gap + MASK.length)];
  return { passage: before + hidden + after, span: { start: before.length, end: before.length + hidden.length } };
}
