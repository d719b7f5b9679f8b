import { isOtherLanguage } from "../../task/language";
import { letterOf } from "../../task/row";
import type { Rule } from "../rule";

export const otherLanguage: Rule = {
  name: "other-language",
  severity: "warning",
  *check({ task, body, key, right }) {
    const options = [...task.options.keys()].filter(
      (index) => index !== right && isOtherLanguage(task.options[index] ?? "", key, body),
    );
    // One foreign name or symbol in the source's own text is no fault, so the right option counts only beside others.
    if (options.length === 0) return;
    if (right >= 0 && isOtherLanguage(key, "", body)) options.push(right);
    options.sort((a, b) => a - b);
    const [subject, verb] = options.length > 1 ? ["Options", "are"] : ["Option", "is"];
    yield { message: `${subject} ${options.map(letterOf).join(", ")} ${verb} not in the passage's language.`, options };
  },
};
