import { join } from "node:path";
import katex from "katex";
import { describe, expect, test } from "vitest";
import { readDocumentFile } from "../../../src/core/documents/read-file";
import { MAX_UNPACKED_BYTES } from "../../../src/core/documents/readers/archive";
import { GooseError } from "../../../src/core/errors";
import { docx, epub, paragraph, run, style, zip } from "./packages";
import { extractFile, project } from "./project";

const read = (name: string, bytes: Buffer | string) => readDocumentFile(join(project({ [name]: bytes }), name));
const wordText = async (body: string, styles?: string): Promise<string> =>
  (await read("a.docx", docx(body, styles))).document.text;
const COURIER = `<w:rFonts w:ascii="Courier New"/>`;

describe("DOCX", () => {
  test("drops field codes, comments, deleted and hidden text, and footnotes", async () => {
    const mark = (type: string): string => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
    const runs = [
      run("See clause "),
      `${mark("begin")}<w:r><w:instrText>PAGEREF x</w:instrText></w:r>${mark("separate")}${run("4")}${mark("end")}`,
      `<w:r><w:footnoteReference w:id="1"/></w:r><w:r><w:commentReference w:id="1"/></w:r>`,
      `<w:del><w:r><w:delText> never</w:delText></w:r></w:del><w:ins>${run(" and ")}</w:ins>`,
      run("a note to self", "<w:vanish/>"),
      `<w:moveFrom>${run("table ")}</w:moveFrom><w:moveTo>${run("table ")}</w:moveTo>`,
      `<w:fldSimple w:instr="SEQ Table">${run("2")}</w:fldSimple>${run(".")}`,
    ];
    expect(await wordText(paragraph(runs.join("")))).toBe("See clause 4 and table 2.");
  });

  test("knows headings, contents and code by style or by font", async () => {
    const styles = [
      style("A", "Kapitel", `<w:pPr><w:outlineLvl w:val="0"/></w:pPr>`),
      style("B", "HeadA"),
      style("C", "toc 1"),
      style("D", "Typed", `<w:rPr>${COURIER}</w:rPr>`),
      style("E", "Typed wide", `<w:basedOn w:val="D"/>`),
      style("F", "CodeCaption"),
    ];
    const body = [
      paragraph(run("Loops 3"), "C") + paragraph(run("Loops"), "A") + paragraph(run("While"), "B"),
      paragraph(run("while a &lt; b:"), "D") + paragraph("", "D") + paragraph(run("    a += 1"), "E"),
      paragraph(run("A loop that ends with ") + run("a", COURIER), "F"),
      paragraph(run("print(a)", COURIER)),
    ];
    expect(await wordText(body.join(""), styles.join(""))).toBe(
      "# Loops\n\n## While\n\n```\nwhile a < b:\n\n    a += 1\n```\n\nA loop that ends with `a`\n\n```\nprint(a)\n```",
    );
  });

  test("a brief typed wholly in Courier is prose", async () => {
    expect(await wordText(paragraph(run("The appeal fails.", COURIER)))).toBe("The appeal fails.");
  });

  const m = (name: string, ...inside: string[]): string => `<m:${name}>${inside.join("")}</m:${name}>`;
  const x = (text: string): string => m("r", m("t", text));
  test.each([
    [m("f", m("num", x("α")), m("den", x("2"))) + x("&lt;1"), String.raw`\frac{\alpha}{2}<1`],
    [m("sSup", m("e", m("d", m("e", x("a+b")))), m("sup", x("2"))), String.raw`\left(a+b\right)^{2}`],
    [m("rad", m("deg", x("3")), m("e", x("𝑥"))), String.raw`\sqrt[3]{x}`],
    [m("nary", m("naryPr", `<m:chr m:val="∑"/>`), m("sub", x("i")), m("e", x("i"))), String.raw`\sum_{i} i`],
    [m("func", m("fName", x("sin")), m("e", m("acc", m("e", x("θ"))))), String.raw`\sin \hat{\theta}`],
    [m("m", m("mr", m("e", x("1")), m("e", x("0")))), String.raw`\begin{matrix} 1 & 0 \end{matrix}`],
  ])("keeps equation %#", async (equation, tex) => {
    const body = paragraph(run("So ") + m("oMath", equation)) + paragraph(m("oMathPara", m("oMath", equation)));
    expect(await wordText(body)).toBe(`So $${tex}$\n\n$$${tex}$$`);
    expect(katex.renderToString(tex)).toContain("<math");
  });

  test("a long book is read whole, with a field that spans many paragraphs", async () => {
    const mark = (type: string): string => paragraph(`<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`);
    const lines = Array.from({ length: 6000 }, (_, index) => `Step ${index} ${"follows ".repeat(40)}here.`);
    const body = lines.map((line) => paragraph(run(line)));
    const marked = [mark("begin"), mark("separate"), ...body.slice(0, 3000), mark("end"), ...body.slice(3000)];
    expect((await wordText(marked.join(""))).split("\n\n")).toEqual(lines);
  });

  test("only emphasis that is a label stays", async () => {
    const runs = run("Proof.", "<w:i/>") + run(" It is ") + run("very", "<w:b/>") + run(" warm.");
    expect(await wordText(paragraph(runs))).toBe("*Proof.* It is very warm.");
  });

  test("reads a 70 MB file of pictures, and its source is its text", async () => {
    const pictures = { "word/media/image1.png": new Uint8Array(70 * 1024 * 1024) };
    const { document, source } = await read("a.DOCX", docx(paragraph(run("Heat rises.")), "", pictures));
    expect([document.text, source]).toEqual(["Heat rises.", "Heat rises."]);
    expect(document.toSource({ start: 5, end: 10 })).toEqual({ start: 5, end: 10 });
  });
});

