import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readPdf } from "../../src/core/documents/readers/pdf";
import { sharedPath } from "../support/files";

const OPINION = "law/tarrant-v-herrmann.pdf";
const CHAPTER = "programming/erickson-mst.pdf";
const PAPER = "science/ace-inhibitors.pdf";

const read = (path: string) => readPdf(readFileSync(sharedPath("corpus", path)));
const headingsOf = (text: string) => text.match(/^#+ .*/gm) ?? [];

test.each([OPINION, CHAPTER, PAPER])("%s holds what it should, and no furniture", async (path) => {
  const expected = JSON.parse(readFileSync(sharedPath("corpus", "expected.json"), "utf8"))[path];
  const { text, pageStarts } = await read(path);
  for (const sentence of expected.contains) expect(text).toContain(sentence);
  // The paper's running foot is its journal's address, which the authors also cite, in full, in their own sentences.
  const uncited = text.replace(/http:\/\/\S+/g, "");
  for (const furniture of expected.omits) expect(uncited).not.toContain(furniture);
  expect(text).not.toMatch(/[\ufb00-\ufb06\ufffd\u00ad]|\n{3}/);
  expect(pageStarts).toEqual(pageStarts.toSorted((a, b) => a - b));
});

test("the scan is named as one", async () => {
  await expect(read("law/tarrant-scan.pdf")).rejects.toThrow(/scanned.*pages 1–2.*OCR/);
});

test("the opinion has its parts, whole paragraphs and no footnote marks", async () => {
  const { text, unreadablePages } = await read(OPINION);
  expect(headingsOf(text).filter((heading) => heading.startsWith("# "))).toEqual([
    "# Syllabus",
    "# Opinion of the Court",
  ]);
  expect(headingsOf(text)).toContain("#### Opinion of the Court, Part II-B-3");
  expect(text).not.toMatch(/^\p{Ll}|[¹²³⁴-⁹]|——/mu);
  // Its appendices are maps.
  expect(unreadablePages.map(({ page }) => page)).toEqual([29, 30]);
});

test("the chapter has its sections, and each procedure in a block of its own", async () => {
  const { text } = await read(CHAPTER);
  expect(headingsOf(text).filter((heading) => /^## 7\.\d /.test(heading))).toHaveLength(5);
  const listings = Array.from(text.matchAll(/^```\n(.*?)\n```$/gms), ([, code]) => code);
  expect(listings).toHaveLength(10);
  for (const code of listings) expect(code).toMatch(/^\p{L}+\([^()]*\):?(?:\n {4}.*)+$/u);
});

test("the paper's paragraphs are whole across columns, tables and pages", async () => {
  const { text } = await read(PAPER);
  const body = text.slice(text.indexOf("## INTRODUCTION"), text.indexOf("## CLINICAL"));
  const paragraphs = body.split("\n\n").filter((block) => block.length > 300 && !/^(?:\||Figure|Table)/.test(block));
  expect(paragraphs.length).toBeGreaterThan(15);
  for (const paragraph of paragraphs) expect(paragraph).toMatch(/^[\p{Lu}(].*\.$/u);
});
