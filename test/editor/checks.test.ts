import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Random } from "../../src/core/task/random";
import { eventually, useSitting } from "../rigs/sitting";
import { cli } from "../support/cli";
import { numberedTask, OPINION } from "../support/drafts";
import { readJsonLines, sharedPath } from "../support/files";
import { DOCUMENTS, judgeReply, promptOf, scriptedAuthor } from "../support/samples";

const author = scriptedAuthor();
const faulty = {
  question: "Ice floats because [MASK].",
  options: ["it is light", "it is cold", "it is  cold"],
  answer: "A",
  mine: 1,
};
const paperRows = readJsonLines(sharedPath("cases", "tasks-paper-recipe.jsonl"));
let objectedTo: string | undefined;

/** Knows some tasks, half knows others, and guesses at the rest. */
function student(prompt: string, seed: number): string {
  const known = paperRows.findIndex((row) => prompt.includes(row.question));
  const answer =
    paperRows[known]?.answer ?? /^([A-I])\. .*will not be required.*reasonable notice/m.exec(prompt)?.[1] ?? "A";
  const isRight = new Random(seed).below(100) < (known < 0 ? 55 : [100, 0, 30, 60, 85][known % 5]);
  return `The middle of the passage points one way. \\boxed{${isRight ? answer : answer === "B" ? "D" : "B"}}`;
}

const at = useSitting({
  prepare(folder) {
    cpSync(DOCUMENTS, folder, { recursive: true });
    writeFileSync(
      join(folder, "tasks.goose.jsonl"),
      [numberedTask(1), faulty].map((row) => `${JSON.stringify(row)}\n`).join(""),
    );
    const sourced = paperRows.map((row) => ({ ...row, dismissed: ["source-changed"] }));
    writeFileSync(join(folder, "paper.jsonl"), sourced.map((row) => `${JSON.stringify(row)}\n`).join(""));
    return { "editor.wordWrap": "off" };
  },
  reply(request) {
    const prompt = promptOf(request);
    if (prompt.includes("Options:")) return student(prompt, request.body.seed!);
    if (!prompt.includes("<options>")) return author(request);
    objectedTo ??= OPINION.pivots[1].wrong.find((phrase) => prompt.includes(phrase));
    return judgeReply(prompt, (option) =>
      option === OPINION.span ? "right" : option.includes(objectedTo!) ? "nonsense" : "wrong",
    );
  },
});

test("a diagnostic leads to its quick fix", async () => {
  const {
    ui,
    editor: { page },
  } = at;
  await ui.openFile("tasks.goose.jsonl");
  await page.locator(".squiggly-error").waitFor();
  await page.keyboard.press("F8");
  await page.locator(".marker-widget").getByText("Options B and C differ only in spacing").waitFor();
  await page.keyboard.press("Control+.");
  await page.locator(".action-widget").getByText("Remove option C").waitFor();
  await ui.screenshot("quick-fix");
  await page.keyboard.press("Enter");
  await eventually(() => page.locator(".squiggly-error").count()).toBe(0);
  await page.keyboard.press("Control+s");
  await eventually(() => at.rows()[1]).toEqual({ ...faulty, options: faulty.options.slice(0, 2) });
});

test("a previewed task is checked as the expert types, and a warning is dismissed", async () => {
  const {
    ui,
    editor: { page },
  } = at;
  await page.getByRole("button", { name: "Preview task" }).first().click();
  await ui.panel.locator(".row.wrong .editable").first().click();
  await ui.panel.locator("vscode-text-area textarea").fill("mail goes to j.doe@firm.law");
  await ui.panel.getByText("looks like an e-mail address").waitFor();
  await page.keyboard.press("Enter");
  await ui.screenshot("warning");
  await ui.button("Dismiss").click();
  await eventually(() => ui.panel.locator(".notice").count()).toBe(0);
});

test("the judge's objection brings in a spare, measuring shows what drew the student, and Save keeps both", async () => {
  const { ui } = at;
  await ui.button("Judge").click();
  await ui.panel.getByText(/no objection\. Spares replaced/).waitFor();
  await ui.button("Measure").click();
  await ui.panel.getByText(/^Effective: scripted was right \d+ of 16 times/).waitFor();
  await ui.panel.locator(".pick-count:not(.right) summary").click();
  await ui.panel.locator(".pick-count[open] .prompt").getByText("points one way").scrollIntoViewIfNeeded();
  await ui.screenshot("measured");

  await ui.button("Make easier").click();
  await ui.panel.getByText("The task has changed since it was checked").waitFor();
  await ui.button("Undo").click();
  await ui.panel.getByText(/^Effective/).waitFor();
  await ui.button("Save").click();
  await eventually(() => at.rows()[0].judgement?.replaced).toEqual([objectedTo]);
  expect(at.rows()).toMatchObject([
    { id: "task-1", dismissed: ["secret"], measurements: [{ verdict: "effective" }, { role: "no-passage" }] },
    { mine: 1 },
  ]);
  await ui.command("View: Close All Editors");
});

test("a dataset made elsewhere is measured, and its report leads to its tasks", async () => {
  const { ui, editor } = at;
  await ui.openFile("paper.jsonl");
  await ui.command("Golden Goose: Measure Dataset");
  await editor.page.locator(".quick-input-list").getByText("Run every task in full").click();
  await editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  await ui.notification("35 tasks measured").getByRole("button", { name: "Show Report" }).click();
  await ui.panel.getByText('The blind rule "lowest edit distance" answers').waitFor();
  await ui.screenshot("report-dark");
  await ui.panel.locator("summary").filter({ hasText: "too easy" }).click();
  await ui.panel.locator("details[open]").getByRole("link", { name: "Line 6" }).click();
  await editor.page.getByRole("tab", { name: "Golden Goose Task" }).waitFor();
  expect(at.policyViolations).toEqual([]);
  await ui.command("View: Close All Editors");
});

test("Export Dataset writes the files", async () => {
  const { ui } = at;
  await ui.openFile("paper.jsonl");
  await ui.command("Golden Goose: Export Dataset");
  await ui.choose("TRL");
  await ui.choose("paper-trl");
  await eventually(() => readJsonLines(join(at.folder, "paper-trl", "train.jsonl")).length).toBeGreaterThan(20);
});

test("the standalone report opens a task in the same page", async () => {
  const { page } = at.editor;
  await page.goto(`file://${(await cli(["report", join(at.folder, "paper.jsonl")])).out.trim()}`);
  await page.locator("summary").filter({ hasText: "unsolved" }).click();
  await page.locator("details[open]").getByRole("link", { name: "Line 2", exact: true }).click();
  expect(await page.locator(".task:visible h3").textContent()).toBe(`Line 2; the answer is ${paperRows[1].answer}`);
  await at.ui.screenshot("report-standalone", { fullPage: true });
});
