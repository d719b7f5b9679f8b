import { percent } from "../../task/text";
import { beatsGuessing, graded, measurementOf, teacherGapOf, verdictOf } from "../difficulty";
import type { Rule } from "../rule";

export const tooEasy: Rule = {
  name: "too-easy",
  severity: "warning",
  *check({ task }) {
    const measurement = measurementOf(task, "student");
    if (!measurement || verdictOf(measurement) !== "too easy") return;
    yield {
      message: `${measurement.model} solved it all ${measurement.right} times, so it has nothing to learn from it.`,
    };
  },
};

export const nobodySolves: Rule = {
  name: "nobody-solves",
  severity: "warning",
  *check({ task }) {
    if (teacherGapOf(task) !== "neither solves") return;
    yield {
      message:
        "Neither the student nor the teacher solves it. The key may be wrong, or the passage may lack a premise.",
    };
  },
};

export const solvedWithoutPassage: Rule = {
  name: "solved-without-passage",
  severity: "warning",
  *check({ task }) {
    const blind = measurementOf(task, "no-passage");
    if (!blind || !beatsGuessing(blind, task.options.length)) return;
    const score = `${blind.right} of ${graded(blind)} times from the options alone`;
    yield {
      message: `${blind.model} solved it ${score}, where guessing earns ${percent(1 / task.options.length)}. That may be knowledge, or a give-away.`,
    };
  },
};
