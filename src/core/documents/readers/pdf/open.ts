import type { getDocument } from "unpdf/pdfjs";
import { GooseError } from "../../../errors";

export type PdfJs = typeof import("unpdf/pdfjs");
export type PdfDocument = Awaited<ReturnType<typeof getDocument>["promise"]>;
export type PdfPage = Awaited<ReturnType<PdfDocument["getPage"]>>;

const OPTIONS = {
  verbosity: 0,
  isEvalSupported: false,
  enableXfa: false,
  useWorkerFetch: false,
  useWasm: false,
  useSystemFonts: true,
  disableFontFace: true,
  // Gives the names of glyphs, which often say what a font's own table of characters leaves out.
  fontExtraProperties: true,
  // No image is ever decoded, so a large scan costs no more than an empty page.
  maxImageSize: 0,
};

export const damaged = (): GooseError =>
  new GooseError(
    "The PDF is corrupt or incomplete. Download it again, or open it in a PDF viewer and save a new copy.",
  );

/** The caller destroys the document. */
export async function openPdf(bytes: Uint8Array): Promise<{ pdfjs: PdfJs; pdf: PdfDocument }> {
  if (bytes.length === 0) throw new GooseError("The PDF is empty: the file has 0 bytes. Download or save it again.");
  supplyBufferTransfer();
  const pdfjs = await import("unpdf/pdfjs");
  // pdf.js takes the buffer away from whoever gave it, so it gets a copy.
  const loading = pdfjs.getDocument({ ...OPTIONS, data: new Uint8Array(bytes) });
  try {
    return { pdfjs, pdf: await loading.promise };
  } catch (error) {
    await loading.destroy();
    if (error instanceof Error && error.name === "PasswordException") {
      throw new GooseError("The PDF is encrypted. Open it with its password, and save a copy that has none.");
    }
    if (Buffer.from(bytes.subarray(0, 1024)).includes("%PDF-")) throw damaged();
    throw new GooseError(
      "The file is not a PDF, or its start is corrupt. Download it again, or correct its extension.",
    );
  }
}

/** Node 20 lacks this method, and without it pdf.js silently gives up on a page at its first font. */
function supplyBufferTransfer(): void {
  if ("transferToFixedLength" in ArrayBuffer.prototype) return;
  Object.defineProperty(ArrayBuffer.prototype, "transferToFixedLength", {
    configurable: true,
    writable: true,
    value(this: ArrayBuffer, length = this.byteLength): ArrayBuffer {
      const copy = new Uint8Array(length);
      copy.set(new Uint8Array(this, 0, Math.min(length, this.byteLength)));
      return copy.buffer;
    },
  });
}

/** The title in the file's properties, unless it is only what some program called the file. */
export async function statedTitle(pdf: PdfDocument): Promise<string | undefined> {
  const info: { Title?: unknown } | undefined = (await pdf.getMetadata().catch(() => undefined))?.info;
  const title = typeof info?.Title === "string" ? info.Title.replace(/[\s\p{Cc}]+/gu, " ").trim() : "";
  const isFileName = /^(?:untitled|microsoft \w+ -|document ?\d*$)|\.[a-z]{2,4}$|\d\.\.\d|^[!-~]*[\d_:][!-~]*$/i;
  return /\p{L}/u.test(title) && !isFileName.test(title) ? title : undefined;
}
