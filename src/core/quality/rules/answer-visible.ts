import { weight } from "../../task/text";
import type { Rule } from "../rule";

/** A short answer, such as "x = 0", turns up in a passage by chance. */
const MIN_WEIGHT = 20;

const flatten = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Nearly every task fails this within a few words, before anything is flattened. */
function hasEveryWord(body: string, key: string): boolean {
  const word = /\S{4,}/g;
  for (let found = word.exec(key); found; found = word.exec(key)) if (!body.includes(found[0])) return false;
  return true;
}

export const answerVisible: Rule = {
  name: "answer-visible",
  severity: "error",
  *check({ body, right, key }) {
    if (!hasEveryWord(body, key)) return;
    const answer = flatten(key);
    if (weight(answer) < MIN_WEIGHT || !flatten(body).includes(answer)) return;
    yield { message: "The right answer also stands in the visible text, so it can be copied.", options: [right] };
  },
};
