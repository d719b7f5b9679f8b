import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import katex from "katex";
import { expect, test } from "vitest";
import type { Passage } from "../../src/core/documents/document";
import { formatOfPath } from "../../src/core/documents/formats";
import { cutPassages, MAX_PASSAGE_TOKENS } from "../../src/core/documents/passages";
import { readText } from "../../src/core/documents/read";
import { readDocumentFile } from "../../src/core/documents/read-file";
import { skipReason } from "../../src/core/documents/suitability";
import { estimateTokens } from "../../src/core/documents/text";
import { findAtoms } from "../../src/core/task/markup";
import { cut } from "../../src/core/task/range";

const shared = process.env.GOLDEN_GOOSE_SHARED;
if (!shared) throw new Error("Set GOLDEN_GOOSE_SHARED to the folder that holds corpus/.");
const corpus = join(shared, "corpus");

type Expected = Record<string, { contains: string[]; omits: string[] }>;
const expected = JSON.parse(readFileSync(join(corpus, "expected.json"), "utf8")) as Expected;
const files = readdirSync(corpus, { recursive: true, encoding: "utf8" }).filter(
  (file) => /[/\\]/.test(file) && formatOfPath(file),
);
const read = (file: string) => readDocumentFile(join(corpus, file));
const size = (passages: Passage[]): number => passages.reduce((sum, { text }) => sum + text.length, 0);
const PHYSICS = "science/physics-bernoulli.md";

test.each(Object.entries(expected).filter(([file]) => formatOfPath(file)))(
  "%s is as expected",
  async (file, { contains, omits }) => {
    const passages = cutPassages((await read(file)).document);
    const found = (phrase: string): boolean => passages.some(({ text }) => text.includes(phrase));
    expect(contains.filter((phrase) => !found(phrase))).toEqual([]);
    expect(omits.filter(found)).toEqual([]);
  },
);

test.each(files)("%s maps back exactly and gives passages that fit", async (file) => {
  const { document, source } = await read(file);
  const formulas = findAtoms(document.text, document.syntax).filter(({ kind }) => kind === "maths");
  const astray = Array.from(document.text.matchAll(/\p{L}+/gu)).filter(({ 0: word, index }) => {
    const written = cut(source, document.toSource({ start: index, end: index + word.length }));
    const converted = formulas.some(({ start, end }) => start <= index && index < end);
    return !converted && written.replace(/-?\s+(?:> )?/g, "") !== word && !/^\s*(?:```|!!!|\?\?\?)/.test(written);
  });
  expect(astray.map(([word]) => word)).toEqual([]);

  const passages = cutPassages(document);
  expect(passages.filter(({ text }) => estimateTokens(text) > MAX_PASSAGE_TOKENS)).toEqual([]);
  const skipped = size(passages.filter(skipReason)) / size(passages);
  if (file.startsWith("no-reasoning")) expect(skipped).toBeGreaterThan(0.9);
  else expect(skipped).toBeLessThan(0.2);
});

test("every MathML formula of the textbook is kept and renders, and its worked example is one passage", async () => {
  const { document, source } = await read(PHYSICS);
  const formulas = findAtoms(document.text, "markdown").map((atom) =>
    cut(document.text, atom).replace(/^\$+|\$+$/g, ""),
  );
  expect(formulas).toHaveLength(source.split("<math").length - 1);
  for (const tex of formulas) expect(katex.renderToString(tex, { strict: "error" })).toContain("<math");
  const example = cutPassages(document).find(({ text }) => text.startsWith("**Calculating Pressure"));
  expect(example?.text).toMatch(/\$1\.01 \\times 10\^\{5\}[^\n]*\$ \([^]*\*\*Solution\*\*[^]*\*\*Discussion\*\*/);
});

test.each([PHYSICS, "security/rfc6749.txt", "law/reagan-v-aiken.html"])("5 MB of %s takes seconds", async (file) => {
  const { source } = await read(file);
  const started = performance.now();
  cutPassages(readText(source.repeat(5e6 / source.length), formatOfPath(file) ?? { reader: "plain" }));
  expect(performance.now() - started).toBeLessThan(20_000);
});
