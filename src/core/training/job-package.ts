import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { Zip, ZipDeflate } from "fflate";
import { GooseError } from "../errors";
import { answerIndex, type Task } from "../task/row";
import { studentPrompt } from "../task/student-prompt";
import { trainingSettingsSchema, type TrainingSettings } from "./settings";

/** The file of the trainer folder that the cluster runs. */
export const LAUNCHER = "train_trl.py";

const MIB = 1024 * 1024;
const RAY_UPLOAD_LIMIT = 100 * MIB;
// Zip stores local time, so a local date gives the same bytes in every time zone.
const TIMESTAMP = new Date(2020, 0, 1);

export interface JobPackage {
  /** Made from the content: Ray reuses any package whose name it has seen. */
  name: string;
  zip: Uint8Array;
  taskCount: number;
  /** Everything that leaves, with its size before compression. */
  files: { name: string; bytes: number }[];
}

export interface JobInput {
  tasks: AsyncIterable<Task>;
  settings: TrainingSettings;
  trainerFolder: string;
  maxBytes?: number;
}

/** Zips the tasks, the settings and the launcher. Equal input gives an equal package. */
export async function buildJobPackage(input: JobInput): Promise<JobPackage> {
  const { maxBytes = RAY_UPLOAD_LIMIT } = input;
  const archive = new Archive();
  for (const [name, content] of await readTrainer(input.trainerFolder)) archive.open(name)(content, true);
  // Parsing drops whatever else the caller's object holds.
  const settings = JSON.stringify(trainingSettingsSchema.parse(input.settings), null, 2);
  archive.open("settings.json")(`${settings}\n`, true);

  let taskCount = 0;
  const checkSize = (): void => {
    if (archive.size < maxBytes) return;
    throw new GooseError(
      `The dataset is too large to send: Ray accepts ${maxBytes / MIB} MiB, and the first ${taskCount} tasks ` +
        "fill that. Move some tasks to another dataset and send again.",
    );
  };
  const writeRows = archive.open("train.jsonl");
  for await (const task of input.tasks) {
    writeRows(`${JSON.stringify(trainingRow(task, ++taskCount))}\n`, false);
    checkSize();
  }
  if (taskCount === 0) throw new GooseError("The dataset has no tasks to train on. Accept some tasks first.");
  writeRows("", true);

  const zip = archive.finish();
  checkSize();
  return { name: `_ray_pkg_${createHash("sha1").update(zip).digest("hex")}.zip`, zip, taskCount, files: archive.files };
}

interface TrainingRow {
  id: string;
  prompt: { role: "user"; content: string }[];
  answer: string;
}

/** Names each field that may leave, so that paths and whatever else a row holds stay behind. */
function trainingRow(task: Task, position: number): TrainingRow {
  if (answerIndex(task) < 0) {
    throw new GooseError(
      `Task ${position} of the dataset has the answer "${task.answer}", which is none of its options. ` +
        "Correct or remove it and send again.",
    );
  }
  // A trip through UTF-8 replaces half an emoji, which the cluster's tokeniser would refuse.
  const content = Buffer.from(studentPrompt(task)).toString();
  return { id: task.id ?? `task-${position}`, prompt: [{ role: "user", content }], answer: task.answer };
}

async function readTrainer(folder: string): Promise<[name: string, content: string][]> {
  const names = await readdir(folder).catch((): string[] => []);
  if (!names.includes(LAUNCHER)) {
    throw new GooseError(`The training program ${join(folder, LAUNCHER)} is missing. Install Golden Goose again.`);
  }
  const wanted = names.filter((name) => name.endsWith(".py") || name === "requirements.txt").sort();
  return Promise.all(wanted.map(async (name) => [name, await readFile(join(folder, name), "utf8")]));
}

/** A zip that is compressed as it is written, so that only its compressed bytes are ever in memory. */
class Archive {
  readonly files: JobPackage["files"] = [];
  size = 0;
  private readonly chunks: Uint8Array[] = [];
  private readonly zip = new Zip((error, chunk) => {
    if (error) throw error;
    this.chunks.push(chunk);
    this.size += chunk.length;
  });

  open(name: string): (text: string, last: boolean) => void {
    const entry = new ZipDeflate(name);
    entry.mtime = TIMESTAMP;
    this.zip.add(entry);
    const file = { name, bytes: 0 };
    this.files.push(file);
    return (text, last) => {
      const bytes = Buffer.from(text);
      file.bytes += bytes.length;
      entry.push(bytes, last);
    };
  }

  finish(): Uint8Array {
    this.zip.end();
    return Buffer.concat(this.chunks);
  }
}
