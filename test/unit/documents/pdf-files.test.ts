import { PDFDocument } from "pdf-lib";
import { expect, test, vi } from "vitest";
import { readPackage } from "../../../src/core/documents/read-package";
import { readPdf } from "../../../src/core/documents/readers/pdf";
import { GooseError } from "../../../src/core/errors";
import { buildPdf, encryptedPdf, prose, type Sheet } from "../../support/pdf";

const written = (seed: number) => (sheet: Sheet) => sheet.paragraph(prose(seed), { indent: 12 });
const scanned = (sheet: Sheet) => sheet.scan();
const stamped = async (sheet: Sheet) => {
  await sheet.scan();
  sheet.line("Case 1:20-cv-7 Document 4 Filed 1 May", { y: 30 });
};
const blank = () => undefined;
/** Glyph numbers in place of characters, as a subset font without a table of them gives. */
const garbled = (sheet: Sheet) => {
  const shifted = (line: string) =>
    Array.from(line, (letter) => String.fromCharCode(letter.charCodeAt(0) - 29)).join("");
  sheet.raw({ Subtype: "Type1", BaseFont: "Times-Roman" }, sheet.wrap(prose(1, 10), 400).map(shifted));
};
/** A font that relies on a table which only a viewer has. */
const unloadable = (sheet: Sheet) => {
  const glyphs = {
    Type: "Font",
    Subtype: "CIDFontType0",
    BaseFont: "Ryumin-Light",
    FontDescriptor: { FontName: "Ryumin-Light", Flags: 4 },
  };
  sheet.raw({ Subtype: "Type0", Encoding: "UniJIS-UCS2-H", DescendantFonts: [glyphs] }, ["\x6f\x6e\x30\x6e"]);
};
const book = (pages: number) =>
  buildPdf(
    ...Array.from({ length: pages }, (_, page) => (sheet: Sheet) => {
      for (let index = 0; index < 6; index++) written(page * 6 + index)(sheet);
      sheet.centred(`${page + 1}`, { y: 750 });
    }),
  );

test.each<[string, () => Promise<Uint8Array> | Uint8Array, RegExp]>([
  ["no bytes", () => new Uint8Array(), /is empty.*0 bytes/],
  ["blank pages", () => buildPdf(blank, blank), /is empty: no page has any text/],
  ["a web page", () => Buffer.from("<html>Sign in to download</html>"), /is not a PDF/],
  ["half a file", async () => (await buildPdf(written(1))).slice(0, 300), /corrupt.*Download it again/],
  ["a password", encryptedPdf, /encrypted.*password/],
  ["scans", () => buildPdf(scanned, scanned, blank, stamped), /scanned.*pages 1–2 and 4\. Run OCR/],
  ["garbage", () => buildPdf(garbled), /garbled text on page 1,.*Run OCR/],
  ["a font that cannot be loaded", () => buildPdf(unloadable), /garbled text on page 1,/],
])("a file with %s is refused, with the cause", async (_, make, message) => {
  const reading = readPdf(await make());
  await expect(reading).rejects.toThrow(GooseError);
  await expect(reading).rejects.toThrow(message);
});

test("unreadable pages are named, and the others are read", async () => {
  expect(await readPdf(await buildPdf(written(1), scanned, blank, garbled, written(2), blank))).toMatchObject({
    text: `${prose(1)}\n\n${prose(2)}`,
    pageStarts: [0, ...Array(4).fill(prose(1).length + 2), prose(1).length + 2 + prose(2).length],
    unreadablePages: [
      { page: 2, cause: "scanned" },
      { page: 4, cause: "garbled" },
    ],
  });
});

test("a scan that has been through OCR is read", async () => {
  const pdf = await buildPdf(async (sheet) => {
    await sheet.scan();
    written(1)(sheet);
  });
  expect(await readPdf(pdf)).toMatchObject({ text: prose(1), unreadablePages: [] });
});

test.each([
  ["A Book of Tides", "A Book of Tides"],
  ["Microsoft Word - draft3.docx", undefined],
])("the stated title %j gives %j", async (stated, title) => {
  const pdf = await PDFDocument.load(await buildPdf(written(1)));
  pdf.setTitle(stated);
  expect((await readPdf(await pdf.save())).title).toBe(title);
});

test("the caller's bytes are left whole, and nothing is printed", async () => {
  const spies = (["log", "info", "warn"] as const).map((method) => vi.spyOn(console, method));
  const bytes = await buildPdf(written(1), scanned, unloadable);
  const copy = bytes.slice();
  await readPdf(bytes);
  expect(bytes).toEqual(copy);
  for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  vi.restoreAllMocks();
});

test("other work runs between pages, and can cancel", async () => {
  const bytes = await book(30);
  const cancel = new AbortController();
  const reading = readPdf(bytes, cancel.signal);
  for (let turn = 0; turn < 20; turn++) await new Promise(setImmediate);
  cancel.abort();
  await expect(reading).rejects.toMatchObject({ name: "AbortError" });
});

test("ten times the pages take about ten times the work", async () => {
  const cost = async (bytes: Uint8Array): Promise<number> => {
    const before = process.cpuUsage();
    await readPdf(bytes);
    return process.cpuUsage(before).user;
  };
  const [short, long] = [await book(20), await book(200)];
  await cost(short);
  expect((await cost(long)) / (await cost(short))).toBeLessThan(25);
});

test("the printed target of a link to a supplement is dropped, and other addresses stay", async () => {
  const text =
    "It holds (see Supplementary Table 2 at http://j.org/s2). A form (such as one at http://evil.org/a) posts it.";
  const document = await readPackage("pdf", Buffer.from(await buildPdf((sheet: Sheet) => sheet.paragraph(text))));
  expect(document.text).toBe(
    "It holds (see Supplementary Table 2). A form (such as one at http://evil.org/a) posts it.",
  );
});
