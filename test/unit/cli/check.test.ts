import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../../support/cli";
import { measured } from "../../support/drafts";
import { temporaryFolder } from "../../support/files";

const row = (n: number, answer: string) => ({
  question: `Sum ${n} is [MASK]`,
  options: [`${n}1`, `${n}2`, `${n}3`],
  answer,
});

function fileOf(rows: (object | string)[]) {
  const path = join(temporaryFolder(), "theirs.jsonl");
  writeFileSync(path, rows.map((entry) => (typeof entry === "string" ? entry : JSON.stringify(entry))).join("\n"));
  return path;
}

test("warnings alone exit with 0", async () => {
  const { code, out } = await cli(["check", fileOf([row(1, "A"), { ...row(2, "B"), question: "[MASK] is it" }])]);
  expect([code, out]).toEqual([
    0,
    expect.stringMatching(/theirs\.jsonl:2: warning: .*\[opens-with-mask\]\n[^]*2 tasks, 0 errors, 1 warning\.\n$/),
  ]);
});

test("JSON findings count lines from 1, and one on the whole set has no line", async () => {
  const { code, out } = await cli([
    "check",
    fileOf(["", "oops", ...Array.from({ length: 20 }, (_, n) => row(n, "B"))]),
    "--json",
  ]);
  expect(code).toBe(2);
  expect(JSON.parse(out).findings.filter(({ severity }) => severity === "error")).toEqual([
    { line: 2, rule: "not-a-task", severity: "error", message: expect.stringContaining("JSON") },
    { rule: "blind-rule", severity: "error", message: expect.stringContaining('"always B" answers 100% of 20 tasks') },
  ]);
});

test("a missing file is the command's failure, not a finding", async () => {
  expect(await cli(["check", join(temporaryFolder(), "none.jsonl")])).toMatchObject({
    code: 1,
    out: "",
    err: expect.stringContaining("does not exist"),
  });
});

test("the report is one page whose bars lead to tasks, and whose tasks stay text", async () => {
  const hostile = { ...row(1, "A"), question: "<script>alert(1)</script> [MASK]", source: { path: '"><img src=x>' } };
  const path = fileOf([measured(hostile, { right: 4, wrong: 12 }), measured(row(2, "B"), { right: 16, full: false })]);
  const page = readFileSync((await cli(["report", path])).out.trim(), "utf8");
  expect(page).not.toMatch(/<script|<img/);
  expect(page).toContain("&lt;script&gt;");
  expect(page).toMatch(
    /Difficulty for pupil[^]*A random guesser[^]*Pass rate of the 1 task sampled[^]*Warning: too-easy/,
  );
  for (const line of [1, 2]) expect(page).toMatch(new RegExp(`href="#line-${line}"[^]*id="line-${line}"`));
  expect(await cli(["report", path, "--out", path])).toMatchObject({ code: 1, err: expect.stringContaining(".html") });
});
