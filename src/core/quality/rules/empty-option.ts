import { letterOf } from "../../task/row";
import type { Rule } from "../rule";

export const emptyOption: Rule = {
  name: "empty-option",
  severity: "error",
  *check({ task }) {
    for (const [index, option] of task.options.entries()) {
      if (!option.trim()) yield { message: `Option ${letterOf(index)} is empty.`, options: [index] };
    }
  },
};
