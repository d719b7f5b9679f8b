import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { useSitting } from "../rigs/sitting";
import { cli } from "../support/cli";
import { numberedTask } from "../support/drafts";
import { type RayServer, reportLine, scriptedLog, type Stage, startRayServer } from "../support/ray-server";

const MARKUP = `<img src="x" onerror="document.body.remove()">`;
let ray: RayServer;

const at = useSitting({
  async prepare() {
    writeFileSync(dataset, [1, 2, 3].map((number) => `${JSON.stringify(numberedTask(number))}\n`).join(""));
    ray = await startRayServer({ stages: [{ state: "RUNNING", log: scriptedLog(15) }] });
    return {
      "goldenGoose.trainer.url": ray.url,
      "goldenGoose.trainer.baseModel": "org/student",
      "goldenGoose.trainer.advanced": { groupSize: 8 },
    };
  },
});
const { folder, dataset } = at;

afterAll(() => ray?.close());

const row = (text: string | RegExp) => at.editor.page.locator(".sidebar .monaco-list-row").filter({ hasText: text });
const dialogButton = (name: string) =>
  at.editor.page.locator(".monaco-dialog-box").getByRole("button", { name, exact: true });

/** Moves the newest job on. */
function reach(stage: Stage): void {
  Object.assign([...ray.jobs.values()].at(-1)!, { stages: [stage], reached: 0 });
}

test("a run that is sent shows its progress, curve and log as they come", async () => {
  await at.ui.command("Focus on Runs View");
  await at.editor.page.locator(".sidebar").getByText("see here whether it got better").waitFor();
  await at.ui.command("Golden Goose: Send Dataset to Trainer");
  await dialogButton("Send").click();
  await row("Step 15 of 40").waitFor();
  await at.ui.panel.getByRole("img", { name: /Reward went from/ }).waitFor();
  await at.ui.panel.getByText("group size 8").waitFor();

  reach({ state: "RUNNING", log: `${scriptedLog(22)}${MARKUP}\n` });
  await at.ui.panel.getByRole("log").filter({ hasText: MARKUP }).waitFor();
  expect(await at.ui.panel.getByRole("status").textContent()).toBe("Step 22 of 40");
  await at.ui.screenshot("run-training");
});

test("after a restart the run is found again, and ends with a verdict in every theme", async () => {
  await Promise.all([at.editor.page.waitForEvent("load"), at.ui.command("Developer: Reload Window")]);
  await at.ui.panel.getByText("Step 22 of 40").waitFor();
  reach({ state: "SUCCEEDED", log: scriptedLog() });
  await at.ui.notification(/Training succeeded. The model got better/).waitFor();
  await row("better, 30% → 45%").waitFor();
  expect(await at.ui.panel.locator(".comparison").first().textContent()).toMatch(
    /Before30% \(25% to 36%\).*After45%.*Chance11%/,
  );

  await at.ui.command("Notifications: Clear All Notifications");
  await at.ui.command("View: Toggle Panel Visibility");
  for (const theme of ["light", "high-contrast", "dark"] as const) {
    await at.setTheme(theme);
    await at.ui.screenshot(`run-${theme}`);
  }
});

test("a run from the command line turns up, and Stop stops it", async () => {
  await at.ui.command("View: Close All Editors");
  await cli(["send", dataset, "--trainer", ray.url, "--base-model", "org/second", "--yes"]);
  await row(/second.*Step 15/).click();
  await at.ui.button("Stop").click();
  await dialogButton("Stop").click();
  await row("Stopped at step 15 of 40").waitFor();
  expect(ray.requests.filter((route) => route.endsWith("/stop"))).toHaveLength(1);
});

test("a failed run says why", async () => {
  await at.ui.command("View: Close All Editors");
  await cli(["send", dataset, "--trainer", ray.url, "--base-model", "org/third", "--yes"]);
  await row(/third.*Step 15/).waitFor();
  reach({ state: "FAILED", log: scriptedLog(15) + reportLine({ problem: "Memory ran out. Choose LoRA." }) });
  await at.ui.notification("Training failed. Memory ran out").getByRole("button", { name: "Show Run" }).click();
  expect(await at.ui.panel.getByRole("alert").textContent()).toBe("Memory ran out. Choose LoRA.");
  await at.ui.screenshot("run-failed");
});

test("a run at an address that the user has not set is shown, and its cluster is never asked", async () => {
  const elsewhere = await startRayServer();
  await cli(["send", dataset, "--trainer", elsewhere.url, "--base-model", "org/fourth", "--yes"]);
  await row(/fourth.*Out of touch/).waitFor();
  await elsewhere.close();
  expect(elsewhere.requests.at(-1)).toBe("POST /api/jobs/");
  expect(at.policyViolations).toEqual([]);
});

test("a dry run writes the job to a folder", async () => {
  await at.ui.command("Golden Goose: Write Training Job to Folder");
  await at.editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  await at.ui.notification("Nothing was sent").waitFor();
  expect(existsSync(join(folder, "training-job", "launch.py"))).toBe(true);
});
