import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { type Editor, startEditor } from "../rigs/editor";
import { scratchFolder } from "../rigs/process";
import { Workbench } from "../rigs/workbench";
import { cli } from "../support/cli";
import { numberedTask } from "../support/drafts";
import { type RayServer, reportLine, scriptedLog, type Stage, startRayServer } from "../support/ray-server";

// One user's sitting, in order: each test goes on from where the last one left the editor.

const MARKUP = `<img src="x" onerror="document.body.remove()">`;
const folder = scratchFolder("workspace");
const dataset = join(folder, "tasks.goose.jsonl");
const policyViolations: string[] = [];
let ray: RayServer;
let editor: Editor;
let ui: Workbench;

const settings = () => ({ "goldenGoose.trainer.url": ray.url, "goldenGoose.trainer.baseModel": "org/student" });
const row = (text: string | RegExp) => editor.page.locator(".sidebar .monaco-list-row").filter({ hasText: text });
const dialogButton = (name: string) =>
  editor.page.locator(".monaco-dialog-box").getByRole("button", { name, exact: true });

/** Moves the newest job on. */
function reach(stage: Stage): void {
  Object.assign([...ray.jobs.values()].at(-1)!, { stages: [stage], reached: 0 });
}

beforeAll(async () => {
  writeFileSync(dataset, [1, 2, 3].map((number) => `${JSON.stringify(numberedTask(number))}\n`).join(""));
  ray = await startRayServer({ stages: [{ state: "RUNNING", log: scriptedLog(15) }] });
  editor = await startEditor({ settings: { ...settings(), "goldenGoose.trainer.advanced": { groupSize: 8 } } });
  editor.page.on("console", (message) => {
    if (/Content Security Policy/.test(message.text()) && /run\.(js|css)|webview/.test(message.location().url))
      policyViolations.push(message.text());
  });
  await editor.open({ folder });
  ui = new Workbench(editor.page);
});

afterEach(async ({ task }) => {
  if (task.result?.state === "fail") await ui.screenshot(`failed-${task.name.slice(0, 30).replace(/\W+/g, "-")}`);
});

afterAll(async () => {
  await editor?.stop();
  await ray?.close();
  rmSync(folder, { recursive: true, force: true });
});

test("a run that is sent shows its progress, curve and log as they come", async () => {
  await ui.command("Focus on Runs View");
  await editor.page.locator(".sidebar").getByText("see here whether it got better").waitFor();
  await ui.command("Golden Goose: Send Dataset to Trainer");
  await dialogButton("Send").click();
  await row("Step 15 of 40").waitFor();
  await ui.panel.getByRole("img", { name: /Reward went from/ }).waitFor();
  await ui.panel.getByText("group size 8").waitFor();

  reach({ state: "RUNNING", log: `${scriptedLog(22)}${MARKUP}\n` });
  await ui.panel.getByRole("log").filter({ hasText: MARKUP }).waitFor();
  expect(await ui.panel.getByRole("status").textContent()).toBe("Step 22 of 40");
  await ui.screenshot("run-training");
});

test("after a restart the run is found again, and ends with a verdict in every theme", async () => {
  await Promise.all([editor.page.waitForEvent("load"), ui.command("Developer: Reload Window")]);
  await ui.panel.getByText("Step 22 of 40").waitFor();
  reach({ state: "SUCCEEDED", log: scriptedLog() });
  await ui.notification(/Training succeeded. The model got better/).waitFor();
  await row("better, 30% → 45%").waitFor();
  expect(await ui.panel.locator(".comparison").first().textContent()).toMatch(
    /Before30% \(25% to 36%\).*After45%.*Chance11%/,
  );

  await ui.command("Notifications: Clear All Notifications");
  await ui.command("View: Toggle Panel Visibility");
  await ui.screenshot("run-dark");
  for (const [theme, kind] of [
    ["Default Light Modern", "light"],
    ["Default High Contrast", "high-contrast"],
  ]) {
    editor.configure({ ...settings(), "workbench.colorTheme": theme });
    await ui.panel.locator(`body.vscode-${kind}`).waitFor();
    await ui.screenshot(`run-${kind}`);
  }
  editor.configure(settings());
});

test("a run from the command line turns up, and Stop stops it", async () => {
  await ui.command("View: Close All Editors");
  await cli(["send", dataset, "--trainer", ray.url, "--base-model", "org/second", "--yes"]);
  await row(/second.*Step 15/).click();
  await ui.button("Stop").click();
  await dialogButton("Stop").click();
  await row("Stopped at step 15 of 40").waitFor();
  expect(ray.requests.filter((route) => route.endsWith("/stop"))).toHaveLength(1);
});

test("a failed run says why", async () => {
  await ui.command("View: Close All Editors");
  await cli(["send", dataset, "--trainer", ray.url, "--base-model", "org/third", "--yes"]);
  await row(/third.*Step 15/).waitFor();
  reach({ state: "FAILED", log: scriptedLog(15) + reportLine({ problem: "Memory ran out. Choose LoRA." }) });
  await ui.notification("Training failed. Memory ran out").getByRole("button", { name: "Show Run" }).click();
  expect(await ui.panel.getByRole("alert").textContent()).toBe("Memory ran out. Choose LoRA.");
  await ui.screenshot("run-failed");
});

test("a run at an address that the user has not set is shown, and its cluster is never asked", async () => {
  const elsewhere = await startRayServer();
  await cli(["send", dataset, "--trainer", elsewhere.url, "--base-model", "org/fourth", "--yes"]);
  await row(/fourth.*Out of touch/).waitFor();
  await elsewhere.close();
  expect(elsewhere.requests.at(-1)).toBe("POST /api/jobs/");
  expect(policyViolations).toEqual([]);
});

test("a dry run writes the job to a folder", async () => {
  await ui.command("Golden Goose: Write Training Job to Folder");
  await editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  await ui.notification("Nothing was sent").waitFor();
  expect(existsSync(join(folder, "training-job", "launch.py"))).toBe(true);
});
