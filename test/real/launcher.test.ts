// What the launcher decides before it needs PyTorch. Python runs with -S, so no installed package can be imported.
import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { describe, expect, it, onTestFinished } from "vitest";
import { parseJobLog, type JobProgress } from "../../src/core/training/job-log";
import { LAUNCHER } from "../../src/core/training/job-package";
import { trainingSettingsSchema } from "../../src/core/training/settings";
import { scratchFolder } from "../rigs/process";
import { samplePackage } from "../unit/training/samples";

/** Unpacks a job into a scratch home folder, as Ray would. */
async function unpackJob(settings: object = {}): Promise<string> {
  const home = scratchFolder("job");
  onTestFinished(() => rmSync(home, { recursive: true }));
  const job = await samplePackage({ settings: trainingSettingsSchema.parse({ baseModel: "acme/tiny", ...settings }) });
  for (const [name, bytes] of Object.entries(unzipSync(job.zip))) writeFileSync(join(home, name), bytes);
  return home;
}

function python(home: string, ...args: string[]): { status: number | null; output: string } {
  const env = { ...process.env, HOME: home, GOLDEN_GOOSE_JOB_ID: "my/job" };
  const { status, stdout, stderr } = spawnSync("python3", ["-S", ...args], { cwd: home, env, encoding: "utf8" });
  return { status, output: stdout + stderr };
}

/** Runs the launcher with this line of Python in place of the training. */
function launchWith(home: string, training: string): JobProgress {
  writeFileSync(join(home, "grpo.py"), `def train(*_):\n    ${training}\n`);
  return parseJobLog(python(home, LAUNCHER).output);
}

describe("the launcher", () => {
  it("gives the command that installs missing packages, and no traceback", async () => {
    const { status, output } = python(await unpackJob(), LAUNCHER);
    expect(status).toBe(1);
    expect(parseJobLog(output).problem).toMatch(/lacks a Python package.*-m pip install 'torch>=[\d.]+' trl==/);
    expect(output).not.toContain("Traceback");
  });

  it.each([
    [`raise RuntimeError("CUDA out of memory. Tried to allocate 2 GiB")`, "Memory ran out"],
    [`raise RuntimeError("DefaultCPUAllocator: can't allocate memory")`, "Memory ran out"],
    [`raise KeyError("surprise")`, "Training failed (KeyError: 'surprise')"],
  ])("explains %s", async (training, problem) => {
    expect(launchWith(await unpackJob(), training)).toEqual({ problem: expect.stringContaining(problem) });
  });

  it("never saves over an earlier model", async () => {
    const home = await unpackJob();
    const earlier = join(home, "golden-goose-models", "my-job");
    mkdirSync(earlier, { recursive: true });
    expect(launchWith(home, "pass")).toEqual({ modelFolder: `${earlier}-2` });
  });
});

describe("the plan", () => {
  const SMALL = "135_000_000, 8192, 64_512";
  const LARGE = "4_000_000_000, 32768, 411_648";

  async function plan(settings: object, gpu: boolean, freeGib: number, model: string, tasks: number): Promise<string> {
    const program = `
from pathlib import Path
from plan import GIB, Hardware, ModelSize, make_plan
from settings import read_settings
hardware = Hardware("it", ${gpu ? "True" : "False"}, ${freeGib} * GIB, False)
p = make_plan(read_settings(Path("settings.json")), hardware, ModelSize(${model}), ${tasks}, 2000)
print(f"{p.tasks_per_rollout} x {p.group_size} of {p.max_completion_tokens}, {p.replies_per_step} a step")`;
    return python(await unpackJob(settings), "-c", program).output.trim();
  }

  const CHOSEN = { groupSize: 3, tasksPerRollout: 5, maxCompletionTokens: 9, outputFolder: "/models" };
  it.each([
    ["a CPU", {}, false, 20, SMALL, 5, "1 x 4 of 64, 2 a step"],
    ["a roomy GPU", {}, true, 140, SMALL, 1000, "16 x 16 of 2048, 128 a step"],
    ["a small dataset", {}, true, 140, SMALL, 3, "3 x 16 of 2048, 24 a step"],
    ["a model that nearly fills the GPU", {}, true, 78, LARGE, 1000, "1 x 5 of 2048, 5 a step"],
    ["the user's choices", CHOSEN, true, 78, LARGE, 1000, "5 x 3 of 9, 15 a step"],
  ])("fits %s", async (_, settings, gpu, freeGib, model, tasks, expected) => {
    expect(await plan(settings, gpu, freeGib, model, tasks)).toBe(expected);
  });

  it("refuses a model that cannot fit", async () => {
    expect(await plan({}, true, 24, LARGE, 1000)).toMatch(/needs more than 59.6 GiB.*smaller base model/);
  });
});
