import { MASK } from "../../task/row";
import type { Rule } from "../rule";

export const opensWithMask: Rule = {
  name: "opens-with-mask",
  severity: "warning",
  *check({ body }) {
    if (!body.trimStart().startsWith(MASK)) return;
    yield {
      message: "The question opens with the mask, so nothing leads up to it. Add context, or hide a later step.",
    };
  },
};
