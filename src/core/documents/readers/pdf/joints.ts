import { jointBetween } from "../../text";
import { hangsHyphen, type HyphenJudge, hyphenJudge } from "../hyphens";
import type { Block } from "./layout";

const OPEN_ADDRESS = /(?:https?:|www\.)\S*$/;

/** The shared judge, with one more piece of evidence: "contract law" elsewhere keeps the hyphen of "contract-law". */
export function judgeHyphens(blocks: Block[]): HyphenJudge {
  const text = blocks.map(({ lines }) => lines.map((line) => line.text).join("\n")).join("\n.\n");
  const judge = hyphenJudge(text);
  const broken = new Set(
    Array.from(text.matchAll(/(?<!\p{L})(\p{L}{4,})-\n(\p{L}{3,})/gu), ([, head, tail]) => `${head}${tail}`),
  );
  const [whole, apart] = [new Set<string>(), new Set<string>()];
  for (const [, word = "", next = ""] of text.matchAll(/(\p{L}+)(?= (\p{L}+)|)/gu)) {
    if (broken.has(word)) whole.add(word);
    if (next && broken.has(word + next)) apart.add(`${word} ${next}`);
  }
  return (before, after) => {
    const [head, tail] = [/\p{L}*$/u.exec(before.slice(-40))?.[0], /^\p{L}*/u.exec(after)?.[0]];
    return judge(before, after) || (apart.has(`${head} ${tail}`) && !whole.has(`${head}${tail}`));
  };
}

/** A line as it stands before the next one in an unwrapped paragraph. */
export function withJoint(text: string, next: string, keepsHyphen: HyphenJudge): string {
  if (OPEN_ADDRESS.test(text.slice(-200)) && /[-./:_=?&]$/.test(text) && /^[a-z\d/]\S*[./]\w/.test(next)) return text;
  if (/\S[—–/]$/.test(text) || /^—\S/.test(next)) return text;
  if (!/\S-$/.test(text)) return text + jointBetween(text, next);
  if (hangsHyphen(next)) return `${text} `;
  return keepsHyphen(text.slice(0, -1), next) ? text : text.slice(0, -1);
}
