import { letterOf } from "../../task/row";
import { spacingKey } from "../../task/text";
import type { Rule } from "../rule";

export const duplicateOptions: Rule = {
  name: "duplicate-options",
  severity: "error",
  *check({ task: { options }, gapSyntax }) {
    const firstWith = new Map<string, number>();
    for (const [index, option] of options.entries()) {
      if (!option.trim()) continue;
      const key = spacingKey(option, gapSyntax);
      const first = firstWith.get(key);
      if (first === undefined) firstWith.set(key, index);
      else {
        const how = option === options[first] ? "are the same" : "differ only in spacing";
        yield { message: `Options ${letterOf(first)} and ${letterOf(index)} ${how}.`, options: [first, index] };
      }
    }
  },
};
