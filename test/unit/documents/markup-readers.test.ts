import { describe, expect, test } from "vitest";
import { readText } from "../../../src/core/documents/read";
import { cut } from "../../../src/core/task/range";

test.each([
  ["=====\nHeat\n=====\n\nGas\n---\n\nIt\ncools.\n\nAir\n---", "# Heat\n\n## Gas\n\nIt cools.\n\n## Air"],
  ["Use ``a*b``, :math:`x^2`, :func:`~go` and `this <http://a.b>`_ [1]_.", "Use `a*b`, $x^2$, `go` and this."],
  ["Run::\n\n    if a:\n        b``c``\n\nDone.", "Run:\n\n```\nif a:\n    b``c``\n```\n\nDone."],
  [".. code-block:: c\n   :linenos:\n\n   int a;\n\n   int b;\n\nDone.", "```c\nint a;\n\nint b;\n```\n\nDone."],
  [".. _top:\n\n.. a comment\n   goes on\n\n.. toctree::\n\n   one\n\nText.", "Text."],
  [".. note:: Mind\n   this.\n\n    And this.", "**Note.** Mind this.\n\nAnd this."],
  [".. figure:: a.png\n   :width: 5\n\n   A pump.", "A pump."],
  [".. math::\n   a &= b \\\\\n   &= c\n\n   d", "$$\\begin{aligned}a &= b \\\\ &= c\\end{aligned}$$\n\n$$d$$"],
  [".. math:: a\n   :label: eq_a\n\nBy :eq:`eq_a`.", "$$a \\tag{eq-a}$$\n\nBy (eq-a)."],
  ["#. One\n   more.\n#. Two.\n\nTerm\n   Meaning.", "1. One more.\n1. Two.\n\nTerm\n\nMeaning."],
  [">>> 1 + 1\n2", "```\n>>> 1 + 1\n2\n```"],
])("reStructuredText %j", (source, text) => expect(readText(source, { reader: "restructured" }).text).toBe(text));

test.each([
  ["(See [\\[link\\]](#a).)\n\n![Pump](p.png){: #a}", "(See the figure.)"],
  ["[[link]](/m1#x)(b) shows it.", "Part (b) of the figure shows it."],
  ['As in [[link]](#e).\n\n<div data-type="example" id="e">Go.</div>', "As in the example.\n\nGo."],
  ["See :numref:`sec_a` :cite:`Li.2020`.", "See another section [Li.2020]."],
])("a cross-reference reads as words: %j", (source, text) => {
  expect(readText(source, { reader: "markdown" }).text).toBe(text);
});

describe("notebooks", () => {
  const cells = [
    { cell_type: "markdown", source: ["# Heat\n", "\n", 'It "cools"\r\n', "as $\\alpha$ grows."] },
    { cell_type: "code", outputs: [{ text: ["42"], data: { "image/png": "AAAA" } }], source: "if a:\n\tprint(a)" },
    { cell_type: "code", source: [] },
    { cell_type: "raw", source: ["\\newpage"] },
  ];
  const source = JSON.stringify({ cells, metadata: { language_info: { name: "python" } } }, null, 1);

  test("keep prose and code, drop outputs, and map into the JSON", () => {
    const document = readText(source, { reader: "notebook" });
    expect(document.text).toBe('# Heat\n\nIt "cools" as $\\alpha$ grows.\n\n```python\nif a:\n\tprint(a)\n```');
    const start = document.text.indexOf("grows");
    expect(cut(source, document.toSource({ start, end: start + 5 }))).toBe("grows");
  });

  test.each([
    [source.slice(0, 60), "corrupt"],
    ["[".repeat(100_000), "corrupt"],
    ["{}", "not a Jupyter notebook"],
  ])("name what is wrong, case %#", (broken, cause) => {
    expect(() => readText(broken, { reader: "notebook" })).toThrow(cause);
  });
});
