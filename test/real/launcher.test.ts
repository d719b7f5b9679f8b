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
  writeFileSync(
    join(home, "grpo.py"),
    `from report import report\ndef train(settings, job_folder, model_folder):\n    ${training}\n`,
  );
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
    [`raise RuntimeError("Failed to find C compiler.")`, "cannot compile GPU kernels"],
    [`import subprocess; subprocess.check_call(["false", "cuda_utils.c"])`, "cannot compile GPU kernels"],
    [`raise KeyError("surprise")`, "Training failed (KeyError: 'surprise')"],
  ])("explains %s", async (training, problem) => {
    expect(launchWith(await unpackJob(), training).problem).toContain(problem);
  });

  it("never saves over an earlier model", async () => {
    const home = await unpackJob();
    const earlier = join(home, "golden-goose-models", "my-job");
    mkdirSync(earlier, { recursive: true });
    expect(launchWith(home, "report(modelFolder=str(model_folder))").modelFolder).toBe(`${earlier}-2`);
  });

  it("runs the user's own entry point, with a lasting folder for its model", async () => {
    const home = await unpackJob({ recipe: "custom" });
    const program = `import os, sys\nos.mkdir(os.environ["GOLDEN_GOOSE_MODEL_FOLDER"])\nif __name__ == "__main__": sys.exit(0)`;
    writeFileSync(join(home, "entry_point.py"), program);
    expect(parseJobLog(python(home, LAUNCHER).output).modelFolder).toBe(join(home, "golden-goose-models", "my-job"));
    writeFileSync(join(home, "entry_point.py"), "import sys\nsys.exit(3)");
    expect(python(home, LAUNCHER).status).toBe(3);
  });
});

describe("the draws", () => {
  it("keep the blend's ratio from the start, and pass over what is too long", async () => {
    const home = await unpackJob();
    const rows = (...ids: string[]) => ids.map((id) => `${JSON.stringify({ id, prompt: [], answer: "A" })}\n`).join("");
    writeFileSync(join(home, "train.jsonl"), rows("a", "b", "c", "long"));
    writeFileSync(join(home, "blend.jsonl"), rows("X"));
    const program = `
from itertools import islice
from pathlib import Path
from questions import QuestionFile, blend
own, other = (QuestionFile(Path(name), lambda question: question.id != "long") for name in ("train.jsonl", "blend.jsonl"))
print("".join(question.id for question in islice(blend(own.endless(0), other.endless(0), 0.25), 12)), *own.too_long)`;
    const [draws, tooLong] = python(home, "-c", program).output.trim().split(" ");
    expect(draws).toMatch(/^([abc]{2}X[abc]){3}$/);
    expect([[...draws].sort().join(""), tooLong]).toEqual(["XXXaaabbbccc", "long"]);
  });
});

describe("an answer in free text", () => {
  it("counts whatever its case, typeface or way of writing a number", async () => {
    const cases = [
      ["\\boxed{\\frac{1}{2}}", "0.5", true],
      ["\\boxed{\\$1,200.00}", "1200", true],
      ["\\boxed{\\text{Promissory estoppel.}}", "promissory estoppel", true],
      ["\\boxed{12}", "1.2", false],
      ["\\boxed{1/0}", "1", false],
      ["\\boxed{4 or 5}", "4", false],
      ["It is 4.", "4", false],
      ["<think>\\boxed{4}", "4", false],
    ];
    const program = `import json, sys, answers\nprint(json.dumps([[r, a, answers.is_right(r, a, 0)] for r, a, _ in json.loads(sys.argv[1])]))`;
    expect(JSON.parse(python(await unpackJob(), "-c", program, JSON.stringify(cases)).output)).toEqual(cases);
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
    ["LoRA on a small GPU", { lora: true }, true, 40, LARGE, 1000, "1 x 7 of 2048, 7 a step"],
    ["direct answers", { directAnswers: true }, false, 20, SMALL, 5, "1 x 4 of 1, 2 a step"],
    ["a model that nearly fills the GPU", { klCoefficient: 0 }, true, 78, LARGE, 1000, "1 x 5 of 2048, 5 a step"],
    ["the user's choices", CHOSEN, true, 78, LARGE, 1000, "5 x 3 of 9, 15 a step"],
  ])("fits %s", async (_, settings, gpu, freeGib, model, tasks, expected) => {
    expect(await plan(settings, gpu, freeGib, model, tasks)).toBe(expected);
  });

  it("refuses a model that cannot fit", async () => {
    expect(await plan({}, true, 24, LARGE, 1000)).toMatch(/needs more than 74.5 GiB.*LoRA, a smaller base model/);
  });
});
