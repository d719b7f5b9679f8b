import katex from "katex";
import { describe, expect, test } from "vitest";
import { type DocumentFormat, formatOfLanguage, formatOfPath } from "../../../src/core/documents/formats";
import { readText } from "../../../src/core/documents/read";

type Case = [name: string, source: string, clean: string];
const raw = String.raw;

function reads(reader: DocumentFormat["reader"], cases: Case[]): void {
  describe(reader, () => {
    test.each(cases)("%s", (_, source, clean) => {
      expect(readText(source, { reader }).text).toBe(clean);
      expect(readText(`\ufeff${source.replaceAll("\n", "\r\n")}`, { reader }).text).toBe(clean);
    });
  });
}

const page = (number: number, body: string): string => `Lease Law      Spring Term\n\n${body}\n\n${number}\n`;

reads("plain", [
  [
    "indented paragraphs",
    "    The tenant stayed on after the lease\nhad run out.  She paid rent every month.\n    The landlord took the money and made\nno protest.\n",
    "The tenant stayed on after the lease had run out. She paid rent every month.\n\nThe landlord took the money and made no protest.",
  ],
  [
    "line-end hyphens",
    "A break-clause lets either party termi-\nnate early, and this lease has a break-\nclause that is subject to pre-\nand post-conditions under the Anglo-\nWelsh rules.",
    "A break-clause lets either party terminate early, and this lease has a break-clause that is subject to pre- and post-conditions under the Anglo-Welsh rules.",
  ],
  [
    "running heads and page numbers in a sentence",
    [page(1, "The notice was served late, and so the"), page(2, "tenancy carried on.")].join("\f"),
    "The notice was served late, and so the tenancy carried on.",
  ],
  [
    "bullets",
    "There are two grounds for the appeal here:\n\n   o  The notice was served on the wrong\n      person.\n   o  It was late.",
    "There are two grounds for the appeal here:\n\n- The notice was served on the wrong person.\n- It was late.",
  ],
  ["invisible differences", "Cafe\u0301\u00a0re\u00adnt", "Café rent"],
  ["a diagram", "See:\n\n  +----+\n  | A  |\n  +----+", "See:\n\n  +----+\n  | A  |\n  +----+"],
  ["pasted HTML", "<p>Heat <b>flows</b>\ndownhill.</p><p>So it cools.</p>", "Heat flows downhill.\n\nSo it cools."],
  ["pasted Markdown", "See [the rule](https://example.org).", "See the rule."],
  ["signs that only look like tags", "If a <b and c> d, use List<T>.", "If a <b and c> d, use List<T>."],
]);

reads("markdown", [
  ["front matter and comments", "---\ntitle: T\n---\n<!--\n```\n-->\nOne <!-- x -->two.", "One two."],
  ["wrapped prose and lists", "One\ntwo.\n\n- a\n  b\n- c\n  - d", "One two.\n\n- a b\n- c\n  - d"],
  ["CJK lines", "所有権は\n大事です。\nRust です。", "所有権は大事です。 Rust です。"],
  ["quotations", "> One\n> two.\n>\n> Three.", "> One two.\n\n> Three."],
  [
    "links, images and attributes",
    'See [a *b*](x_(y) "t"), [c][d] and m[i][j].![e](f.png){: #g}\n\n[d]: https://example.org',
    "See a *b*, c and m[i][j].",
  ],
  ["an embedded image", `A ![](data:image/png;base64,${"A".repeat(2e6)}) b.`, "A b."],
  ["escaped brackets", raw`See [\[12\]](#r)(a).`, "See [12] (a)."],
  ["code", "Use `<b>`:\n\n```{.c x=1}\nif (a<b)  [x](y);\n\n\n```", "Use `<b>`:\n\n```c\nif (a<b)  [x](y);\n\n\n```"],
  ["indented code", "Run:\n\n    a  = 1\n      b\n\nDone.", "Run:\n\n```\na  = 1\n  b\n```\n\nDone."],
  [
    "maths",
    "If $a<b$ and $f[i](x) +\ny$ then\n$$\nc\n$$\nholds.",
    "If $a<b$ and $f[i](x) + y$ then\n$$\nc\n$$\nholds.",
  ],
  ["tables", "a | b\n--|--\n1 | 2", "a | b\n--|--\n1 | 2"],
  ["underlined headings", "Title\n=====\nText.", "# Title\nText."],
  ["admonitions", '??? note "Why"\n    It is\n    so.', "**Why**\n\nIt is so."],
  ["HTML", "A <em>big</em> Vec<T> &amp; 10<sup>5</sup>; no <script> here.", "A *big* Vec<T> & 10⁵; no <script> here."],
  [
    "blank lines after inline MathML",
    "Take <math><mi>v</mi></math>\n\n as given, and find <math><mi>p</mi></math>\n\n.\n\nIt is <math><mn>2</mn></math>\n\nNext.",
    "Take $v$ as given, and find $p$.\n\nIt is $2$\n\nNext.",
  ],
  [
    "backticks in the annotations of two formulas",
    ["a", "b"].map((x) => `Take <math><mi>${x}</mi><annotation encoding="StarMath">\`</annotation></math>.`).join(" "),
    "Take $a$. Take $b$.",
  ],
]);

