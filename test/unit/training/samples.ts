import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { buildJobPackage, type JobInput, type JobPackage } from "../../../src/core/training/job-package";
import { trainingSettingsSchema } from "../../../src/core/training/settings";

export const TRAINER_FOLDER = fileURLToPath(new URL("../../../trainer", import.meta.url));

export const ROW = { id: "ice", prompt: [{ role: "user", content: "Why does ice float?" }], answer: "B", choices: 2 };

/** Rows of about 1 kB that hardly compress. */
export function* noisyRows(count: number): Iterable<object> {
  for (let index = 0; index < count; index++) {
    const noise = createHash("shake256", { outputLength: 1000 }).update(String(index)).digest("base64");
    yield { id: `🧊${index}`, noise };
  }
}

export function samplePackage(changes: Partial<JobInput> = {}): Promise<JobPackage> {
  const settings = trainingSettingsSchema.parse({ baseModel: "acme/tiny", steps: 2 });
  return buildJobPackage({ data: { "train.jsonl": [ROW] }, settings, trainerFolder: TRAINER_FOLDER, ...changes });
}
