import { join } from "node:path";
import { expect, it } from "vitest";
import { mixedTasks, verlJob } from "../support/export-tasks";
import { readJsonLines, temporaryFolder } from "../support/files";
import { pythonResult, runPython } from "../support/python";

const askVerl = (job: string, modelFolder: string) =>
  pythonResult("verl", [join(__dirname, "ask_verl.py"), modelFolder], job);

it("verl composes the job's settings, loads its rows and grades with its reward", async () => {
  const job = await verlJob(mixedTasks(200), { nodes: 2, gpusPerNode: 4, steps: 20, tasksPerRollout: 32 });
  const [train, validation] = ["train", "validation"].map((split) => readJsonLines(join(job, `${split}.jsonl`)));
  const modelFolder = join(temporaryFolder(), "Ann's models, [new]");
  expect(askVerl(job, modelFolder)).toMatchObject({
    rows: [train!.length, validation!.length],
    prompt: train![0]!.prompt,
    batch: 32,
    repliesPerUpdate: 16 * 16,
    clip: [0.2, 0.4],
    learningRate: 2e-6,
    kl: 1e-4,
    needsCritic: false,
    dynamicSampling: true,
    trainer: {
      logger: ["console"],
      total_training_steps: 10,
      val_before_train: true,
      test_freq: 10,
      default_local_dir: modelFolder,
    },
    // Right, wrong, and right but cut off.
    rewards: [1, 0, 0],
    namesSurvive: true,
    progress: expect.stringContaining('"step": 2, "totalSteps": 20, "reward": 0.25, "gradientNorm": 0.5'),
  });
});

it("verl gets a full batch from three tasks on six GPUs, with LoRA and no validation split", async () => {
  const job = await verlJob(mixedTasks(3), { gpusPerNode: 6, lora: true, klCoefficient: 0 });
  expect(askVerl(job, join(temporaryFolder(), "model"))).toMatchObject({
    rows: [6, 1],
    batch: 6,
    repliesPerUpdate: 48,
    kl: null,
    loraRank: 16,
    dynamicSampling: false,
    trainer: { val_before_train: false, test_freq: -1 },
  });
});

it("the launcher explains a machine that has verl and no GPU", async () => {
  const { status, stdout } = runPython("verl", ["train_verl.py"], await verlJob(mixedTasks(3)));
  expect([status, stdout]).toEqual([1, expect.stringContaining('{"problem": "The verl recipe needs a GPU')]);
});
