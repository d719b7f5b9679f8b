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

const proseKey = (text: string): string => text.replace(/\s+/g, "");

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

const SCRIPTS = {
  Latin: /\p{Script=Latin}/gu,
  "Chinese or Japanese": /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu,
  Korean: /\p{Script=Hangul}/gu,
  Cyrillic: /\p{Script=Cyrillic}/gu,
  Arabic: /\p{Script=Arabic}/gu,
  Hebrew: /\p{Script=Hebrew}/gu,
  Devanagari: /\p{Script=Devanagari}/gu,
  Thai: /\p{Script=Thai}/gu,
};
const OTHER_SCRIPTS = Object.values(SCRIPTS).filter((script) => script !== SCRIPTS.Latin);
const LATIN_SENTENCE = /(?:\p{Script=Latin}{2,}[,;]? +)+\p{Script=Latin}{2,}/u;
const has = (text: string, script: RegExp): boolean => text.search(script) >= 0;

/** Whether a stand-in for `original` is in another language, as far as the writing system shows. */
export function isOtherLanguage(text: string, original: string, passage: string): boolean {
  const used = OTHER_SCRIPTS.filter((script) => has(text, script));
  if (used.length > 0) return used.some((script) => !has(original, script) && !has(passage, script));
  return OTHER_SCRIPTS.some((script) => has(original, script)) && LATIN_SENTENCE.test(text);
}

/** A length that is fair to scripts in which one character is a word. */
export function weight(text: string): number {
  return text.length + 2 * (text.match(SCRIPTS["Chinese or Japanese"])?.length ?? 0);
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
