import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cutPassages, MAX_PASSAGE_TOKENS } from "../../../src/core/documents/passages";
import { readText } from "../../../src/core/documents/read";
import { splitUnits } from "../../../src/core/documents/sentences";
import { estimateTokens } from "../../../src/core/documents/text";
import { findAtoms } from "../../../src/core/task/markup";
import { cut, type Range } from "../../../src/core/task/range";

const WORD = "@";
const PIECES = [
  ...[
    WORD,
    WORD,
    WORD,
    " ",
    "  ",
    "\n",
    "\r\n",
    "\n\n",
    ". ",
    "😀",
    "漢字。",
    "\f",
    "\t",
    "\n# ",
    "\n- ",
    "\n> ",
    "\n    ",
  ],
  ...["<b>@</b>", "<p>", "</p>", "<li>", "<br>", "&amp;", "<!-- c -->", "[@](u)", "$x + y$", "\n\n$$a. B$$\n\n", "`c`"],
  ...["\n```\n@\n```\n", "% c\n", "\\label{l}", "<math><mi>x</mi></math>", "<table><tr><td>@<td>b<tr><td>c</table>"],
  "The rule holds here. ".repeat(120),
];

/** Markup in any order, with numbered words that each occur once. */
const sources = fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: "max" }).map((pieces) => {
  let count = 0;
  return pieces.join("").replaceAll(WORD, () => ` w${count++}w `);
});
const forAll = (check: (source: string) => void): void =>
  fc.assert(fc.property(sources, check), { seed: 7, numRuns: 200 });
const inOrder = (ranges: Range[]): boolean =>
  ranges.every(({ start, end }, index) => start < end && start >= (ranges[index - 1]?.end ?? 0));

describe.each(["plain", "markdown", "html", "latex", "code"] as const)("%s", (reader) => {
  test("a word maps to itself in both directions", () => {
    forAll((source) => {
      const document = readText(source, { reader });
      for (const { 0: word, index } of document.text.matchAll(/w\d+w/g)) {
        const clean = { start: index, end: index + word.length };
        const written = { start: source.indexOf(word), end: source.indexOf(word) + word.length };
        expect(document.toSource(clean)).toEqual(written);
        expect(document.fromSource(written)).toEqual(clean);
      }
    });
  });

  test("passages cover the text once, fit, and split no formula or code block", () => {
    forAll((source) => {
      const document = readText(source, { reader });
      const passages = cutPassages(document);
      const atoms = findAtoms(document.text, document.syntax);
      expect(inOrder(passages)).toBe(true);
      expect(
        passages
          .map(({ text }) => text)
          .join("")
          .replace(/\s/g, ""),
      ).toBe(document.text.replace(/\s/g, ""));
      for (const passage of passages) {
        expect(passage.text).toBe(cut(document.text, passage));
        expect(atoms.filter((atom) => atom.start < passage.start && passage.start < atom.end)).toEqual([]);
        expect(inOrder(splitUnits(passage.text, passage.syntax))).toBe(true);
        const uncuttable = reader === "code" || atoms.some((atom) => atom.end - atom.start > 2000);
        expect(uncuttable || estimateTokens(passage.text) <= MAX_PASSAGE_TOKENS).toBe(true);
      }
    });
  });
});
