import { GooseError } from "../errors";
import { shortHash } from "../hash";
import { mapText } from "../task/map-text";
import { contentOf } from "../task/question";
import type { Range } from "../task/range";
import type { Task } from "../task/row";

const SPACED_LETTER = String.raw`[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]`;
const IS_SPACED_LETTER = new RegExp(SPACED_LETTER, "u");

const SEPARATOR = String.raw`(?:[\s*_~\p{Pd}]|\\[ _]|%20)*`;

/** One character of a name, as a typist, a Mac or LaTeX would write it. */
function spellingsOf(character: string): string {
  const [base = "", mark] = character.normalize("NFD");
  if (mark && /[a-z]/i.test(base)) {
    const accented = String.raw`\\(?:[^\w\s]|[a-z] ?)(?:${base}|\{${base}\})`;
    return String.raw`(?:${character}|${base}\p{M}+|\{${accented}\}|${accented})`;
  }
  if ("'’".includes(character)) return "['’]";
  const literal = character.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
  return "&%#$".includes(character) ? String.raw`\\?${literal}` : literal;
}

/** Matches a name in any case, however it is spaced, wrapped, emphasised or spelt in a file's name. */
function patternFor(name: string): string {
  const words = name
    .normalize()
    .split(/[\s_\p{Pd}]+/u)
    .filter(Boolean);
  if (words.length === 0) throw new GooseError(`"${name}" is not a name`);
  const body = words.map((word) => Array.from(word, spellingsOf).join("")).join(SEPARATOR);
  const before = IS_SPACED_LETTER.test(words[0]?.charAt(0) ?? "") ? `(?<!${SPACED_LETTER})` : "";
  const after = IS_SPACED_LETTER.test(words.at(-1)?.slice(-1) ?? "") ? `(?!${SPACED_LETTER})` : "";
  return before + body + after;
}

/** Names that must not be sent or stored, and what stands in for each. Applying them twice changes nothing more. */
export class Replacements {
  private readonly standIns: string[];
  private readonly pattern?: RegExp;

  constructor(list: Readonly<Record<string, string>>) {
    const entries = Object.entries(list).sort(([a], [b]) => b.length - a.length);
    this.standIns = entries.map(([, standIn]) => standIn);
    if (entries.length > 0)
      this.pattern = new RegExp(entries.map(([name]) => `(${patternFor(name)})`).join("|"), "giu");
    const leaky = this.standIns.find((standIn) => this.editsFor(standIn).length > 0);
    if (leaky !== undefined)
      throw new GooseError(`the replacement "${leaky}" itself holds a name that is to be replaced`);
  }

  get isEmpty(): boolean {
    return this.pattern === undefined;
  }

  editsFor(text: string): (Range & { text: string })[] {
    return [...(this.pattern ? text.matchAll(this.pattern) : [])].map((match) => {
      const standIn = this.standIns[match.findIndex((group, index) => index > 0 && group !== undefined) - 1] ?? "";
      // Emphasis that opens or closes inside the name must stay paired.
      const emphasis = match[0].match(/\*+/g) ?? [];
      return {
        start: match.index,
        end: match.index + match[0].length,
        text: standIn + (emphasis.length % 2 ? emphasis[0] : ""),
      };
    });
  }

  readonly apply = (text: string): string =>
    this.editsFor(text).reduceRight((rest, edit) => rest.slice(0, edit.start) + edit.text + rest.slice(edit.end), text);

  /** A changed name gets a tag, so that two clients with one stand-in do not become one file. */
  applyToPath(path: string): string {
    const rename = (name: string): string => {
      const changed = this.apply(name).replaceAll("/", "-");
      return changed === name
        ? name
        : changed.replace(/(?:\.\w+)?$/, (extension) => `~${shortHash(name).slice(0, 4)}${extension}`);
    };
    return path.split("/").map(rename).join("/");
  }

  applyToTask(task: Task): Task {
    if (this.isEmpty) return task;
    const changed = mapText(task, this.apply);
    const source = changed.source?.path
      ? { source: { ...changed.source, path: this.applyToPath(changed.source.path) } }
      : {};
    return { ...changed, ...source, ...(contentOf(changed) !== contentOf(task) && { verbatim: false }) };
  }
}
