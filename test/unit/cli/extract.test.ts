import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { findDocuments } from "../../../src/core/workflows/find-documents";
import { cli } from "../../support/cli";
import { extractAll, project, prose } from "../documents/project";

async function extract(...args: string[]) {
  const result = await cli(["extract", ...args]);
  const lines = result.out.split("\n").filter(Boolean);
  return { ...result, rows: lines.map((line) => JSON.parse(line) as Record<string, unknown>) };
}

test("prints each passage with its place, and why it would be skipped", async () => {
  const path = join(project({ "a.md": `# Heat\n\n${prose(9)}\n\n## 気体\n\nA [MASK].` }), "a.md");
  const { code, rows, out } = await extract(path);
  expect(code).toBe(0);
  expect(rows).toEqual([
    { path, section: "Heat", text: `# Heat\n\n${prose(9)}` },
    { path, section: "気体", context: "Heat", text: "## 気体\n\nA [MASK].", skip: expect.stringContaining("[MASK]") },
  ]);
  expect(out).toContain("気体");
});

test("leaves out sections with all that lies under them", async () => {
  const headings = ["# Gases", "## EXERCISES", "### Hard", "## Reindexing", "## Index"];
  const folder = project({ "a.md": headings.map((heading) => `${heading}\n\n${prose(9)}`).join("\n\n") });
  const { rows } = await extract(folder, "--skip-section", "exercise", "--skip-section", "index");
  expect(rows.map((row) => "skip" in row)).toEqual([false, true, true, false, true]);
});

test("leaves out pages, and says so of a file that has none", async () => {
  const pages = ["Air", "Steam", "Smoke"].map((gas, index) => `${index + 1}. ${gas}\n\n${prose(9, gas)}\n\n`);
  const { rows, err } = await extract(
    project({ "a.txt": pages.join("\f\n"), "b.md": prose(9) }),
    "--skip-pages",
    "1, 3-",
  );
  expect(rows.map(({ page, skip }) => [page, skip])).toEqual([
    [1, "Left out: page 1."],
    [2, undefined],
    [3, "Left out: page 3."],
    [undefined, undefined],
  ]);
  expect(err).toContain("b.md has no page numbers");
});

test.each(["9-2", "0", "iv", "-"])("refuses the pages %j", async (pages) => {
  expect(await extract("a.md", `--skip-pages=${pages}`)).toMatchObject({
    code: 1,
    err: expect.stringContaining("1-12"),
  });
});

test("reads named columns", async () => {
  const folder = project({ "a.csv": `ask,tell\nWhy?,${prose(9)}` });
  const { rows } = await extract(folder, "--question-column", "ask", "--solution-column", "tell");
  expect(rows).toEqual([{ path: join(folder, "a.csv"), record: 1, context: "Why?", text: prose(9) }]);
});

test("exits with 2 when some files fail, and with 1 when all do", async () => {
  const folder = project({ "a.docx": "Not a package.", "b.md": prose(9), "none/picture.png": "" });
  const some = await extract(folder);
  expect([some.code, some.rows.length]).toEqual([2, 1]);
  expect(some.err).toMatch(/error: .*a\.docx.*corrupt/);
  expect(await extract(join(folder, "a.docx"), join(folder, "*.tex"))).toMatchObject({ code: 1, out: "" });
  expect(await extract(join(folder, "none"))).toMatchObject({ code: 1, err: expect.stringContaining("no document") });
});

test("folders and globs give each document once, and nothing of a dataset or from outside", async () => {
  const names = [
    "10.md",
    "2.MD",
    "sub/[a].md",
    "t.goose.jsonl",
    "t.work/drafts.jsonl",
    ".git/a.md",
    "~$a.docx",
    "a.png",
  ];
  const folder = project(Object.fromEntries(names.map((name) => [name, "Text."])));
  symlinkSync(join(project({ "private.md": "Text." }), "private.md"), join(folder, "link.md"));
  symlinkSync(folder, join(folder, "sub/loop"));
  const find = async (...paths: string[]): Promise<string[]> =>
    (await findDocuments(paths.map((path) => join(folder, path)))).map((path) => relative(folder, path));
  for (const paths of [["."], ["**/*"], ["*"], ["*.md", "sub/[a].md", "."]]) {
    expect(await find(...paths)).toEqual(["2.MD", "10.md", join("sub", "[a].md")]);
  }
  expect(await find("**/*.jsonl")).toEqual([]);
});

test("a long file lets timers run, and can be cancelled", async () => {
  const path = join(project({ "a.csv": `text\n${`${prose(9)}\n`.repeat(50_000)}` }), "a.csv");
  await expect(extractAll(path, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({ name: "TimeoutError" });
});
