import { pacer } from "../../../pace";
import { blocksOf, joinNeighbours } from "./blocks";
import { columnsOf, findGutter } from "./columns";
import { drawingOf } from "./drawing";
import type { Font } from "./fonts";
import { FootnoteRemover } from "./footnotes";
import { fragmentsOf } from "./fragments";
import { dropFurniture } from "./furniture";
import { houseStyleOf, pitchOf } from "./house-style";
import type { Block, Page } from "./layout";
import { illegibility } from "./legibility";
import { dropMarginalia } from "./margins";
import { writeMarkdown } from "./markdown";
import { damaged, openPdf, type PdfDocument, type PdfJs, statedTitle } from "./open";
import { mendParagraphs } from "./paragraphs";
import { nothingToRead, type UnreadablePage } from "./unreadable-pages";

export interface PdfText {
  text: string;
  title?: string;
  /** The offset at which each page begins. A page without text begins where the next one does. */
  pageStarts: number[];
  /** Nothing of these pages is in the text. */
  unreadablePages: UnreadablePage[];
}

type Pause = () => Promise<void>;

/** Reads a PDF as clean Markdown: glyphs become fragments, then lines in columns, then blocks. */
export async function readPdf(bytes: Uint8Array, signal?: AbortSignal): Promise<PdfText> {
  signal?.throwIfAborted();
  // pdf.js runs in this thread on promises alone, which would starve the editor of its turns.
  const pause = pacer(signal);
  const { pdfjs, pdf } = await openPdf(bytes);
  try {
    const { pages, unreadablePages } = await readPages(pdf, pdfjs, pause);
    const blocks = await findBlocks(pages, pause);
    await pause();
    const { text, pageStarts, title } = writeMarkdown(blocks, pdf.numPages);
    if (!text) throw nothingToRead(unreadablePages);
    return { text, title: (await statedTitle(pdf)) ?? title, pageStarts, unreadablePages };
  } finally {
    await pdf.destroy();
  }
}

async function mapPausing<T, R>(items: T[], pause: Pause, map: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) {
    await pause();
    results.push(map(item));
  }
  return results;
}

async function readPages(
  pdf: PdfDocument,
  pdfjs: PdfJs,
  pause: Pause,
): Promise<{ pages: Page[] } & Pick<PdfText, "unreadablePages">> {
  const fonts = new Map<string, Font>();
  const pages: Page[] = [];
  const unreadablePages: UnreadablePage[] = [];
  let broken = 0;
  for (let index = 0; index < pdf.numPages; index++) {
    await pause();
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

async function findBlocks(pages: Page[], pause: Pause): Promise<Block[]> {
  const style = houseStyleOf(pages);
  await pause();
  dropFurniture(pages, style.size);
  await pause();
  dropMarginalia(pages, style);
  const footnotes = new FootnoteRemover(style);
  let gutter: number | undefined;
  const lines = await mapPausing(pages, pause, (page) => {
    gutter = findGutter(page.fragments, style) ?? gutter;
    return footnotes.clean(columnsOf(page, style, gutter));
  });
  const pitch = pitchOf(lines.flat());
  const blocks = await mapPausing(lines, pause, (ofPage) => blocksOf(ofPage, style, pitch));
  return mendParagraphs(joinNeighbours(blocks.flat()));
}
