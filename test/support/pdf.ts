import { degrees, PDFDocument, PDFHexString, PDFName, type PDFPage, StandardFonts } from "pdf-lib";

const FONTS = {
  roman: StandardFonts.TimesRoman,
  bold: StandardFonts.TimesRomanBold,
  italic: StandardFonts.TimesRomanItalic,
  mono: StandardFonts.Courier,
};
const PAGE = { width: 612, height: 792 };
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

export interface Type {
  font?: keyof typeof FONTS;
  size?: number;
}

/** Part of a line, `rise` points above the baseline and `gap` points after the part before it. */
export interface Span extends Type {
  text: string;
  rise?: number;
  gap?: number;
}

export interface Place extends Type {
  x?: number;
  /** The baseline, from the top. By default, the next line. */
  y?: number;
}

export interface Setting extends Place {
  width?: number;
  indent?: number;
  pitch?: number;
}

export const raised = (text: string): Span => ({ text, size: 7, rise: 4 });
export const lowered = (text: string): Span => ({ text, size: 7, rise: -2 });

/** Sets text on one page, from the top down. */
export class Sheet {
  y = 110;

  constructor(readonly page: PDFPage) {}

  line(content: string | (string | Span)[], { x = 72, y = this.y, ...type }: Place = {}): this {
    for (const part of [content].flat()) {
      const span: Span = { ...type, ...(typeof part === "string" ? { text: part } : part) };
      x += span.gap ?? 0;
      const [font, size] = [this.fontOf(span), span.size ?? 11];
      this.page.drawText(span.text, { x, y: PAGE.height - y + (span.rise ?? 0), font, size });
      x += this.widthOf(span.text, span);
    }
    this.y = y + 1.2 * (type.size ?? 11);
    return this;
  }

  /** Lines as given, or one string wrapped to the width. */
  paragraph(text: string | string[], { x = 72, width = 400, indent = 0, pitch, ...place }: Setting = {}): this {
    this.y = place.y ?? this.y;
    (typeof text === "string" ? this.wrap(text, width, indent, place) : text).forEach((line, index) => {
      const { y } = this;
      this.line(line, { ...place, y, x: x + (index === 0 ? indent : 0) });
      if (pitch) this.y = y + pitch;
    });
    return this;
  }

  centred(text: string, { width = 400, ...place }: Setting = {}): this {
    return this.line(text, { ...place, x: 72 + (width - this.widthOf(text, place)) / 2 });
  }

  skip(points = 12): this {
    this.y += points;
    return this;
  }

  rule(x: number, y: number, width: number): this {
    const height = PAGE.height - y;
    this.page.drawLine({ start: { x, y: height }, end: { x: x + width, y: height }, thickness: 0.4 });
    return this;
  }

  circle(x: number, y: number, radius: number): this {
    this.page.drawCircle({ x, y: PAGE.height - y, size: radius, borderWidth: 1 });
    return this;
  }

  turned(text: string, angle: number, x = 30, y = 500): this {
    this.page.drawText(text, { x, y: PAGE.height - y, font: this.fontOf({}), size: 11, rotate: degrees(angle) });
    return this;
  }

  async scan(): Promise<void> {
    this.page.drawImage(await this.page.doc.embedPng(PIXEL), { x: 0, y: 0, ...PAGE });
  }

  /** Lines of character codes in a font given as a PDF dictionary, for the fonts that pdf-lib would never write. */
  raw(font: Record<string, unknown>, lines: string[]): this {
    const { context } = this.page.doc;
    const dictionary = context.obj({ Type: "Font", ...font });
    this.page.node.setFontDictionary(PDFName.of("Raw"), context.register(dictionary));
    const shown = lines.map((line) => `<${Buffer.from(line, "latin1").toString("hex")}> Tj T*`).join(" ");
    const stream = context.stream(`BT /Raw 11 Tf 13 TL 72 ${PAGE.height - this.y} Td ${shown} ET`);
    this.page.node.addContentStream(context.register(stream));
    return this;
  }

  wrap(text: string, width: number, indent = 0, type: Type = {}): string[] {
    const lines: string[] = [];
    for (const word of text.split(" ")) {
      const longer = `${lines.at(-1)} ${word}`;
      const fits = lines.length > 0 && this.widthOf(longer, type) <= width - (lines.length === 1 ? indent : 0);
      if (fits) lines[lines.length - 1] = longer;
      else lines.push(word);
    }
    return lines;
  }

  /** pdf-lib measures with kerning but draws without it. */
  widthOf(text: string, type: Type = {}): number {
    const font = this.fontOf(type);
    return Array.from(text).reduce((sum, letter) => sum + font.widthOfTextAtSize(letter, type.size ?? 11), 0);
  }

  private fontOf({ font = "roman" }: Type) {
    const fonts = embedded.get(this.page.doc) ?? {};
    embedded.set(this.page.doc, fonts);
    return (fonts[font] ??= this.page.doc.embedStandardFont(FONTS[font]));
  }
}

const embedded = new WeakMap<PDFDocument, Record<string, ReturnType<PDFDocument["embedStandardFont"]>>>();

/** A PDF with one page for each function. */
export async function buildPdf(...pages: ((sheet: Sheet) => unknown)[]): Promise<Uint8Array> {
  const pdf = await PDFDocument.create();
  for (const draw of pages) await draw(new Sheet(pdf.addPage([PAGE.width, PAGE.height])));
  return pdf.save({ useObjectStreams: false });
}

/** A PDF that asks for a password. No password opens it. */
export function encryptedPdf(): Promise<Uint8Array> {
  return buildPdf(({ page: { doc } }) => {
    const key = doc.context.obj([]);
    const hash = PDFHexString.of("ab".repeat(32));
    key.push(hash);
    doc.context.trailerInfo.ID = key;
    const dictionary = doc.context.obj({ Filter: "Standard", V: 1, R: 2, P: -44, O: hash, U: hash });
    doc.context.trailerInfo.Encrypt = doc.context.register(dictionary);
  });
}

const SUBJECTS = ["The moon", "A steady wind", "The shape of the coast", "A narrow channel", "The sun", "Low pressure"];
const EFFECTS = ["raises the water", "delays the ebb", "quickens the current", "deepens the bar", "turns the flood"];
const REASONS = [
  "as the pilots know",
  "because the basin is shallow",
  "so the boats must wait",
  "for much of the year",
];

/** Plain sentences that differ with the seed. */
export function prose(seed: number, sentences = 5): string {
  return Array.from({ length: sentences }, (_, index) => {
    const turn = seed * 7 + index;
    return `${SUBJECTS[turn % 6]} ${EFFECTS[(turn + seed) % 5]}, ${REASONS[(turn + (seed >> 2)) % 4]}.`;
  }).join(" ");
}
