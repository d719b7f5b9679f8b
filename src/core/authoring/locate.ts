import { contains, type Range } from "../task/range";

const WORD_CHARACTER = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]/u;
const LOOKALIKES: Record<string, string> = { "‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "−": "-" };

/**
 * Every place within `scope` that a model's quotation can mean. An exact copy wins. Failing that, spacing, emphasis
 * marks and the style of quotes and dashes are forgiven. A match never starts or ends inside a word.
 */
export function locate(text: string, quotation: string, scope: Range = { start: 0, end: text.length }): Range[] {
  const wanted = quotation.trim();
  if (!wanted || !wanted.isWellFormed()) return [];
  const isUsable = (range: Range): boolean =>
    contains(scope, range) && !splitsWord(text, range.start) && !splitsWord(text, range.end);

  const exact = occurrences(text, wanted).filter(isUsable);
  if (exact.length > 0) return exact;

  const loose = loosen(text);
  return occurrences(loose.text, loosen(wanted).text)
    .map(({ start, end }) => ({ start: loose.origins[start] ?? 0, end: (loose.origins[end - 1] ?? 0) + 1 }))
    .filter(isUsable);
}

function occurrences(text: string, wanted: string): Range[] {
  const found: Range[] = [];
  if (!wanted) return found;
  for (let start = text.indexOf(wanted); start >= 0; start = text.indexOf(wanted, start + 1)) {
    found.push({ start, end: start + wanted.length });
  }
  return found;
}

function splitsWord(text: string, position: number): boolean {
  const [before, after] = [text.charAt(position - 1), text.charAt(position)];
  return (WORD_CHARACTER.test(before) || before === "\\") && WORD_CHARACTER.test(after);
}

function loosen(text: string): { text: string; origins: number[] } {
  let loose = "";
  const origins: number[] = [];
  for (let position = 0; position < text.length; position++) {
    const character = text.charAt(position);
    if (/[\s*`]/.test(character)) continue;
    loose += LOOKALIKES[character] ?? character;
    origins.push(position);
  }
  return { text: loose, origins };
}
