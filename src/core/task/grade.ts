// trainer/reward.py applies the same rules on the cluster. Change both together.

const BOX = "\\boxed{";
const THINK_START = "<think>";
const THINK_END = "</think>";

const TYPEFACE = /\\(?:text(?:bf|it|rm|sf|tt)?|math(?:bf|it|rm|sf|tt))(?![a-zA-Z])/g;
// White space is spelt out because \s means different things in JavaScript and Python.
const LONE_LETTER = /^[ \t\r\n{}([$*]*([A-Z])[ \t\r\n{})\]$*.:]*$/;

/** The capital letter that stands alone in the reply's last box. Boxes in the model's thinking do not count. */
export function extractLetter(reply: string): string | undefined {
  const conclusion = reply.split(THINK_END).at(-1) ?? "";
  if (conclusion.includes(THINK_START)) return undefined;
  return lastBox(conclusion)?.replace(TYPEFACE, "").match(LONE_LETTER)?.[1];
}

function lastBox(text: string): string | undefined {
  const opening = text.lastIndexOf(BOX);
  if (opening < 0) return undefined;
  const start = opening + BOX.length;
  let depth = 1;
  for (let index = start; index < text.length; index++) {
    if (text[index] === "{") depth++;
    if (text[index] === "}" && --depth === 0) return text.slice(start, index);
  }
  return undefined;
}
