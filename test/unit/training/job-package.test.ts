import { createHash } from "node:crypto";
import { strFromU8, unzipSync } from "fflate";
import { afterEach, expect, it, vi } from "vitest";
import { GooseError } from "../../../src/core/errors";
import type { Task } from "../../../src/core/task/row";
import { studentPrompt } from "../../../src/core/task/student-prompt";
import type { JobPackage } from "../../../src/core/training/job-package";
import { trainingSettingsSchema } from "../../../src/core/training/settings";
import { samplePackage, stream, TASK, TRAINER_FOLDER } from "./samples";

const unpack = (job: JobPackage): Record<string, string> =>
  Object.fromEntries(Object.entries(unzipSync(job.zip)).map(([name, bytes]) => [name, strFromU8(bytes)]));

function rowsOf(job: JobPackage): { id: string; prompt: { content: string }[] }[] {
  const lines = unpack(job)["train.jsonl"]!.trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line));
}

function* distinctTasks(count: number): Iterable<Task> {
  for (let index = 0; index < count; index++) {
    const noise = createHash("sha512").update(String(index)).digest("base64");
    yield { ...TASK, id: `t${index}`, question: `🧊 ${noise} [MASK]` };
  }
}

afterEach(() => void vi.useRealTimers());

it("sends the id, the prompt and the answer, and nothing else", async () => {
  const task = { ...TASK, source: { path: "clients/nadia/opinion.md" }, note: "for nadia only" };
  const settings = { ...trainingSettingsSchema.parse({ baseModel: "acme/tiny" }), token: "nadia's token" };
  const job = await samplePackage({ tasks: stream([task]), settings });
  expect(rowsOf(job)).toEqual([{ id: "ice", prompt: [{ role: "user", content: studentPrompt(TASK) }], answer: "B" }]);
  expect(JSON.stringify(unpack(job))).not.toContain("nadia");
});

it("lists exactly what the zip holds, with the launcher at its root", async () => {
  const job = await samplePackage();
  const files = unpack(job);
  expect(job.files).toEqual(Object.entries(files).map(([name, text]) => ({ name, bytes: Buffer.byteLength(text) })));
  expect(Object.keys(files)).toEqual(expect.arrayContaining(["train_trl.py", "reward.py", "requirements.txt"]));
  expect(Object.keys(files)).not.toContain("pyproject.toml");
  expect(JSON.parse(files["settings.json"]!)).toMatchObject({ baseModel: "acme/tiny", steps: 2 });
});

it("names a package by its content, whenever it is built", async () => {
  const { name } = await samplePackage();
  vi.setSystemTime(new Date(2040, 5, 5));
  expect(name).toMatch(/^_ray_pkg_[0-9a-f]{40}\.zip$/);
  expect((await samplePackage()).name).toBe(name);
  expect((await samplePackage({ tasks: stream([{ ...TASK, answer: "A" }]) })).name).not.toBe(name);
});

it("carries thousands of tasks intact", async () => {
  const job = await samplePackage({ tasks: stream(distinctTasks(3000)) });
  expect(job.taskCount).toBe(3000);
  expect(rowsOf(job).map((row) => row.prompt[0]?.content)).toEqual([...distinctTasks(3000)].map(studentPrompt));
});

it("numbers a row that has no id, and mends half an emoji", async () => {
  const [row] = rowsOf(await samplePackage({ tasks: stream([{ ...TASK, id: undefined, question: "\ud83e [MASK]" }]) }));
  expect(row?.id).toBe("task-1");
  expect(row?.prompt[0]?.content).toContain("\ufffd [MASK]");
});

it.each([
  ["no tasks", () => ({ tasks: stream<Task>([]) }), /no tasks to train on/],
  ["an answer that is no option", () => ({ tasks: stream([TASK, { ...TASK, answer: "C" }]) }), /Task 2 .* "C"/],
  ["a missing launcher", () => ({ trainerFolder: `${TRAINER_FOLDER}/absent` }), /train_trl\.py is missing/],
  [
    "too many tasks, without reading on",
    () => ({ tasks: stream(distinctTasks(Infinity)), maxBytes: 2 ** 18 }),
    /too large/,
  ],
])("refuses %s", async (_, changes, message) => {
  const building = samplePackage(changes());
  await expect(building).rejects.toThrow(GooseError);
  await expect(building).rejects.toThrow(message);
});
