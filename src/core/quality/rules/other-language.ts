import { isOtherLanguage } from "../../task/language";
import { letterOf } from "../../task/row";
import type { Rule } from "../rule";

export const otherLanguage: Rule = {
  name: "other-language",
  severity: "warning",
  *check({ task, body, key, right }) {
    const options = [...task.options.keys()].filter((index) =>
      isOtherLanguage(task.options[index] ?? "", index === right ? "" : key, body),
    );
    // One foreign name or symbol in the source's own text is no fault.
    if (options.every((index) => index === right)) return;
    const [subject, verb] = options.length > 1 ? ["Options", "are"] : ["Option", "is"];
    yield { message: `${subject} ${options.map(letterOf).join(", ")} ${verb} not in the passage's language.`, options };
  },
};
