import { expect, test } from "vitest";
import { findAtoms, type Syntax } from "../../../src/core/task/markup";
import { cut } from "../../../src/core/task/range";

test.each<[Syntax, string, string[]]>([
  ["markdown", "Let $x^2$ and \\(y\\) be `a$b`.", ["$x^2$", "\\(y\\)", "`a$b`"]],
  ["plain", "It cost $5 and then $10, or US$20.", []],
  ["markdown", "A \\$ sign and $$a\\\\[2pt]b$$", ["$$a\\\\[2pt]b$$"]],
  ["latex", "``quoted'' $ a $ \\[ x \\\\[1ex] y \\]", ["$ a $", "\\[ x \\\\[1ex] y \\]"]],
  ["markdown", "```py\nx = '$a$'\n\n```\nafter", ["```py\nx = '$a$'\n\n```"]],
  ["plain", "Title\n~~~~~\n\nText with $x$.", ["$x$"]],
  ["markdown", "An open $ sign\n\nand another$", []],
  ["code", "echo $a$b", []],
])("atoms of %s: %j", (syntax, text, expected) => {
  expect(findAtoms(text, syntax).map((atom) => cut(text, atom))).toEqual(expected);
});

test("a flood of unclosed brackets does not stall it", () => {
  expect(findAtoms("\\[ \\( ".repeat(200_000), "markdown")).toEqual([]);
});
