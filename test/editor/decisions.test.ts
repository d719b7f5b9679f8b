import { chmodSync, cpSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Dataset } from "../../src/core/dataset/dataset";
import { withLock } from "../../src/core/dataset/locked-file";
import { acceptAll } from "../../src/core/workflows/bulk-review";
import { reopen } from "../../src/core/workflows/review";
import { eventually, useSitting } from "../rigs/sitting";
import { numberedTask, opinionDraft, openDrafts } from "../support/drafts";
import { DOCUMENTS } from "../support/samples";

// Decisions that meet a slow disk, a fault, a batch or a request that is still running.

const IDS = ["a", "b", "c", "d"];

const at = useSitting({
  async prepare(folder) {
    cpSync(DOCUMENTS, folder, { recursive: true });
    const drafts = IDS.map((id, seed) => opinionDraft({ id, seed, context: `Case ${id}` }));
    writeFileSync(at.dataset, "");
    await new Dataset(at.dataset).drafts.setAll(drafts.map((draft) => [draft.id, draft]));
  },
  reply: () => new Promise(() => {}),
});

const store = () => new Dataset(at.dataset);
const rowIds = () => at.rows().map(({ id }) => id);
const draftIds = async () => (await openDrafts(store())).map(({ id }) => id).sort();
const shown = () => at.ui.panel.locator(".panel").getAttribute("data-draft");
const press = (key: string) => at.editor.page.keyboard.press(key);
const field = () => at.ui.panel.locator("vscode-text-area textarea");
/** The page is told of the next draft a moment after it has drawn this one. */
const read = () => at.editor.page.waitForTimeout(1000);

async function openDraft(index: number): Promise<void> {
  // A webview takes the focus back a moment after the palette closes, which would close the list too.
  await at.editor.page.locator('.monaco-editor[data-uri$="opinion.txt"] .view-lines').click();
  await at.ui.command("Golden Goose: Open Draft");
  await at.editor.page.locator(".quick-input-list .monaco-list-row", { hasText: "opinion.txt" }).nth(index).click();
}

test("Undo takes back the latest decision, even while the one before it is being saved", async () => {
  await at.ui.command("Golden Goose: Review Drafts");
  await at.ui.panel.locator(".keys").click();
  await read();
  await withLock(at.dataset, async () => {
    await press("a");
    await eventually(shown).toBe("b");
    for (const key of "au") await press(key);
    await read();
  });
  await eventually(rowIds).toEqual(["a"]);
  await read();
  await eventually(async () => [await shown(), rowIds(), await draftIds()]).toEqual(["b", ["a"], ["b", "c", "d"]]);
});

test("an Undo that fails says why, and works when it is tried again", async () => {
  chmodSync(at.dataset, 0o444);
  await press("u");
  await at.ui.notification(/read-only/).waitFor();
  chmodSync(at.dataset, 0o644);
  await at.ui.command("Notifications: Clear All Notifications");
  await at.ui.panel.locator(".keys").click();
  await press("u");
  await eventually(async () => [await shown(), rowIds()]).toEqual(["a", []]);
});

test("letters that were meant for a field decide nothing when a failed decision brings its draft back", async () => {
  await read();
  let typing: Promise<void> | undefined;
  await withLock(at.dataset, async () => {
    await press("a");
    await eventually(shown).not.toBe("a");
    await press("e");
    await field().waitFor();
    typing = at.editor.page.keyboard.type("rs".repeat(25), { delay: 80 });
    await read();
    writeFileSync(at.dataset, `${JSON.stringify({ ...numberedTask(1), version: 99 })}\n`);
  });
  await typing;
  await eventually(shown).toBe("a");
  writeFileSync(at.dataset, "");
  expect([await shown(), await draftIds()]).toEqual(["a", IDS]);
});

test("a passage that has lost its gap stays in its field, and Ctrl+Enter does not accept the old one", async () => {
  await at.ui.panel.getByRole("button", { name: "Edit the passage" }).press("Enter");
  await field().fill("Rent is owed, for a reason.");
  await press("Control+Enter");
  await at.ui.panel.getByText("needs exactly one [MASK]").waitFor();
  await read();
  expect([rowIds(), await field().inputValue()]).toEqual([[], "Rent is owed, for a reason."]);
  await at.ui.screenshot("refused-edit");
  await field().fill("Rent is owed, for this reason: [MASK]");
  await press("Control+Enter");
  await eventually(() => at.rows().map(({ question }) => question)).toEqual([expect.stringContaining("this reason")]);
  // Accepting clears the draft last. The lists hide it sooner, so the store itself is asked.
  await eventually(() => store().drafts.has("a")).toBe(false);
});

test("in a review, rejecting an edit of an accepted task keeps the task", async () => {
  const edit = { ...reopen(at.rows()[0]), context: "Half a thought" };
  await store().drafts.set(edit.id, edit);
  await at.ui.command("Golden Goose: Review Drafts");
  for (let skips = 0; (await read(), await shown()) !== "a" && skips < IDS.length; skips++)
    await at.ui.button("Skip").click();
  await at.ui.screenshot("drop-edit");
  await at.ui.button("Drop edit").click();
  await eventually(draftIds).toEqual(["b", "c", "d"]);
  expect(rowIds()).toEqual(["a"]);
});

test("a draft that is opened again during its request is the same one, and a double click discards it once", async () => {
  await openDraft(0);
  await at.ui.panel.locator(".keys").waitFor({ state: "detached" });
  const id = await shown();
  await at.ui.button("Judge").click();
  await eventually(() => at.model.requests.length).toBe(1);
  await openDraft(1);
  await eventually(shown).not.toBe(id);
  await openDraft(0);
  await eventually(shown).toBe(id);
  await at.ui.button("Cancel").click();

  const { x, y, width, height } = (await at.ui.button("Discard").boundingBox())!;
  const { mouse } = at.editor.page;
  await mouse.click(x + width / 2, y + height / 2);
  await at.ui.panel.getByText("Discarded.").waitFor();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
  await read();
  expect(await draftIds()).not.toContain(id);
});

test("an edit to a draft that a rule has accepted meanwhile is listed, and can be saved", async () => {
  await openDraft(0);
  await at.ui.button("Discard").waitFor();
  const id = (await shown())!;
  await acceptAll(store(), new Set([id]));
  await at.ui.panel.locator(".row.wrong .editable > button").first().press("Enter");
  await at.ui.fillField("a late thought");
  await eventually(draftIds).toContain(id);
  await at.ui.button("Save").click();
  await eventually(() => at.rows().map(({ options }) => options.join().includes("a late thought"))).toEqual([
    false,
    true,
  ]);
});
