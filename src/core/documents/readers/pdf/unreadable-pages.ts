import { GooseError } from "../../../errors";
import type { Illegibility } from "./legibility";

export interface UnreadablePage {
  /** From 1. */
  page: number;
  cause: Illegibility;
}

const CAUSES: Record<Illegibility, (pages: string) => string> = {
  scanned: (pages) => `has scanned images and no text layer on ${pages}`,
  garbled: (pages) => `has garbled text on ${pages}, where its fonts do not say which letters they draw`,
};

/** For a PDF of which the rest could be read. */
export function warningsFor(unreadable: UnreadablePage[]): string[] {
  if (unreadable.length === 0) return [];
  const [pages, them] = unreadable.length === 1 ? ["That page is", "it"] : ["Those pages are", "them"];
  return [`${faultsOf(unreadable)} ${pages} left out. Run OCR on the file to include ${them}.`];
}

export function nothingToRead(unreadable: UnreadablePage[]): GooseError {
  if (unreadable.length === 0)
    return new GooseError("The PDF is empty: no page has any text. Check that it is the right file.");
  const command = unreadable.some(({ cause }) => cause === "garbled") ? "ocrmypdf --force-ocr" : "ocrmypdf";
  return new GooseError(`${faultsOf(unreadable)} Run OCR on it, for example with ${command}, and use the result.`);
}

function faultsOf(unreadable: UnreadablePage[]): string {
  const faults = Object.entries(CAUSES).flatMap(([cause, describe]) => {
    const pages = unreadable.filter((entry) => entry.cause === cause).map(({ page }) => page);
    return pages.length > 0 ? describe(listPages(pages)) : [];
  });
  return `The PDF ${faults.join(", and ")}.`;
}

/** Such as "pages 1–3 and 7". */
function listPages(pages: number[]): string {
  const ranges: [number, number][] = [];
  for (const page of pages) {
    const last = ranges.at(-1);
    if (last?.[1] === page - 1) last[1] = page;
    else ranges.push([page, page]);
  }
  const parts = ranges.map(([first, last]) => (first === last ? `${first}` : `${first}–${last}`));
  return `page${pages.length === 1 ? "" : "s"} ${new Intl.ListFormat("en-GB").format(parts)}`;
}
