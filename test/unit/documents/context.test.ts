import { expect, test } from "vitest";
import { cutPassages, MAX_WITH_CONTEXT_TOKENS } from "../../../src/core/documents/passages";
import { readText } from "../../../src/core/documents/read";
import { splitUnits } from "../../../src/core/documents/sentences";
import { estimateTokens } from "../../../src/core/documents/text";
import { cut } from "../../../src/core/task/range";
import { prose } from "./project";

const contexts = (source: string, reader: "markdown" | "latex" = "markdown") =>
  cutPassages(readText(source, { reader })).map(({ context }) => context);
const LEMMA = "**Lemma 2.** Every gas has a temperature.";

test("says where a passage is from, less what it shows itself", () => {
  const source = `---\ntitle: "Heat"\n---\n# Gases\n\n${prose(9)}\n\n## Work\n\n${prose(70)}\n\n${prose(70)}`;
  expect(contexts(source)).toEqual(["Heat", "Heat › Gases", "Heat › Gases › Work"]);
});

test("the later parts of a long proof bring the statement, and still fit", () => {
  const statement = "\\begin{theorem}\nEvery gas has a temperature.\n\\end{theorem}";
  const source = `${statement}\n\\begin{proof}\n${`${prose(100)}\n\n`.repeat(4)}\\end{proof}`;
  const [first, ...rest] = cutPassages(readText(source, { reader: "latex" }));
  expect(first?.context).toBeUndefined();
  expect(new Set(rest.map(({ context }) => context))).toEqual(new Set([statement]));
  for (const { text, context } of rest) expect(estimateTokens(context + text)).toBeLessThan(MAX_WITH_CONTEXT_TOKENS);
});

test("a proof that stands apart brings its statement", () => {
  expect(contexts(`${LEMMA}\n\n${prose(40)}\n\n*Proof.* ${prose(9)} ∎`).at(-1)).toBe(LEMMA);
});

test("a short cited lemma comes without its proof, and a long one not at all", () => {
  const citing = `\n\n*Proof.* ${prose(9)} ∎\n\nBy Lemma 2, ${prose(9, "air")}`;
  expect(contexts(LEMMA + citing).at(-1)).toBe(LEMMA);
  expect(contexts(`${LEMMA} ${prose(30)}${citing}`).at(-1)).toBeUndefined();
  const labelled = "\\begin{lemma}\\label{warm}\nIt is warm.\n\\end{lemma}\n\nBy Lemma \\ref{warm}, it rises.";
  expect(contexts(labelled, "latex").at(-1)).toBe("\\ref{warm}: \\begin{lemma}\nIt is warm.\n\\end{lemma}");
});

test("a statement that the passage repeats is withheld", () => {
  const sentence = "Every gas in a closed box has a temperature.";
  expect(contexts(`**Lemma 2.** ${sentence}\n\nRecall Lemma 2. ${sentence}`)).toEqual([undefined, undefined]);
});

test.each([
  ["So\n\n$$a = b$$\n\nwhere $b$ is fixed. Next.", ["So\n\n$$a = b$$\n\nwhere $b$ is fixed.", "Next."]],
  ["So\n$$a,$$\n$b$ being fixed, and\n$$c.$$\nNext.", ["So\n$$a,$$\n$b$ being fixed, and\n$$c.$$", "Next."]],
  ["So\n\n$$a$$\n\n- one item", ["So\n\n$$a$$", "one item"]],
])("a sentence runs on through its formula: %j", (text, units) => {
  expect(splitUnits(text, "markdown").map((unit) => cut(text, unit))).toEqual(units);
});
