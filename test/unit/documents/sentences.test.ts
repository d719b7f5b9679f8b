import { expect, test } from "vitest";
import { splitUnits } from "../../../src/core/documents/sentences";
import type { Syntax } from "../../../src/core/task/markup";
import { cut } from "../../../src/core/task/range";

/** Each unit lies between ‹ and ›. */
test.each<[Syntax, string]>([
  [
    "plain",
    "‹See Roe v. Acme Co., 12 U.S.C. § 3, e.g. Part 2.› ‹Dr. J. S. Mill agreed.› ‹Why?› ‹He said “no.”› ‹It ended.›",
  ],
  ["plain", "‹It sat in Washington, D.C.› ‹The rule is Fed. R. Civ. P. 50.› ‹It costs $3.50 or $4.›"],
  ["plain", "II. Analysis\n\n‹We affirm.›"],
  ["plain", "‹气体膨胀。›‹温度下降！›‹「なぜ？」と聞いた。›"],
  ["plain", "‹لماذا يبرد الغاز؟› ‹لأنه يتمدد.›"],
  ["markdown", "# Gas\n\n**Solution**\n\n‹Take $a. B$ here.› ‹Then\n\n$$x = 1. Y$$›\n\n‹So $y = 2.$› ‹Done.›"],
  ["markdown", "- ‹One.› ‹Two.›\n1. ‹Three›\n\n‹| a. B | c |›\n|---|---|"],
  ["markdown", "‹Run:›\n\n```py\n‹if a. B:›\n\n‹    c›\n```\n\n‹Done.›"],
  ["latex", "\\section{A}\n\\begin{proof}\n‹We have\n\\[ a \\]›\n\\item ‹It holds.›\n\\end{proof}"],
  ["code", "‹# One. Two.›\n\n‹    go()›  \n"],
])("%s: %j", (syntax, marked) => {
  const text = marked.replace(/[‹›]/g, "");
  expect(splitUnits(text, syntax).map((unit) => cut(text, unit))).toEqual(marked.match(/(?<=‹)[^›]*/g));
});
