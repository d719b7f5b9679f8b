import { codeUnitsOf, unitTable } from "../../code-units";
import { letterOf } from "../../task/row";
import { spacingKey } from "../../task/text";
import type { Rule } from "../rule";

const IS_SPACE = unitTable();

/** Options that differ in more than white space differ in any syntax. */
function areClearlyDistinct(options: readonly string[]): boolean {
  const sums = options.map(sumWithoutSpaces);
  return sums.every((sum, index) => sums.indexOf(sum) === index);
}

function sumWithoutSpaces(text: string): number {
  const units = codeUnitsOf(text);
  const isSpace = IS_SPACE;
  let sum = 0;
  for (let at = 0, { length } = text; at < length; at++) {
    const unit = units[at] ?? 0;
    sum = (sum + (Math.imul(unit, unit) & ((isSpace[unit] ?? 0) - 1))) | 0;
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
