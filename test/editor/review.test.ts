import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Dataset } from "../../src/core/dataset/dataset";
import { plural } from "../../src/core/task/text";
import { openDrafts } from "../support/drafts";
import { eventually, useSitting } from "../rigs/sitting";
import { sharedPath } from "../support/files";
import { mechanicalAuthor } from "../support/samples";

const TARGET = 24;
/** Generous, for a loaded machine. A blocked editor takes many seconds. */
const RESPONSIVE_MS = 2500;

// The server stalls part of the way through, so that the batch is still running during the review.
let release = () => {};
const stall = new Promise<void>((resolve) => (release = resolve));

const at = useSitting({
  prepare(folder) {
    copyFileSync(sharedPath("corpus/law/tarrant-v-herrmann.pdf"), join(folder, "opinion.pdf"));
    copyFileSync(sharedPath("corpus/law/tarrant-scan.pdf"), join(folder, "scan.pdf"));
    writeFileSync(join(folder, "golden-goose.json"), '{ "replacements": { "Tarrant": "Petitioner" } }');
    // So that the requests before the stall finish a known number of passages.
    return { "goldenGoose.concurrency": 4 };
  },
  async reply(request) {
    if (request.index > 3 * 16) await stall;
    return { content: mechanicalAuthor(request), delayMs: 100 };
  },
});

const drafts = () => openDrafts(new Dataset(at.dataset));
const treeRow = (text: string | RegExp) => at.editor.page.getByRole("treeitem").filter({ hasText: text }).first();
const shownDraft = () => at.ui.panel.locator(".panel").getAttribute("data-draft");

test("a scan says that it is one", async () => {
  // An answer from the extension shows that the editor has finished loading it.
  await at.ui.command("Golden Goose: Review Drafts");
  await at.ui.notification("no drafts waiting").waitFor();
  await treeRow("scan.pdf").click();
  await at.ui.notification(/OCR/).waitFor();
  await at.ui.command("Notifications: Clear All Notifications");
});

test("a batch starts from the Explorer, with an estimate first", async () => {
  const {
    ui,
    editor: { page },
  } = at;
  await treeRow("opinion.pdf").click({ button: "right" });
  await ui.menu("Make Tasks from Files");
  await ui.choose("Leave out sections");
  await ui.answer(/Leave out sections/, "Syllabus");
  await ui.choose("How many tasks");
  await ui.answer(/How many/, String(TARGET));
  await page
    .locator(".quick-input-list")
    .getByText(/\d+ of \d+ passages to do: about/)
    .waitFor();
  expect(at.model.requests).toEqual([]);
  await ui.screenshot("estimate");
  await ui.choose("Start");
  await page.getByText(/Making tasks: \d+\/\d+, .* a minute, .* tokens, .* left/).waitFor();
});

test("ten decisions by keyboard while the batch runs, each showing the next draft at once", async () => {
  const {
    ui,
    editor: { page },
  } = at;
  await eventually(async () => (await drafts()).length).toBeGreaterThanOrEqual(11);
  await treeRow("opinion.pdf").click();
  await ui.command("Golden Goose: Review Drafts");
  await page.locator('.monaco-editor[data-uri^="golden-goose:"]').waitFor();
  await ui.button("opinion.pdf p. \\d+").waitFor();

  const waits: number[] = [];
  async function press(key: string) {
    const [before, started] = [await shownDraft(), Date.now()];
    await page.keyboard.press(key);
    await expect.poll(shownDraft, { timeout: 30_000, interval: 10 }).not.toBe(before);
    waits.push(Date.now() - started);
    return before;
  }
  for (const key of "aars") await press(key);
  const regretted = await press("a");
  await press("u");
  expect([await shownDraft(), at.rows().length]).toEqual([regretted, 2]);
  await page.keyboard.press("e");
  await ui.fillField("a phrase typed in review");
  await ui.panel.getByText("a phrase typed in review").waitFor();
  await ui.screenshot("review");
  for (const key of "araaa") await press(key);

  console.log("Milliseconds from a key to the next draft:", waits.join(" "));
  expect(Math.max(...waits)).toBeLessThan(RESPONSIVE_MS);
  // The next draft is shown before the decision is on disk.
  await eventually(() => at.rows().map((row) => row.accepted!.by)).toEqual(Array(6).fill("person"));
  expect(at.rows()[2].options.join()).toContain("a phrase typed in review");
  for (const { source } of at.rows())
    expect(source).toMatchObject({
      path: "opinion.pdf",
      page: expect.any(Number),
      section: expect.not.stringMatching(/Syllabus/),
    });
  expect(at.model.active()).toBeGreaterThan(0);
});

test("the batch ends with an account of every passage, and no request held the listed name", async () => {
  release();
  await at.ui.notification(/\d+ passages: \d+ kept as drafts; .*skipped/).waitFor();
  expect(JSON.stringify(at.model.requests) + readFileSync(at.dataset, "utf8")).not.toMatch(/\btarrant\b/i);
  await at.ui.command("Notifications: Clear All Notifications");
});

test("select-and-propose works in the PDF's text, and the task knows its page", async () => {
  const {
    ui,
    editor: { page },
  } = at;
  await ui.selectText("has grown from roughly");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Control+Alt+g");
  await ui.panel.getByText("has grown from roughly").first().waitFor();
  await ui.panel.locator(".pivot").first().waitFor();
  await ui.button("opinion.pdf p. \\d+").waitFor();
  expect(await ui.panel.locator(".keys").count()).toBe(0);
  await ui.button("Discard").click();
  await ui.panel.getByText("Discarded.").waitFor();
});

test("the view filters, accepts in bulk, sets a licence and removes a source", async () => {
  const {
    ui,
    editor: { page },
  } = at;
  const waiting = (await drafts()).length;
  await ui.command("Golden Goose: Filter Tasks by Finding");
  await ui.choose("With no finding");
  await ui.command("Golden Goose: Accept All Shown Drafts");
  await page.getByRole("button", { name: "Accept All" }).click();
  await ui.notification(/Accepted \d+ of/).waitFor();
  const byRule = at.rows().filter((row) => row.accepted!.by === "rule").length;
  expect([byRule > 0, (await drafts()).length]).toEqual([true, waiting - byRule]);
  await ui.command("Golden Goose: Clear Task Filters");
  await treeRow(`${plural(waiting - byRule, "draft")}, ${at.rows().length} accepted`).waitFor();

  await treeRow("opinion.pdf").click({ button: "right" });
  await ui.menu("Set Licence and Credit");
  await ui.answer(/Licence/, "Public domain");
  await ui.answer(/Credit/, "The court");
  await eventually(() => [...new Set(at.rows().map((row) => row.source!.licence))]).toEqual(["Public domain"]);

  const count = at.rows().length;
  await treeRow("opinion.pdf").click({ button: "right" });
  await ui.menu("Remove");
  await page.locator(".monaco-dialog-box").getByRole("button", { name: "Remove" }).click();
  await eventually(at.rows).toEqual([]);
  await ui.notification("Removed everything").getByRole("button", { name: "Undo" }).click();
  await eventually(() => at.rows().length).toBe(count);
});
