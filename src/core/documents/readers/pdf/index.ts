import { setImmediate as nextTurn } from "node:timers/promises";
import { GooseError } from "../../../errors";
import { blocksOf, joinNeighbours } from "./blocks";
import { columnsOf, findGutter } from "./columns";
import { drawingOf } from "./drawing";
import type { Font } from "./fonts";
import { FootnoteRemover } from "./footnotes";
import { fragmentsOf } from "./fragments";
import { dropFurniture } from "./furniture";
import { houseStyleOf, pitchOf } from "./house-style";
import type { Block, Page } from "./layout";
import { describePages, type Illegibility, illegibility } from "./legibility";
import { dropMarginalia } from "./margins";
import { writeMarkdown } from "./markdown";
import { damaged, openPdf, type PdfDocument, type PdfJs, statedTitle } from "./open";
import { mendParagraphs } from "./paragraphs";

export interface PdfText {
  text: string;
  title?: string;
  /** The offset at which each page begins. A page without text begins where the next one does. */
  pageStarts: number[];
  /** Counted from 1. Nothing of these pages is in the text. */
  unreadablePages: { page: number; cause: Illegibility }[];
}

/** Reads a PDF as clean Markdown: glyphs become fragments, then lines in columns, then blocks. */
export async function readPdf(bytes: Uint8Array, signal?: AbortSignal): Promise<PdfText> {
  signal?.throwIfAborted();
  const { pdfjs, pdf } = await openPdf(bytes);
  try {
    const { pages, unreadablePages } = await readPages(pdf, pdfjs, signal);
    const blocks = await findBlocks(pages, signal);
    await pause(signal);
    const { text, pageStarts, title } = writeMarkdown(blocks, pdf.numPages);
    if (!text) throw nothingToRead(unreadablePages);
    return { text, title: (await statedTitle(pdf)) ?? title, pageStarts, unreadablePages };
  } finally {
    await pdf.destroy();
  }
}

/** pdf.js runs in this thread on promises alone, which would starve the editor of its turns. */
async function pause(signal: AbortSignal | undefined): Promise<void> {
  await nextTurn();
  signal?.throwIfAborted();
}

async function mapPausing<T, R>(items: T[], signal: AbortSignal | undefined, map: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) {
    await pause(signal);
    results.push(map(item));
  }
  return results;
}

async function readPages(
  pdf: PdfDocument,
  pdfjs: PdfJs,
  signal: AbortSignal | undefined,
): Promise<{ pages: Page[] } & Pick<PdfText, "unreadablePages">> {
  const fonts = new Map<string, Font>();
  const pages: Page[] = [];
  const unreadablePages: PdfText["unreadablePages"] = [];
  let broken = 0;
  for (let index = 0; index < pdf.numPages; index++) {
    await pause(signal);
    const page = await pdf.getPage(index + 1).catch(() => undefined);
    const drawing = page && (await drawingOf(page, pdfjs, fonts).catch(() => undefined));
    page?.cleanup();
    if (!drawing && ++broken === pdf.numPages) throw damaged();
    const cause = drawing ? illegibility(drawing) : "garbled";
    if (cause) unreadablePages.push({ page: index + 1, cause });
    if (cause || !drawing) continue;
    const { width, height, rules, illustrations } = drawing;
    pages.push({ index, width, height, rules, illustrations, fragments: fragmentsOf(drawing) });
  }
  return { pages, unreadablePages };
}

async function findBlocks(pages: Page[], signal: AbortSignal | undefined): Promise<Block[]> {
  const style = houseStyleOf(pages);
  await pause(signal);
  dropFurniture(pages, style.size);
  await pause(signal);
  dropMarginalia(pages, style);
  const footnotes = new FootnoteRemover(style);
  let gutter: number | undefined;
  const lines = await mapPausing(pages, signal, (page) => {
    gutter = findGutter(page.fragments, style) ?? gutter;
    return footnotes.clean(columnsOf(page, style, gutter));
  });
  const pitch = pitchOf(lines.flat());
  const blocks = await mapPausing(lines, signal, (ofPage) => blocksOf(ofPage, style, pitch));
  return mendParagraphs(joinNeighbours(blocks.flat()));
}

function nothingToRead(unreadable: PdfText["unreadablePages"]): GooseError {
  const pagesOf = (cause: Illegibility): number[] =>
    unreadable.filter((page) => page.cause === cause).map(({ page }) => page);
  const [scanned, garbled] = [pagesOf("scanned"), pagesOf("garbled")];
  if (unreadable.length === 0)
    return new GooseError("The PDF is empty: no page has any text. Check that it is the right file.");
  const faults = [
    scanned.length > 0 && `is scanned, with no text layer on ${describePages(scanned)}`,
    garbled.length > 0 &&
      `has garbled text on ${describePages(garbled)}, where its fonts do not say which letters they draw`,
  ];
  const command = garbled.length > 0 ? "ocrmypdf --force-ocr" : "ocrmypdf";
  return new GooseError(
    `The PDF ${faults.filter(Boolean).join(", and ")}. Run OCR on it, for example with ${command}, and use the result.`,
  );
}
