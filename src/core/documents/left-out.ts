import { GooseError } from "../errors";
import type { Range } from "../task/range";
import type { CleanDocument } from "./document";
import { type Heading, pageAt } from "./outline";

export interface PageRange {
  first: number;
  last: number;
}

/** Reads a list such as "1-12,40,300-". */
export function parsePages(list: string): PageRange[] {
  const parts = list.replace(/\s*[-–]\s*/g, "-").split(/[,;\s]+/);
  return parts.filter(Boolean).map((part) => {
    const [, from = "", dash, to = ""] = /^(\d*)(-)?(\d*)$/.exec(part) ?? [];
    const first = Number(from || 1);
    const last = dash ? Number(to || Infinity) : first;
    if ((from || to) && first >= 1 && last >= first) return { first, last };
    throw new GooseError(`"${part}" is not a range of pages. Count from 1, and write them like this: 1-12,40,300-`);
  });
}

/** A passage is left out if any part of it is on such a page, so that nothing from that page is sent anywhere. */
export function pageLeftOut(document: CleanDocument, range: Range, pages: PageRange[]): string | undefined {
  const [start, end] = [pageAt(document, range.start), pageAt(document, range.end - 1)];
  if (!start || !end) return undefined;
  const met = pages.find(({ first, last }) => first <= end && start <= last);
  return met && `Left out: page ${Math.max(met.first, start)}.`;
}

const fold = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s*_`~]+/g, " ")
    .trim();

/** The words must start where a word does: "exercise" finds "Exercises", but "index" does not find "Reindexing". */
function mentions(title: string, words: string): boolean {
  if (!/^[a-z\d]/.test(words)) return words !== "" && title.includes(words);
  const escaped = words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`(?<![a-z\\d])${escaped}${/\d$/.test(words) ? "(?!\\d)" : ""}`).test(title);
}

export function sectionLeftOut(headings: Heading[], sections: readonly string[]): string | undefined {
  const met = headings.find(({ title }) => sections.some((words) => mentions(fold(title), fold(words))));
  return met && `Left out: the section "${met.title}".`;
}
