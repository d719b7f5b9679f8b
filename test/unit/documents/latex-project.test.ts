import { symlinkSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { expect, test } from "vitest";
import { readText } from "../../../src/core/documents/read";
import { cut } from "../../../src/core/task/range";
import { findDocuments } from "../../../src/core/workflows/find-documents";
import { extractAll, project } from "./project";

const tex = String.raw;
const BOOK = {
  "book.tex": tex`\documentclass{book}\usepackage{amsmath,signs}\input{defs}\title{Heat}
\begin{document}
\chapter{Gases}
Opening words.
\include{a/gases}
% \input{draft}
Closing words.
\chapter{Exercises}
\input a/sums
\end{document}`,
  "signs.sty": tex`\newcommand{\set}[1]{\mathbb{#1}}\newcommand{\unused}{u}`,
  "defs.tex": tex`\def\R{\set{R}} Not text.`,
  "a/gases.tex": tex`Take $x \in \R$. \input{book}`,
  "a/sums.tex": "\\section{Sums}\nAdd them.",
  "draft.tex": "Unfinished.",
};

test("follows \\input in order, and each passage leads to its own file", async () => {
  const { found, warnings } = await extractAll(join(project(BOOK), "book.tex"), { skipSections: ["exercises"] });
  expect(
    found.map(({ path, passage, skip }) => [basename(path), passage.section, skip?.startsWith("Left out")]),
  ).toEqual([
    ["book.tex", "Gases", false],
    ["gases.tex", "Gases", false],
    ["book.tex", "Gases", false],
    ["book.tex", "Exercises", true],
    ["sums.tex", "Sums", true],
  ]);
  for (const { source, document, passage } of found) expect(cut(source, document.toSource(passage))).toBe(passage.text);
  expect(found[1]?.passage.context).toBe("Heat › Gases");
  expect(found[1]?.passage.macros).toEqual({ "\\R": tex`\set{R}`, "\\set": tex`\mathbb{#1}` });
  expect(warnings).toEqual([]);
});

test("a folder gives the book, and not its chapters again", async () => {
  const folder = project(BOOK);
  const found = await findDocuments([folder]);
  expect(found.map((path) => relative(folder, path))).toEqual(["book.tex", "draft.tex"]);
});

test("nothing outside the main file's folder is read", async () => {
  const folder = project({ "private.tex": "Private.", "book/a.tex": "Inside." });
  symlinkSync(join(folder, "private.tex"), join(folder, "book/link.tex"));
  const main = ["../private", join(folder, "private"), "link", "gone", "a"]
    .map((name) => tex`\input{${name}}`)
    .join("\n");
  writeFileSync(join(folder, "book/main.tex"), main);
  const { texts, warnings } = await extractAll(join(folder, "book/main.tex"));
  expect(texts).toEqual(["Inside."]);
  expect(warnings.map((warning) => warning.includes("lies outside"))).toEqual([true, true, true, false]);
});

test("nesting has a limit", async () => {
  const chain = Array.from({ length: 30 }, (_, index) => [`${index}.tex`, tex`Part ${index}. \input{${index + 1}}`]);
  const { texts, warnings } = await extractAll(join(project(Object.fromEntries(chain)), "0.tex"));
  expect(texts).toHaveLength(21);
  expect(warnings).toEqual([expect.stringContaining("more than 20 deep")]);
});

test("a buffer's own macros are collected, and leave its text", () => {
  const source = tex`\newcommand*\half{\frac{1}{2}} % \def\no{n}
\DeclareMathOperator*{\argmax}{arg\,max}
\DeclarePairedDelimiter{\abs}{\lvert}{\rvert}
\providecommand{\half}{h}
\newcommand{\norm}[2][2]{|#2|_#1}
\let\eps\varepsilon
Text.`;
  const { text, macros } = readText(source, { reader: "latex" });
  expect(text).toBe("Text.");
  expect(macros).toEqual({
    "\\half": tex`\frac{1}{2}`,
    "\\argmax": tex`\operatorname*{arg\,max}`,
    "\\abs": tex`\left\lvert #1 \right\rvert`,
    "\\eps": tex`\varepsilon`,
  });
});
