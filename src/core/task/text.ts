import { findAtoms, type Syntax } from "./markup";
import { cut } from "./range";

// eslint-disable-next-line no-control-regex
export const CONTROL_CHARACTER = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)|\p{Surrogate}/u;

const STRING_OR_GAP = /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|[ \t]+/g;

/** Equal for two texts that differ only in spacing. In code, indentation, line breaks and strings still count. */
export function spacingKey(text: string, syntax: Syntax): string {
  if (syntax === "code") return codeKey(text);
  let key = "";
  let position = 0;
  for (const atom of findAtoms(text, syntax)) {
    if (atom.kind !== "code") continue;
    key += proseKey(text.slice(position, atom.start)) + codeKey(cut(text, atom));
    position = atom.end;
  }
  return key + proseKey(text.slice(position));
}

/** `replace` would give a chain of pieces, which takes several times the memory. */
const proseKey = (text: string): string => text.split(/\s+/).join("");

function codeKey(code: string): string {
  return code
    .split(/\r?\n/)
    .filter((line) => line.trim())
    .map((line) => {
      const content = line.trimStart();
      return line.slice(0, line.length - content.length) + content.replace(STRING_OR_GAP, "$1");
    })
    .join("\n");
}

const WORD_LIKE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;

/** A length that is fair to scripts in which one character is a word. */
export function weight(text: string): number {
  return text.length + 2 * (text.match(WORD_LIKE)?.length ?? 0);
}

/** The start of a text on one line, for quoting in a message. */
export function excerpt(text: string, limit = 60): string {
  const characters = [
    ...text
      .slice(0, 4 * limit)
      .replace(/\s+/g, " ")
      .trim(),
  ];
  return characters.length > limit ? `${characters.slice(0, limit).join("").trimEnd()}…` : characters.join("");
}

export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share: number): string => `${(100 * share).toFixed(share > 0 && share < 0.995 ? 1 : 0)}%`;

/** For a share of a few hundred, where a tenth of a point would be noise. */
export const wholePercent = (share: number): string => `${Math.round(100 * share)}%`;
