import { letterOf } from "../../task/row";
import type { Rule } from "../rule";

const ABOUT_OTHERS =
  /^\W*(?:(?:all|none|both|neither|any) of (?:the (?:above|below|others?|options|choices)|these)\b.{0,25}|(?:both |neither )?(?:options? )?[A-I] (?:and|nor) [A-I](?: are (?:correct|right|true))?|以上(?:都|均|皆|全).{0,4})\W*$/i;

export const catchAllOption: Rule = {
  name: "catch-all-option",
  severity: "warning",
  *check({ task, gapSyntax }) {
    for (const [index, option] of task.options.entries()) {
      if (gapSyntax === "code" || !ABOUT_OTHERS.test(option.trim())) continue;
      const message = `Option ${letterOf(index)} speaks of the other options, as "all of the above" does, so it cannot fill the gap.`;
      yield { message, options: [index] };
    }
  },
};
