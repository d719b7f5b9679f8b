import { execFileSync } from "node:child_process";
import { globSync } from "tinyglobby";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { type Editor, startEditor } from "../rigs/editor";
import { rigsFolder } from "../rigs/process";
import { needsUsualModel, STAND_IN } from "../rigs/stand-in";
import { Workbench } from "../rigs/workbench";
import { readJsonLines } from "../support/files";
import { startHub } from "../support/hub-server";

const MODEL_TIME = { timeout: 400_000 };
let [editor, ui, hub]: [Editor, Workbench, Awaited<ReturnType<typeof startHub>>] = [] as never;

// An empty profile, no folder and no setting but for a stand-in. The hub has only the smallest model.
beforeAll(async () => {
  hub = await startHub(join(rigsFolder, "hub"));
  vi.stubEnv("HF_ENDPOINT", hub.url);
  editor = await startEditor({ settings: STAND_IN ? { "goldenGoose.builtIn.model": STAND_IN } : {} });
  await editor.open({ ew: "true" });
  ui = new Workbench(editor.page);
});
afterEach(({ task }) => ui.screenshotIfFailed(task));
afterAll(async () => {
  await editor?.stop();
  hub?.close();
  vi.unstubAllEnvs();
});

const step = (title: string) => editor.page.locator(".getting-started-step").filter({ hasText: title });
const dialog = (text: RegExp) => editor.page.locator(".monaco-dialog-box").filter({ hasText: text });
// The walkthrough's own pictures are in a webview too.
const panel = () =>
  editor.page.frameLocator('iframe.webview[src*="extensionId=golden-goose"]').frameLocator("#active-frame");
const button = (text: string) =>
  panel()
    .locator("vscode-button")
    .filter({ hasText: new RegExp(`^\\s*${text}\\s*$`) });
const rows = () =>
  globSync("**/practice.goose.jsonl", { cwd: editor.home, absolute: true }).flatMap((path) => readJsonLines(path));

/** By this editor's own home folder, so that no other process can match. */
function modelProcesses(): number[] {
  const lines = execFileSync("ps", ["-eww", "-o", "pid=,args="], { encoding: "utf8" }).split("\n");
  return lines.filter((line) => line.includes(editor.home) && line.includes("model.mjs")).map((line) => parseInt(line));
}

test("the walkthrough leads from nothing to a proposal", async () => {
  await editor.page.locator('.activitybar [aria-label^="Golden Goose"]').first().click();
  await editor.page.getByRole("button", { name: "Get Started" }).click();
  await step("Open a sample").getByRole("button", { name: "Open a Sample" }).waitFor();
  await editor.page
    .frameLocator("iframe.webview")
    .frameLocator("#active-frame")
    .getByText("What makes a good passage?")
    .waitFor();
  await ui.screenshot("walkthrough start");
  await step("Open a sample").getByRole("button", { name: "Open a Sample" }).click();
  await ui.choose("A legal argument");
  await editor.page.locator('.monaco-editor[data-uri$="legal-argument.md"]').waitFor();

  const propose = step("Propose a task").getByRole("button", { name: "Propose Task" });
  if (!(await propose.isVisible())) await step("Propose a task").click();
  await propose.click();
  await (STAND_IN ? button("Cancel") : dialog(/Qwen3 4B Instruct/)).waitFor();
});

test("each model is offered in turn, until one downloads", async (context) => {
  needsUsualModel(context);
  await dialog(/Qwen3 4B Instruct \(2.5 GB\)/).waitFor();
  expect(hub.requests).toEqual([]);
  await ui.screenshot("walkthrough offer");
  for (const offer of [
    /Qwen3 4B Instruct \(2.5 GB\)/,
    /\(1.8 GB\) instead.*could not be downloaded/s,
    /\(726 MB\) instead/,
  ]) {
    await dialog(offer).getByRole("button", { name: "Download" }).click();
  }
  await ui.notification("Downloading SmolLM2 360M").waitFor();
  await ui.screenshot("walkthrough download");
});

test("the proposal is accepted, which completes the step", async () => {
  await acceptAProposal();
  await ui.screenshot("walkthrough accepted");
  expect(rows()).toMatchObject([
    { model: STAND_IN ? "gpt2" : "smollm2-360m", source: { path: "legal-argument.md" }, options: { length: 9 } },
  ]);
  await step("Check it, and accept it").locator(".codicon.complete").waitFor();
});

/** A model this small sometimes fails, and then a user asks again. */
async function acceptAProposal() {
  for (let tries = 1; rows().length === 0; tries++) {
    await button("Cancel").waitFor();
    await button("Cancel").waitFor({ state: "detached", ...MODEL_TIME });
    await ui.screenshot("walkthrough task");
    if (await button("Accept").evaluateAll((found) => found.some((each) => !each.hasAttribute("disabled")))) {
      await button("Accept").click();
      return expect.poll(rows, { timeout: 30_000 }).toHaveLength(1);
    }
    expect(tries).toBeLessThan(STAND_IN ? 12 : 4);
    await ui.command("Golden Goose: Propose Task from Selection");
  }
}

test("a crash of the model is only a message", async () => {
  await ui.command("Golden Goose: Open a Sample");
  await ui.choose("A physics derivation");
  await editor.page.locator('.monaco-editor[data-uri$="physics-derivation.md"]').waitFor();
  const running = modelProcesses();
  expect(running).toHaveLength(1);
  await ui.command("Golden Goose: Propose Task from Selection");
  await button("Cancel").waitFor();
  process.kill(running[0], "SIGKILL");
  await panel().getByText("The built-in model stopped").waitFor();
  await ui.screenshot("walkthrough crash");
  expect(rows()).toHaveLength(1);
});
