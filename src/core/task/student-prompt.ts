import type { Domain } from "./domain";
import { ownOptionList, splitFraming } from "./question";
import { letterOf, MASK, type Task } from "./row";

const FRAMING: Record<Domain, string> = {
  maths: `Below is a mathematical argument with some of its steps replaced by ${MASK}. Choose the steps that make the argument valid.`,
  code: `Below is a program, or a discussion of one, with a part replaced by ${MASK}. Choose the part that makes it correct.`,
  science: `Below is a scientific explanation with some of its reasoning replaced by ${MASK}. Choose the reasoning that is sound and fits the rest.`,
  security: `Below is a security analysis with some of its reasoning replaced by ${MASK}. Choose the reasoning that is technically right and fits the rest.`,
  law: `Below is a legal text with some of its reasoning replaced by ${MASK}. Choose the reasoning that states the law rightly and fits the rest.`,
  general: `Below is a passage with some of its reasoning replaced by ${MASK}. Choose the reasoning that is sound and fits the rest.`,
};

export const ANSWER_FORMAT = "Think it through, then end your reply with the letter of your choice in \\boxed{}.";

export function listOptions(options: readonly string[]): string {
  // An option of several lines starts on its own, so that its indentation lines up.
  const separator = options.some((option) => option.includes("\n")) ? "\n" : " ";
  return options.map((option, index) => `${letterOf(index)}.${separator}${option}`).join("\n\n");
}

/** The options without the passage, to learn whether they give the answer away by themselves. */
export function promptWithoutPassage(task: Pick<Task, "options">): string {
  const framing =
    "One of these options was cut from a text that you cannot see. The others are altered. Choose the true one.";
  return [framing, "Options:", listOptions(task.options), ANSWER_FORMAT].join("\n\n");
}

/** The exact text that the student model is given, in training and in measurement. */
export function studentPrompt(task: Pick<Task, "question" | "options" | "domain" | "version">): string {
  const framing = splitFraming(task).framing ? [] : [FRAMING[task.domain ?? "general"]];
  const options = ownOptionList(task) === undefined ? ["Options:", listOptions(task.options)] : [];
  return [...framing, task.question, ...options, ANSWER_FORMAT].join("\n\n");
}
