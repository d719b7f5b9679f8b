import { describe, expect, test } from "vitest";
import { readPdf } from "../../../src/core/documents/readers/pdf";
import { buildPdf, lowered, prose, raised, type Sheet } from "../../support/pdf";

type Draw = (sheet: Sheet) => unknown;
const blocksOf = async (...pages: Draw[]) => (await readPdf(await buildPdf(...pages))).text.split("\n\n");
const [A, B, C, D] = [prose(1), prose(2), prose(3), prose(4)];

describe("paragraphs", () => {
  test.each<[string, Draw]>([
    ["indents", (sheet) => [A, B, C].map((text) => sheet.paragraph(text, { indent: 18 }))],
    ["gaps", (sheet) => [A, B, C].map((text) => sheet.paragraph(text).skip(7))],
    ["indents, double-spaced", (sheet) => [A, B, C].map((text) => sheet.paragraph(text, { indent: 36, pitch: 24 }))],
    ["indents, typewritten", (sheet) => [A, B, C].map((text) => sheet.paragraph(text, { indent: 33, font: "mono" }))],
  ])("are found by %s", async (_, draw) => {
    expect(await blocksOf(draw)).toEqual([A, B, C]);
  });

  test("run on across pages, past heads, feet and page numbers, and the pages are mapped", async () => {
    const long = prose(5, 24);
    const pages = [0, 1, 2].map((page): Draw => (sheet) => {
      const lines = sheet.wrap(long, 400);
      sheet.line(page === 1 ? "2.1 The Ebb" : "A BOOK OF TIDES", { y: 50, size: 9 });
      sheet.paragraph(lines.slice(page * 5, page === 2 ? undefined : page * 5 + 5), { y: 110 });
      sheet.line(`Draft of 1 May, page ${page + 7}`, { y: 750, size: 9 });
    });
    const { text, pageStarts } = await readPdf(await buildPdf(...pages));
    expect(text).toBe(long);
    let lines: string[] = [];
    await buildPdf((sheet) => (lines = sheet.wrap(long, 400)));
    expect(pageStarts).toEqual([0, 5, 10].map((count) => lines.slice(0, count).join(" ").length + Math.sign(count)));
  });

  test("lose the hyphens that only broke a word", async () => {
    const lines = [
      "A well-known rule of contract law says that the harbour master must keep an accu-",
      "rate record of all the vessels which enter the port on the flood, and this is a well-",
      "known burden on all of those who hold that office, under the very plainest contract-",
      "law principles, which are set out for the use of pilots and masters at http://example.",
      "org/tides for all to read.",
    ];
    const [text] = await blocksOf((sheet) => sheet.paragraph(lines));
    expect(text).toMatch(/an accurate record.* a well-known burden.* contract-law principles.*example\.org\/tides/);
  });

  test("keep list items apart, with their hanging lines", async () => {
    const blocks = await blocksOf((sheet) => {
      sheet.paragraph(A).line("• Ebb").line("• Flood");
      sheet
        .paragraph(`1. ${B}`, { x: 86, indent: -14, width: 386 })
        .paragraph(`2. ${C}`, { x: 86, indent: -14, width: 386 });
    });
    expect(blocks).toEqual([A, "- Ebb", "- Flood", `1. ${B}`, `2. ${C}`]);
  });

  test("are not cut by a figure, whose labels go and whose caption follows", async () => {
    const caption = "Figure 3: The two bulges of the ocean.";
    const blocks = await blocksOf((sheet) => {
      const lines = sheet.wrap(prose(1, 10), 400);
      sheet.paragraph(lines.slice(0, 3)).circle(270, 220, 50);
      sheet.line("high water", { x: 250, y: 200, size: 8 }).line("12", { x: 300, y: 240, size: 8 });
      sheet.line(caption, { y: 300, size: 9 }).paragraph(lines.slice(3), { y: 330 });
    });
    expect(blocks).toEqual([prose(1, 10), caption]);
  });
});

