import { promptHash } from "../../hash";
import { type Judgement, letterOf, type Task } from "../../task/row";
import type { Rule } from "../rule";

export function currentJudgement(task: Task): Judgement | undefined {
  return task.judgement && task.judgement.promptHash === promptHash(task) ? task.judgement : undefined;
}

export const badDistractor: Rule = {
  name: "bad-distractor",
  severity: "warning",
  *check({ task, right }) {
    for (const { option, opinion, reason } of currentJudgement(task)?.objections ?? []) {
      const fault = opinion === "nonsense" ? "nonsense on its face" : "also right";
      if (option !== right)
        yield { message: `The judge finds option ${letterOf(option)} ${fault}: ${reason}`, options: [option] };
    }
  },
};

export const doubtfulKey: Rule = {
  name: "doubtful-key",
  severity: "warning",
  *check({ task, right }) {
    const objection = currentJudgement(task)?.objections.find(({ option }) => option === right);
    if (objection) yield { message: `The judge doubts the right answer: ${objection.reason}`, options: [right] };
  },
};
