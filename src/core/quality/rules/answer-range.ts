import { letterOf, LETTERS } from "../../task/row";
import { excerpt } from "../../task/text";
import type { Rule } from "../rule";

export const answerRange: Rule = {
  name: "answer-range",
  severity: "error",
  *check({ task, right }) {
    if (right >= 0 || task.options.length === 0) return;
    const last = letterOf(Math.min(task.options.length, LETTERS) - 1);
    yield { message: `The answer is "${excerpt(task.answer)}", but it must be a capital letter from A to ${last}.` };
  },
};