describe("columns", () => {
  const long = prose(6, 20);

  test.each([2, 3])("%i are read in turn, though the file draws them row by row", async (count) => {
    const width = 480 / count - 16;
    const blocks = await blocksOf((sheet) => {
      sheet.line("On the Tides of Narrow Seas and Their Causes", { size: 18 }).skip().paragraph(A, { width: 464 });
      const lines = sheet.wrap(long, width);
      const rows = Math.ceil(lines.length / count);
      const places = lines.map((text, index) => ({ text, row: index % rows, column: Math.floor(index / rows) }));
      for (const { text, row, column } of places.sort((a, b) => a.row - b.row)) {
        sheet.line(text, { x: 72 + column * (width + 16), y: 230 + row * 13.2 });
      }
      sheet.line("Results", { y: 520, size: 14 }).skip().paragraph(B, { width: 464 });
    });
    expect(blocks).toEqual(["# On the Tides of Narrow Seas and Their Causes", A, long, "## Results", B]);
  });

  test("are not confused with margin notes, line numbers, side titles or watermarks", async () => {
    const blocks = await blocksOf((sheet) => {
      sheet.paragraph(long).paragraph(["Compare the", "second chapter"], { x: 490, y: 136, size: 8 });
      for (let line = 0; line < 20; line++) sheet.line(`${line + 1}`, { x: 40, y: 110 + line * 13.2 });
      sheet.turned("Downloaded on 1 May", 90, 20).turned("CONFIDENTIAL", 45, 200, 250);
    });
    expect(blocks).toEqual([long]);
  });
});

describe("footnotes", () => {
  test.each([9, 11])("of %i points go with their marks, and a power stays", async (size) => {
    const blocks = await blocksOf((sheet) => {
      sheet
        .paragraph(A)
        .skip()
        .line(["The pull falls as r", raised("2"), " grows.", raised("2"), " So it is weak."]);
      sheet.rule(72, 686, 100).line([{ text: "2", size: 6, rise: 3 }, " Newton says so."], { y: 700, size });
    });
    expect(blocks).toEqual([A, "The pull falls as r² grows. So it is weak."]);
  });

  test("that run on to the next page go too", async () => {
    const blocks = await blocksOf(
      (sheet) => {
        sheet
          .paragraph(A)
          .skip()
          .line(["So the court held.", raised("1")]);
        sheet.line([{ text: "1", size: 6, rise: 3 }, " The point was not argued, and we do not"], { y: 700, size: 9 });
      },
      (sheet) => sheet.paragraph(B).line("decide it today.", { y: 700, size: 9 }),
    );
    expect(blocks).toEqual([A, "So the court held.", B]);
  });

  test("are not confused with a quotation in small type at the foot of a page", async () => {
    expect(
      await blocksOf((sheet) =>
        sheet.paragraph(A, { y: 600 }).paragraph(B).skip().paragraph(C, { size: 9, x: 100, width: 340 }),
      ),
    ).toContain(C);
  });
});

describe("headings", () => {
  test("are ranked by size, weight, font and number", async () => {
    const { text, title } = await readPdf(
      await buildPdf((sheet) => {
        sheet.line("Tides", { size: 22 }).skip().line("1 Causes", { font: "bold" }).skip().paragraph(A).skip();
        sheet.line("1.1 The Moon", { font: "bold" }).paragraph(B).skip();
        sheet.line("Spring tides", { font: "italic" }).paragraph(C).skip();
        sheet.line("2 Effects", { font: "bold" }).skip().paragraph(D);
      }),
    );
    expect(title).toBe("Tides");
    expect(text.match(/^#.*/gm)).toEqual([
      "# Tides",
      "## 1 Causes",
      "### 1.1 The Moon",
      "#### Spring tides",
      "## 2 Effects",
    ]);
  });

  test("tell the parts of a slip opinion from its running heads", async () => {
    const page =
      (number: number, part: string, text: string, ...enumerators: string[]): Draw =>
      (sheet) => {
        sheet.line(`${number}`, { y: 60, size: 9 }).centred("PORT v. PILOT", { y: 60, size: 9 });
        sheet.centred(part, { y: 84, size: 9 }).skip(16);
        for (const enumerator of enumerators) sheet.centred(enumerator);
        sheet.paragraph(text, { indent: 12 });
      };
    expect(
      await blocksOf(
        page(1, "Syllabus", A),
        page(1, "Opinion of the Court", B, "II", "A"),
        page(2, "Opinion of the Court", C),
        page(1, "MARSH, J., dissenting", D, "I"),
      ),
    ).toEqual([
      ...["# Syllabus", A, "# Opinion of the Court"],
      ...["## Opinion of the Court, Part II", "### Opinion of the Court, Part II-A", B, C],
      ...["# MARSH, J., dissenting", "## MARSH, J., dissenting, Part I", D],
    ]);
  });

  test("are not made by a line that happens to begin like Markdown", async () => {
    expect(await blocksOf((sheet) => sheet.paragraph(`# ${A}`))).toEqual([`\\# ${A}`]);
  });
});

