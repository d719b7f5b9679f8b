import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startEditor } from "../rigs/editor";
import { Workbench } from "../rigs/workbench";
import { readJsonLines, temporaryFolder } from "../support/files";
import { startModelServer } from "../support/model-server";
import { sampleText, scriptedAuthor, SCRIPTS } from "../support/samples";
import { TRIAL_SCRIPT } from "../support/trial";

test("with no folder and no server, each message leads to the next step, and a task is accepted", async () => {
  const dataset = join(temporaryFolder(), "mine.jsonl");
  const model = await startModelServer({ reply: scriptedAuthor([TRIAL_SCRIPT, SCRIPTS.opinion]) });
  const editor = await startEditor();
  onTestFinished(async () => void (await Promise.all([editor.stop(), model.close()])));
  await editor.open({ ew: "true" });
  const ui = new Workbench(editor.page);
  const propose = () => ui.command("Golden Goose: Propose Task from Selection");

  await ui.command("File: New Untitled Text File");
  await editor.page.locator(".monaco-editor.focused").waitFor();
  await editor.page.keyboard.insertText("Too little.");
  await propose();
  await ui.notification(/too short.*Select two or more sentences/).waitFor();

  await editor.page.keyboard.press("Control+a");
  await editor.page.keyboard.insertText(sampleText("opinion.txt").replace(/\s+/g, " "));
  await propose();
  await ui.notification("No folder is open").getByRole("button", { name: "Choose Dataset File" }).click();
  await ui.answer(/Dataset for this window/, dataset);
  await propose();
  await editor.page.getByRole("dialog").getByRole("button", { name: "Set Up Server" }).click();
  await ui.choose("Other");
  await ui.answer(/Address$/, model.url);
  await ui.choose("scripted");
  await editor.page.getByRole("button", { name: "Use This Model" }).click();
  await ui.notification("now proposes your tasks").waitFor();
  await ui.command("Notifications: Clear All Notifications");
  await ui.button("Propose").click();
  await ui.panel.locator(".pivot").first().waitFor();
  await ui.button("Accept").click();
  await ui.panel.getByText("mine.jsonl has 1 task").waitFor();
  expect(readJsonLines(dataset)).toMatchObject([{ domain: "law" }]);
});
