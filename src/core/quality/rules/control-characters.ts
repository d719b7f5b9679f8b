import { letterOf } from "../../task/row";
import { CONTROL_CHARACTER } from "../../task/text";
import type { Rule } from "../rule";

function describe(text: string): string | undefined {
  const code = CONTROL_CHARACTER.exec(text)?.[0].charCodeAt(0);
  if (code === undefined) return undefined;
  const hint = code === 8 || code === 12 || code === 13 ? ", probably a LaTeX command that lost its backslash" : "";
  return `has a stray control character (U+${code.toString(16).toUpperCase().padStart(4, "0")})${hint}.`;
}

export const controlCharacters: Rule = {
  name: "control-characters",
  severity: "error",
  *check({ task }) {
    const inQuestion = describe(task.question);
    if (inQuestion) yield { message: `The question ${inQuestion}` };
    for (const [index, option] of task.options.entries()) {
      const fault = describe(option);
      if (fault) yield { message: `Option ${letterOf(index)} ${fault}`, options: [index] };
    }
  },
};
