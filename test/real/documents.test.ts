import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parquetWriteBuffer } from "hyparquet-writer";
import katex from "katex";
import { expect, test } from "vitest";
import { formatOfPath } from "../../src/core/documents/formats";
import { cutPassages, MAX_PASSAGE_TOKENS, MAX_WITH_CONTEXT_TOKENS } from "../../src/core/documents/passages";
import { readText } from "../../src/core/documents/read";
import { readDocumentFile } from "../../src/core/documents/read-file";
import { skipReason } from "../../src/core/documents/suitability";
import { estimateTokens } from "../../src/core/documents/text";
import { findAtoms } from "../../src/core/task/markup";
import { cut } from "../../src/core/task/range";
import { REPOSITORY } from "../rigs/editor";
import { cli } from "../support/cli";
import { sharedPath } from "../support/files";
import { docx, epub, paragraph, run } from "../unit/documents/packages";
import { project } from "../unit/documents/project";

const corpus = sharedPath("corpus");

type Expected = Record<string, { contains: string[]; omits: string[]; noTextLayer?: boolean }>;
const expected = JSON.parse(readFileSync(join(corpus, "expected.json"), "utf8")) as Expected;
const everyFile = readdirSync(corpus, { recursive: true, encoding: "utf8" }).filter((file) => /[/\\]/.test(file));
const files = everyFile.filter(formatOfPath);
const read = (file: string) => readDocumentFile(join(corpus, file));
const size = (passages: { text: string }[]): number => passages.reduce((sum, { text }) => sum + text.length, 0);
const PHYSICS = "science/physics-bernoulli.md";

interface Row {
  text: string;
  context?: string;
  skip?: string;
}

test.each(everyFile.filter((file) => !expected[file]?.noTextLayer))("extract reads %s as expected", async (file) => {
  const { code, out } = await cli(["extract", join(corpus, file)]);
  expect(code).toBe(0);
  const rows = out
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Row);
  const { contains = [], omits = [] } = expected[file] ?? {};
  const texts = rows.map(({ text }) => text.replace(/\s+/g, " "));
  const found = (phrase: string): boolean => texts.some((text) => text.includes(phrase));
  expect(contains.filter((phrase) => !found(phrase))).toEqual([]);
  expect(omits.filter(found)).toEqual([]);

  const used = rows.filter(({ skip }) => !skip);
  expect(used.filter(({ text, context = "" }) => estimateTokens(context + text) > MAX_WITH_CONTEXT_TOKENS)).toEqual([]);
  if (file.startsWith("no-reasoning")) expect(size(used) / size(rows)).toBeLessThan(0.1);
  else expect(size(used) / size(rows)).toBeGreaterThan(0.7);
});

test.each(everyFile.filter((file) => expected[file]?.noTextLayer))("extract names %s as a scan", async (file) => {
  const result = await cli(["extract", join(corpus, file)]);
  expect(result).toMatchObject({ code: 1, out: "", err: expect.stringMatching(/scanned.*pages? 1/) });
});

test.each(files)("%s maps back exactly and gives passages that fit", async (file) => {
  const { document, source } = await read(file);
  const formulas = findAtoms(document.text, document.syntax).filter(({ kind }) => kind === "maths");
  const astray = Array.from(document.text.matchAll(/\p{L}+/gu)).filter(({ 0: word, index }) => {
    const written = cut(source, document.toSource({ start: index, end: index + word.length }));
    const converted = formulas.some(({ start, end }) => start <= index && index < end);
    const reworded = document.text.endsWith("```", index) || /\[link|:(?:numref|cite|eq):/.test(written);
    return (
      !converted &&
      !reworded &&
      written.replace(/-?\s+(?:> )?/g, "") !== word &&
      !/^\s*(?:```|!!!|\?\?\?)/.test(written)
    );
  });
  expect(astray.map(([word]) => word)).toEqual([]);

  const passages = cutPassages(document);
  expect(passages.filter(({ text }) => estimateTokens(text) > MAX_PASSAGE_TOKENS)).toEqual([]);
  // A textbook's chapter rightly loses its unanswered exercises.
  const expository = passages.filter((passage) => !skipReason(passage)?.includes("exercises without solutions"));
  const skipped = size(expository.filter(skipReason)) / size(expository);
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

test("the libraries that load on first use also work in the built command line", () => {
  const text = "Heat rises.";
  const folder = project({
    "in/a.csv": `text\n${text}`,
    "in/a.docx": docx(paragraph(run(text))),
    "in/a.epub": epub(["a.html"], { "book/a.html": `<p>${text}</p>` }),
    "in/a.parquet": new Uint8Array(parquetWriteBuffer({ columnData: [{ name: "text", data: [text] }] })),
  });
  const program = join(REPOSITORY, "dist", "cli.js");
  const out = execFileSync(process.execPath, [program, "extract", "in/a.*"], { cwd: folder, stdio: "pipe" });
  const rows = out.toString().trim().split("\n");
  expect(rows.map((row) => (JSON.parse(row) as Row).text)).toEqual([text, text, text, text]);
});

test("the built command line reads the whole corpus as the source does", async () => {
  const args = ["extract", corpus];
  const built = spawnSync(process.execPath, [join(REPOSITORY, "dist", "cli.js"), ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const { code, out } = await cli(args);
  expect(out).toContain(".pdf");
  expect([built.status, built.stdout === out]).toEqual([code, true]);
});
