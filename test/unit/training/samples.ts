import { fileURLToPath } from "node:url";
import type { Task } from "../../../src/core/task/row";
import { buildJobPackage, type JobInput, type JobPackage } from "../../../src/core/training/job-package";
import { trainingSettingsSchema } from "../../../src/core/training/settings";

export const TRAINER_FOLDER = fileURLToPath(new URL("../../../trainer", import.meta.url));

export const TASK: Task = {
  id: "ice",
  version: 1,
  domain: "science",
  question: "Ice floats because [MASK].",
  options: ["it is denser than water", "it is less dense than water"],
  answer: "B",
};

export async function* stream<T>(items: Iterable<T>): AsyncIterable<T> {
  yield* items;
}

export function samplePackage(changes: Partial<JobInput> = {}): Promise<JobPackage> {
  const settings = trainingSettingsSchema.parse({ baseModel: "acme/tiny", steps: 2 });
  return buildJobPackage({ tasks: stream([TASK]), settings, trainerFolder: TRAINER_FOLDER, ...changes });
}