describe("code, tables and maths", () => {
  const between =
    (draw: Draw): Draw =>
    (sheet) => {
      draw(sheet.paragraph(A).skip());
      sheet.skip().paragraph(B).skip().paragraph(C);
    };
  const middleOf = async (draw: Draw) => (await blocksOf(between(draw))).slice(1, -2).join("\n\n");

  test("a listing keeps its indentation and blank lines", async () => {
    const code = ["def height(t):", "    if t > 0:", "        return 1  # flood", "", "    return 0"];
    expect(await middleOf((sheet) => sheet.paragraph(code, { font: "mono", size: 9, x: 90 }))).toBe(
      ["```", ...code, "```"].join("\n"),
    );
  });

  test("pseudocode in ordinary type is fenced", async () => {
    const steps = [
      ["Drain(B):", 0],
      ["while B holds water", 1],
      ["level := level - 1", 2],
      ["return level", 1],
    ] as const;
    expect(await middleOf((sheet) => steps.map(([text, depth]) => sheet.line(text, { x: 150 + 15 * depth })))).toBe(
      "```\nDrain(B):\n    while B holds water\n        level := level - 1\n    return level\n```",
    );
  });

  test("a table keeps its rows and columns", async () => {
    const rows = [
      ["Port", "Range"],
      ["Dover", "6.7"],
      ["Fundy", "16.3"],
    ];
    const draw: Draw = (sheet) =>
      rows.map((row, index) =>
        row.map((cell, column) => sheet.line(cell, { x: 100 + 90 * column, y: 190 + 18 * index })),
      );
    expect(await middleOf(draw)).toBe("| Port | Range |\n| --- | --- |\n| Dover | 6.7 |\n| Fundy | 16.3 |");
  });

  test("scripts, accents and ligatures are legible", async () => {
    const line = ["H", lowered("2"), "O, K", lowered("max"), ", x", raised("n"), ", 4", raised("th"), ", caf"];
    expect(await middleOf((sheet) => sheet.line([...line, "´", { text: "e.", gap: -4.2 }]))).toBe(
      "H₂O, K_{max}, x^n, 4th, café.",
    );
    const font = { Subtype: "Type1", BaseFont: "Times-Roman", Encoding: { Differences: [1, "fi", "fl"] } };
    expect(await blocksOf((sheet) => sheet.raw(font, ["The \x01rst \x02ood."]))).toEqual(["The first flood."]);
  });

  test("a fraction is written on one line", async () => {
    const draw: Draw = (sheet) => {
      const [x, width] = [220, sheet.widthOf("a + b")];
      sheet.line("h =", { x: 200, y: 200 }).line("a + b", { x, y: 192.5 }).rule(x, 197.3, width);
      sheet.line("2", { x: x + (width - sheet.widthOf("2")) / 2, y: 207.5 });
    };
    expect(await middleOf(draw)).toBe("h = (a + b)/2");
  });
});

test("a page printed sideways is read", async () => {
  const draw: Draw = (sheet) =>
    sheet.wrap(A, 400).map((line, index) => sheet.turned(line, 90, 100 + 13.2 * index, 600));
  expect(await blocksOf(draw)).toEqual([A]);
});