reads("html", [
  [
    "the site around the text",
    '<head><title>T</title><style>p{}</style></head><nav>Home</nav><h2>Law<a href="#l">¶</a></h2><p>It\n holds.<script>x()</script><footer>©</footer>',
    "## Law\n\nIt holds.",
  ],
  ["the main element", "<div>Advert</div><main><p>Text &lt;b&gt;&nbsp;here</main>", "Text <b> here"],
  [
    "emphasis stays only on a label",
    "<p><b>Proof. </b>a<b> b </b>c<i></i><p><b>Steps</b></p>",
    "**Proof.** a b c\n\n**Steps**",
  ],
  ["lists", "<ol><li><p>a</p><li>b<ul><li>c</ul></ol><p>d", "1. a\n\n2. b\n   - c\n\nd"],
  ["tables", "<table><tr><th>a<th>b<tr><td>1<td><p>2</table>", "| a | b |\n| --- | --- |\n| 1 | 2 |"],
  [
    "code",
    '<pre><code class="language-c">if (a &lt; b)\n  <b>go</b>();\n</code></pre>',
    "```c\nif (a < b)\n  go();\n```",
  ],
  ["display maths", '<p>So <math display="block"><mi>x</mi></math> holds.', "So\n\n$$x$$\n\nholds."],
]);

reads("latex", [
  [
    "preamble, comments and labels",
    "\\documentclass{book}\n\\begin{document}\n\\section{A}\\label{a}\nUp 5\\% % why\n% note\nin all.\n\\end{document}\nx",
    "\\section{A}\nUp 5\\% in all.",
  ],
  [
    "environments",
    "\\begin{proof}\nWe have $a +\nb$, so\n\\begin{align}\n\\label{e}\n  a &= b\n\\end{align}\nas\nclaimed.\n\\end{proof}",
    "\\begin{proof}\nWe have $a + b$, so\n\\begin{align}\n  a &= b\n\\end{align}\nas claimed.\n\\end{proof}",
  ],
  ["verbatim", "\\begin{verbatim}\n5 %  2\n\\end{verbatim}", "\\begin{verbatim}\n5 %  2\n\\end{verbatim}"],
]);

reads("code", [["all but line ends", "\tif a:  # <b>\n\n\n\t\tb \n", "\tif a:  # <b>\n\n\n\t\tb \n"]]);

test.each([
  [
    "<mn>3</mn><mtext>.</mtext><mtext>20</mtext><mo>×</mo><msup><mtext>10</mtext><mn>8</mn></msup>",
    raw`3.20 \times 10^{8}`,
  ],
  [
    '<mfrac><mn>1</mn><mn>3</mn></mfrac><msubsup><mi fontstyle="italic">ωr</mi><mn>0</mn><mn>2</mn></msubsup>',
    raw`\frac{1}{3}\omega r_{0}^{2}`,
  ],
  ["<msup><mtext>9.8 m/s</mtext><mn>2</mn></msup>", raw`9.8\text{ m/s}^{2}`],
  [
    "<mi>sin</mi><mover><mi>x</mi><mo>¯</mo></mover><mo>&lt;</mo><mroot><mi>y</mi><mn>3</mn></mroot>",
    raw`\sin\overline{x} < \sqrt[3]{y}`,
  ],
  [
    "<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover><msup><msup><mi>e</mi><mi>a</mi></msup><mi>b</mi></msup>",
    raw`\sum_{i}^{n}{e^{a}}^{b}`,
  ],
  [
    "<mfenced><mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>0</mn></mtd></mtr></mtable></mfenced>",
    raw`\left(\begin{matrix} 1 & 0 \end{matrix}\right)`,
  ],
  ['<semantics><mi>x</mi><annotation encoding="application/x-tex">\\vec x</annotation></semantics>', raw`\vec x`],
])("MathML case %# becomes LaTeX that renders", (mathml, tex) => {
  expect(readText(`<math>${mathml}</math>`, { reader: "html" }).text).toBe(`$${tex}$`);
  expect(katex.renderToString(tex, { strict: "error" })).toContain("<math");
});

test("HTML that nests without end is refused", () => {
  expect(() => readText("<div>".repeat(5000), { reader: "html" })).toThrow("more than 600 tags deep");
});

test("formats come from the extension or the editor's language", () => {
  expect(["A.MD", "a.tex", "a.py", "a.png", "md", "a.constructor"].map(formatOfPath)).toEqual([
    { reader: "markdown" },
    { reader: "latex" },
    { reader: "code", codeLanguage: "python" },
    undefined,
    undefined,
    undefined,
  ]);
  expect(formatOfLanguage("plaintext")).toEqual({ reader: "plain" });
  expect(formatOfLanguage("plaintext", "a.tex")).toEqual({ reader: "latex" });
  expect(formatOfLanguage("nim", "a.txt")).toEqual({ reader: "code", codeLanguage: "nim" });
});
