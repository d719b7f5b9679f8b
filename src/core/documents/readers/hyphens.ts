/** Given the text before a line-end hyphen and the text after it, says whether the hyphen belongs to the word. */
export type HyphenJudge = (before: string, after: string) => boolean;

const COMPOUND_START = /^(?:self|non|cross|well|ill|half|quasi|third|so|all)$/;
const SUFFIX =
  /^(?:ing|ed|er|ers|ly|ment|ments|ness|less|able|ably|ability|ful|ship|ance|ant|ants|age|ion|ions|al|ally|over|ever|fore|standing)$/;
const PREFIX = /^(?:over|under|inter|counter|there|where|here|with|some|every)$/;

/** "Pre- and post-war" hangs its hyphen on purpose. */
export const hangsHyphen = (after: string): boolean => /^(?:and|or|und|oder) /.test(after);

/** No dictionary covers every language and trade, so the document's own spelling elsewhere is the evidence. */
export function hyphenJudge(text: string): HyphenJudge {
  const lower = text.toLowerCase();
  const breaks = Array.from(lower.matchAll(/(?<!\p{L})(\p{L}+)-[ \t]*\n\s*(\p{L}+)/gu));
  if (breaks.length === 0) return () => true;
  const words = new Set<string>();
  for (const [compound] of lower
    .replace(/(?<!\p{L})\p{L}+-[ \t]*\n\s*\p{L}+/gu, " ")
    .matchAll(/\p{L}+(?:-\p{L}+)*/gu)) {
    compound.split("-").forEach((part, index, parts) => {
      words.add(part);
      if (index > 0) words.add(`${parts[index - 1]}-${part}`);
    });
  }
  const seen = (joint: string): number => breaks.filter(([, head, tail]) => words.has(`${head}${joint}${tail}`)).length;
  // Some typesetters, such as those of RFCs, break lines only at hyphens that are already there.
  const neverSplitsWords = seen("-") >= 3 && seen("-") > 4 * seen("");

  return (before, after) => {
    const head = /\p{L}*$/u.exec(before.slice(-40))?.[0] ?? "";
    const tail = /^\p{L}*/u.exec(after)?.[0] ?? "";
    const [first, second] = [head.toLowerCase(), tail.toLowerCase()];
    if (!head || !tail || words.has(`${first}-${second}`)) return true;
    if (words.has(first + second)) return false;
    if (neverSplitsWords || head.length === 1 || /^\p{Lu}/u.test(tail) !== /\p{Lu}$/u.test(head)) return true;
    if (SUFFIX.test(second) || PREFIX.test(first)) return false;
    return COMPOUND_START.test(first) || [first, second].every((part) => part.length > 3 && words.has(part));
  };
}
