import { letterOf, MASK } from "../../task/row";
import type { Rule } from "../rule";

export const maskCount: Rule = {
  name: "mask-count",
  severity: "error",
  *check({ body, task }) {
    const count = body.split(MASK).length - 1;
    if (count === 0) yield { message: `Nothing is hidden: the question needs one ${MASK}.` };
    if (count > 1)
      yield { message: `The question has ${MASK} ${count} times, so the student cannot tell which to fill.` };
    for (const [index, option] of task.options.entries()) {
      if (option.includes(MASK))
        yield { message: `Option ${letterOf(index)} holds ${MASK}, so it leaves a gap.`, options: [index] };
    }
  },
};
