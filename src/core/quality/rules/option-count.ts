import { LETTERS, MIN_OPTIONS } from "../../task/row";
import type { Rule } from "../rule";

export const optionCount: Rule = {
  name: "option-count",
  severity: "error",
  *check({ task: { options } }) {
    if (options.length < MIN_OPTIONS) yield { message: "There is nothing to choose between. Add a wrong option." };
    if (options.length > LETTERS)
      yield { message: `There are ${options.length} options, and only ${LETTERS} letters.` };
  },
};
