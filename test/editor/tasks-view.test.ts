import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Dataset } from "../../src/core/dataset/dataset";
import { eventually, useSitting } from "../rigs/sitting";
import { numberedTask, opinionDraft, openDrafts } from "../support/drafts";
import { DOCUMENTS } from "../support/samples";

// The view's commands, when they meet a running request, unsaved edits or another task file.

const OTHER_ROWS = `${JSON.stringify(numberedTask(9))}\n`;

const at = useSitting({
  async prepare(folder) {
    cpSync(DOCUMENTS, folder, { recursive: true });
    writeFileSync(at.dataset, "");
    writeFileSync(join(folder, "other.goose.jsonl"), OTHER_ROWS);
    const drafts = ["a", "b"].map((id, seed) => opinionDraft({ id, seed, context: `Case ${id}` }));
    await new Dataset(at.dataset).drafts.setAll(drafts.map((draft) => [draft.id, draft]));
    return { "files.autoSave": "off" };
  },
  reply: () => new Promise(() => {}),
});

const draftCount = async () => (await openDrafts(new Dataset(at.dataset))).length;
const treeRows = (level: number) =>
  at.editor.page.getByRole("tree", { name: /^Tasks/ }).getByRole("treeitem", { level });
const confirm = (label: string) => at.editor.page.locator(".monaco-dialog-box").getByRole("button", { name: label });

async function judgeFirstEntry(): Promise<void> {
  await treeRows(2).first().click();
  await at.ui.button("Cancel").waitFor({ state: "detached" });
  await at.ui.button("Judge").click();
  await eventually(at.model.active).toBe(1);
}

async function remove(level: number): Promise<void> {
  await treeRows(level).first().click({ button: "right" });
  await at.ui.menu("Remove");
}

test("removing a draft ends its request, whose reply would bring it back", async () => {
  await at.ui.command("Focus on Tasks View");
  await treeRows(1).click();
  await judgeFirstEntry();
  await remove(2);
  await at.ui.notification("Removed the draft").waitFor();
  await eventually(async () => [at.model.active(), await draftCount()]).toEqual([0, 1]);
  await eventually(() => treeRows(2).count()).toBe(1);
});

test("so does removing its source", async () => {
  await judgeFirstEntry();
  await remove(1);
  await confirm("Remove").click();
  await eventually(async () => [at.model.active(), await draftCount()]).toEqual([0, 0]);
  await at.ui.notification("Removed everything").getByRole("button", { name: "Undo" }).click();
  await eventually(draftCount).toBe(1);
  await at.ui.command("View: Close All Editors");
});

test("Accept All takes the drafts that the view lists, while another task file is open", async () => {
  await at.ui.openFile("other.goose.jsonl");
  await at.ui.command("Golden Goose: Accept All Shown Drafts");
  await confirm("Accept All").click();
  await eventually(() => at.rows().length).toBe(1);
  expect(readFileSync(join(at.folder, "other.goose.jsonl"), "utf8")).toBe(OTHER_ROWS);
});

test("a notification's Undo does not write under unsaved edits", async () => {
  await at.ui.openFile("tasks.goose.jsonl");
  await at.editor.page.keyboard.press("Control+End");
  await at.editor.page.keyboard.press("Enter");
  await at.editor.page.locator(".tab.dirty").waitFor();
  await at.ui.command("Notifications: Show Notifications");
  await at.ui.notification("Accepted 1 of").getByRole("button", { name: "Undo" }).click();
  await at.ui.notification("unsaved edits").waitFor();
  expect(await draftCount()).toBe(0);
  await at.ui.notification("unsaved edits").getByRole("button", { name: "Save and Undo" }).click();
  await eventually(async () => [readFileSync(at.dataset, "utf8").trim(), await draftCount()]).toEqual(["", 1]);
});

test("Cancel Model Requests stops a dataset's judging", async () => {
  await at.ui.openFile("other.goose.jsonl");
  await at.ui.command("Golden Goose: Judge Dataset");
  await eventually(at.model.active).toBe(1);
  await at.ui.command("Golden Goose: Cancel Model Requests");
  await eventually(at.model.active).toBe(0);
  await at.ui.notification("Run it again to go on").waitFor();
});
