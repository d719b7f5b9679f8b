import { GooseError } from "../../../errors";

export interface PdfText {
  text: string;
  title?: string;
  /** The offset at which each page begins. */
  pageStarts: number[];
  unreadablePages: { page: number; cause: "scanned" | "garbled" }[];
}

export async function readPdf(bytes: Uint8Array, signal?: AbortSignal): Promise<PdfText> {
  const { extractText, getDocumentProxy } = await import("unpdf");
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch(() => {
    throw new GooseError("The PDF is damaged or encrypted. Save a new copy of it.");
  });
  const { text: pages } = await extractText(pdf).finally(() => pdf.destroy());
  signal?.throwIfAborted();
  const read: PdfText = { text: "", pageStarts: [], unreadablePages: [] };
  for (const page of pages) {
    read.pageStarts.push(read.text.length);
    if (page.trim()) read.text += `${page.replace(/\s+/g, " ").trim()}\n\n`;
  }
  if (!read.text) throw new GooseError("The PDF is scanned: it has no text layer. Run OCR on it first.");
  return read;
}
