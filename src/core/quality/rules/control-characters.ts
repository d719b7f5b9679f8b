import { letterOf } from "../../task/row";
import { CONTROL_CHARACTER } from "../../task/text";
import type { Rule } from "../rule";

/** With `isWellFormed`, a quicker way to learn that there is none. One match is twice as quick as a search. */
// eslint-disable-next-line no-control-regex
const FREE_OF_CONTROLS = /^[^\0-\x08\x0b-\x1f\x7f-\x9f]*$/;

function describe(text: string): string | undefined {
  const code = CONTROL_CHARACTER.exec(text)?.[0].charCodeAt(0);
  if (code === undefined) return undefined;
  const hint = code === 8 || code === 12 || code === 13 ? ", probably a LaTeX command that lost its backslash" : "";
  return `has a stray control character (U+${code.toString(16).toUpperCase().padStart(4, "0")})${hint}.`;
}

export const controlCharacters: Rule = {
  name: "control-characters",
  severity: "error",
  *check({ task, text }) {
    if (FREE_OF_CONTROLS.test(text) && text.isWellFormed()) return;
    const inQuestion = describe(task.question);
    if (inQuestion) yield { message: `The question ${inQuestion}` };
    for (const [index, option] of task.options.entries()) {
      const fault = describe(option);
      if (fault) yield { message: `Option ${letterOf(index)} ${fault}`, options: [index] };
    }
  },
};
