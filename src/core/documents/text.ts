import type { Range } from "../task/range";

/** The body of a character class, for the `u` flag: scripts and punctuation written without spaces between words. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3001-\u303f\u30fb\u30fc\uff01-\uff65`;
const ENDS_UNSPACED = new RegExp(`[${UNSPACED}][*_]*$`, "u");
const STARTS_UNSPACED = new RegExp(`^[*_]*[${UNSPACED}]`, "u");

/** What stands between two lines of a paragraph once it is unwrapped. */
export function jointBetween(before: string, after: string): string {
  return ENDS_UNSPACED.test(before.slice(-5)) && STARTS_UNSPACED.test(after.slice(0, 5)) ? "" : " ";
}

/** What a terminal's colours leave in text that was copied from it. */
// eslint-disable-next-line no-control-regex
export const COLOUR_CODE = /\x1b\[[\d;]*m/g;

/** Private-use characters that stand in for text which patterns must not see. */
export const HIDDEN = "\ue000";
export const HIDDEN_DISPLAY = "\ue001";

/** The text at its own length, with ordered ranges blotted out, line ends and all. */
export function hide<R extends Range>(text: string, ranges: R[], blot: (range: R) => string = () => HIDDEN): string {
  let hidden = "";
  let read = 0;
  for (const range of ranges) {
    hidden += text.slice(read, range.start) + blot(range).repeat(range.end - range.start);
    read = range.end;
  }
  return hidden + text.slice(read);
}

/** A line without its line end. */
export interface Line extends Range {
  text: string;
}

export function linesOf(text: string, offset = 0): Line[] {
  let start = offset;
  return text.split("\n").map((line) => {
    const found = { text: line, start, end: start + line.length };
    start = found.end + 1;
    return found;
  });
}

export const isBlank = (text: string): boolean => !/\S/.test(text);
export const indentOf = (text: string): number => text.length - text.trimStart().length;
export const lineStart = (text: string, offset: number): number =>
  offset > 0 ? text.lastIndexOf("\n", offset - 1) + 1 : 0;

export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

/** Whether a text closes with a full stop or the like, whatever quotes and brackets follow it. */
export const endsSentence = (text: string): boolean =>
  /[.!?。！？؟।]["'”’)\]}」』）*_]*$/.test(text.trimEnd().slice(-8));

/** A fence that no run of backticks in the code can close. */
export function fenceFor(code: string): string {
  const longest = (code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  return "`".repeat(longest + 1);
}

/** A cautious guess at a model's token count: digits, symbols and other scripts cost more than English letters. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const lower = code | 0x20;
    if (code >= 0x900 || (code >= 0x30 && code <= 0x39)) tokens += 1;
    else if (code >= 0x80) tokens += 0.5;
    else if (code === 0x20 || (lower >= 0x61 && lower <= 0x7a)) tokens += 0.25;
    else tokens += 0.75;
  }
  return tokens;
}
