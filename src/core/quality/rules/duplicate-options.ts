import { isSpace } from "../../task/characters";
import { letterOf } from "../../task/row";
import { spacingKey } from "../../task/text";
import type { Rule } from "../rule";

/** Options that differ in more than white space differ in any syntax. */
function areClearlyDistinct(options: readonly string[]): boolean {
  const sums = options.map(hashWithoutSpaces);
  return sums.every((sum, index) => sums.indexOf(sum) === index);
}

function hashWithoutSpaces(text: string): number {
  let sum = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (!isSpace(code)) sum = (Math.imul(sum, 31) + code) | 0;
  }
  return sum;
}

export const duplicateOptions: Rule = {
  name: "duplicate-options",
  severity: "error",
  *check(subject) {
    const { options } = subject.task;
    if (areClearlyDistinct(options)) return;
    const firstWith = new Map<string, number>();
    for (const [index, option] of options.entries()) {
      if (!option.trim()) continue;
      const key = spacingKey(option, subject.gapSyntax);
      const first = firstWith.get(key);
      if (first === undefined) firstWith.set(key, index);
      else {
        const how = option === options[first] ? "are the same" : "differ only in spacing";
        yield { message: `Options ${letterOf(first)} and ${letterOf(index)} ${how}.`, options: [first, index] };
      }
    }
  },
};