describe("EPUB", () => {
  test("follows the spine, drops notes, and looks for chapters only inside the book", async () => {
    const book = epub(["z%20first.xhtml", "../../outside.html", "../a.xhtml"], {
      "a.xhtml": "<h1>Two</h1><div><h1>Two</h1><p>Then it cools.</p></div>",
      "book/z first.xhtml": `<h1>One</h1><p>It<a epub:type="noteref">1</a> warms.</p><aside epub:type="footnote">Id.</aside>`,
    });
    const { found, texts, warnings } = await extractFile("a.epub", book);
    expect(texts).toEqual(["# One\n\nIt warms.", "# Two\n\nThen it cools."]);
    expect(found[0]?.passage.context).toBe("Heat & Work");
    expect(warnings).toEqual([expect.stringContaining("../outside.html is missing")]);
  });

  test("scrambled fonts are no obstacle, but scrambled chapters are", async () => {
    const locking = (name: string): Buffer =>
      epub(["a.xhtml"], {
        "book/a.xhtml": "<p>Open.</p>",
        "META-INF/encryption.xml": `<encryption><enc:CipherReference URI="book/${name}"/></encryption>`,
      });
    expect((await read("a.epub", locking("font.otf"))).source).toBe("Open.");
    await expect(read("a.epub", locking("a.xhtml"))).rejects.toThrow("encrypted (DRM)");
  });
});

const SOUND = docx(paragraph(run("Heat rises.")));
const COMPOUND = Buffer.from("d0cf11e0a1b11ae1", "hex");

/** The first entry's header says that it unpacks to this size. */
function claiming(size: number): Buffer {
  const bytes = Buffer.from(SOUND);
  bytes.writeUInt32LE(size, bytes.indexOf("504b0102", 0, "hex") + 24);
  return bytes;
}

test.each([
  ["a.docx", "", "is empty"],
  ["a.pdf", "", "is empty"],
  ["a.docx", SOUND.subarray(0, 200), "corrupt"],
  ["a.docx", "Plain words.", "not really a Word document"],
  ["a.docx", zip({ "word/document.xml": "<w:document><w:body>" }), "corrupt"],
  ["a.docx", Buffer.concat([COMPOUND, Buffer.from("EncryptedPackage", "utf16le")]), "is encrypted. Open it"],
  ["a.docx", COMPOUND, "old .doc format"],
  ["a.docx", docx(paragraph("")), "has no text"],
  ["a.docx", docx(" ".repeat(MAX_UNPACKED_BYTES)), "unpacks to 101 MB"],
  ["a.docx", claiming(50), "corrupt"],
  ["a.docx", docx("<w:sdt>".repeat(5000) + "</w:sdt>".repeat(5000)), "nests more than 200"],
  ["a.epub", SOUND, "not really an EPUB"],
  ["a.epub", Buffer.from("504b030414000100", "hex"), "is encrypted"],
  ["a.doc", COMPOUND, "Save it as DOCX"],
])("names the file and the cause, case %#", async (name, bytes, cause) => {
  const error = await read(name, bytes).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(GooseError);
  expect((error as Error).message).toContain(cause);
  expect((error as Error).message).toContain(name);
});
