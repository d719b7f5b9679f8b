import { describe, expect, test } from "vitest";
import type { Passage } from "../../../src/core/documents/document";
import type { DocumentFormat } from "../../../src/core/documents/formats";
import { cutPassages } from "../../../src/core/documents/passages";
import { readText } from "../../../src/core/documents/read";
import { findPassage, passageFromSelection } from "../../../src/core/documents/selection";
import { sizeProblem, skipReason } from "../../../src/core/documents/suitability";

type Reader = DocumentFormat["reader"];
const prose = (sentences: number): string => "The gas cools as it expands. ".repeat(sentences).trim();
const passagesOf = (source: string, reader: Reader): Passage[] => cutPassages(readText(source, { reader }));

describe("cutPassages", () => {
  const theorem = `\\begin{lemma}\n${prose(3)}\n\\end{lemma}\n\n\\begin{proof}\n${prose(50)}\n\n${prose(50)}\n\\end{proof}`;
  const definition = `def f():\n${"    total += step\n\n".repeat(60)}    return total`;
  test.each<[string, Reader, string[]]>([
    ["at headings", "markdown", [`# A\n\n## B\n\n${prose(3)}`, `## C\n\n${prose(3)}`]],
    ["between theorems, each with its proof", "latex", [`Let $k$ be a field.\n\n${theorem}`, theorem]],
    [
      "after a formula and its explanation",
      "markdown",
      [`${prose(60)} So\n\n$$a = b$$\n\nwhere ${prose(30)}`, prose(60)],
    ],
    [
      "after a proof of several paragraphs",
      "markdown",
      [`**Theorem.** ${prose(3)}\n\n*Proof.* ${prose(3)}\n\n${prose(3)} ∎`, prose(30)],
    ],
    ["between functions", "code", [definition, definition]],
  ])("cuts %s", (_, reader, parts) => {
    expect(passagesOf(parts.join("\n\n"), reader).map(({ text }) => text)).toEqual(parts);
  });

  test("a worked example is one passage, in its section", () => {
    const source = `<h1>Gas</h1><p>${prose(30)}<div class="example"><p>${prose(60)}<p>${prose(60)}</div><p>After.`;
    expect(passagesOf(source, "html").map(({ text, section }) => [text, section])).toEqual([
      [`# Gas\n\n${prose(30)}`, "Gas"],
      [`${prose(60)}\n\n${prose(60)}`, "Gas"],
      ["After.", "Gas"],
    ]);
  });
});

describe("passageFromSelection", () => {
  /** The selection lies between « and ». */
  function select(marked: string, reader: Reader = "markdown"): Passage {
    const range = { start: marked.indexOf("«"), end: marked.indexOf("»") - 1 };
    return passageFromSelection(readText(marked.replace(/[«»]/g, ""), { reader }), range);
  }

  test.each([
    ["One tw«o\r\n<b>three</b> fo»ur five.", "two **three** four"],
    ["So $a «+ b$ and $c» + d$ hold.", "$a + b$ and $c + d$"],
    ["所有«権は大»事です。", "権は大"],
    ["Do «this:\n\n```py\na = »1\nb = 2\n```\n\nEnd.", "this:\n\n```py\na = 1\nb = 2\n```"],
    ["# A\n\nOne.\n\n# B\n\nTw«»o.", "# B\n\nTwo."],
  ])("%j", (marked, text) => expect(select(marked).text).toBe(text));

  test("inside a code block it gives whole lines of code", () => {
    expect(select("```py\nif a:\n    b «= 1\n    c» = 2\n```")).toMatchObject({
      text: "    b = 1\n    c = 2",
      syntax: "code",
      codeLanguage: "py",
    });
  });

  test("no text is an error", () => {
    expect(() => select("One. <!-- «note» --> Two.")).toThrow("only white space or markup");
    expect(() => select("«»")).toThrow("no text");
  });
});

test("findPassage takes the nearest occurrence", () => {
  const document = readText("<p>same</p><p>other</p><p>same</p>", { reader: "html" });
  expect(findPassage(document, "same")).toEqual({ start: 0, end: 4 });
  expect(findPassage(document, "same", 24)).toEqual({ start: 13, end: 17 });
  expect(findPassage(document, "gone")).toBeUndefined();
});

test.each([
  ["The gas expands. Therefore it must cool down.", undefined],
  ["气体膨胀做功。所以温度下降了。", undefined],
  ["Too few.", "The passage is too short: 8 characters, and a task needs at least 40. Select two or more sentences."],
  [
    "a".repeat(12_001),
    "The passage is too long: 12,001 characters, and the limit is 12,000 characters. Select one argument, proof or function.",
  ],
])("sizeProblem case %#", (text, problem) => expect(sizeProblem({ text, syntax: "plain" })).toBe(problem));

test.each<[Reader, string, string | undefined]>([
  ["plain", prose(10), undefined],
  ["plain", prose(2), "Too short to hold a step of reasoning."],
  ["plain", "1. Leases ........ 4\n".repeat(20), "No reasoning: a table of contents."],
  ["markdown", `## 1.2.0 - 2020-01-01\n\n- ${prose(10)}`, "No reasoning: a changelog."],
  ["markdown", "- Smith, J. On leases. 1999.\n".repeat(20), "No reasoning: a list of references."],
  ["markdown", "- [Heat and work](a.md)\n".repeat(20), "No reasoning: a list of titles."],
  ["code", "import numpy as np\n".repeat(20), "No reasoning: imports."],
])("skipReason case %#", (reader, source, reason) =>
  expect(passagesOf(source, reader).map(skipReason)).toEqual([reason]),
);

test.each([
  ["No. 12\n\nJane Roe, et al.,\n\nAppellants\nv.\nWidget Co., Inc.,\n\nAppellee", "Jane Roe v. Widget Co."],
  ["As was held in Roe v. Widget, the term is waived.", undefined],
])("the case name of %j", (opening, title) => {
  expect(readText(`${opening}\n\n${prose(10)}`, { reader: "plain" }).title).toBe(title);
});

test.each([
  ["Glossary", prose(10), 'No reasoning: the section "Glossary".'],
  ["Exercises", prose(10), "No reasoning: exercises without solutions."],
  ["Exercises", `${prose(5)}\n\nSolution: ${prose(5)}`, undefined],
])("a section headed %s, case %#", (heading, text, reason) => {
  expect(skipReason(passagesOf(`# ${heading}\n\n${text}`, "markdown")[0])).toBe(reason);
});
