import { appendFile, mkdir, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { GooseError, messageOf } from "../errors";
import { Archive, type Upload } from "./archive";
import { trainingSettingsSchema, type TrainingSettings } from "./settings";

/** The file of the trainer folder that the cluster runs. */
export const LAUNCHER = "launch.py";

export const MIB = 1024 * 1024;
/** Ray takes 100 MiB in one request. */
export const RAY_UPLOAD_MIB = 100;
const DEFAULT_UPLOAD_BYTES = 64 * MIB;
/** What an archive may still grow by once it counts as full: the compressor's buffer, a row and the program. */
const HEADROOM_BYTES = MIB / 4;
/** This program holds all the uploads in memory, and so does Ray's head node. */
const MOST_BYTES = 2048 * MIB;
const PARTS_INDEX = "parts.json";
const PART_MARKER = "golden-goose-part-";

export interface JobPackage extends Upload {
  settings: TrainingSettings;
  /** The data, where it does not fit beside the program. trainer/parts.py joins it again. */
  parts: Upload[];
  /** Everything that leaves, with its size before compression. */
  files: { name: string; bytes: number }[];
}

export interface JobInput {
  /** The rows of each JSON Lines file, by its name. */
  data: Record<string, AsyncIterable<object> | Iterable<object>>;
  settings: TrainingSettings;
  trainerFolder: string;
  /** The Python that the custom recipe runs. */
  entryPoint?: string;
  /** The size of the largest upload. */
  uploadBytes?: number;
  signal?: AbortSignal;
}

/** Zips the data, the settings and the launchers. Equal input gives an equal package. */
export async function buildJobPackage(input: JobInput): Promise<JobPackage> {
  // Parsing drops whatever else the caller's object holds.
  const settings = trainingSettingsSchema.parse(input.settings);
  const program = await readTrainer(input.trainerFolder);
  program.set("settings.json", `${JSON.stringify(settings, null, 2)}\n`);
  if (input.entryPoint !== undefined) program.set("entry_point.py", input.entryPoint);

  const { archive, parts, files } = await packData(input);
  if (parts.length > 0) archive.append(PARTS_INDEX, JSON.stringify(parts.map(({ name }) => name)));
  for (const [name, content] of program) {
    archive.append(name, content);
    files.push({ name, bytes: Buffer.byteLength(content) });
  }
  return { ...archive.finish(), settings, parts, files };
}

export const packedBytes = (uploads: readonly Upload[]): number =>
  uploads.reduce((sum, { zip }) => sum + zip.length, 0);

/** Leaves the data in `archive` if it fits there, and otherwise all of it in `parts`. */
async function packData(input: JobInput): Promise<Pick<JobPackage, "parts" | "files"> & { archive: Archive }> {
  const fullAt = (input.uploadBytes ?? DEFAULT_UPLOAD_BYTES) - HEADROOM_BYTES;
  const parts: Upload[] = [];
  const files: JobPackage["files"] = [];
  let archive = new Archive();
  function closePart(): void {
    archive.append(`${PART_MARKER}${parts.length + 1}`, "");
    parts.push(archive.finish());
    archive = new Archive();
    if (packedBytes(parts) > MOST_BYTES) {
      throw new GooseError(
        `The data passes ${MOST_BYTES / MIB} MiB when compressed, which is more than one job can carry. ` +
          "Split the dataset, or export it and train from the cluster's own storage.",
      );
    }
  }

  for (const [name, rows] of Object.entries(input.data)) {
    const file = { name, bytes: 0 };
    files.push(file);
    archive.append(name, "");
    for await (const row of rows) {
      input.signal?.throwIfAborted();
      if (archive.size >= fullAt) closePart();
      const line = `${JSON.stringify(row)}\n`;
      archive.append(name, line);
      file.bytes += Buffer.byteLength(line);
    }
  }
  if (parts.length > 0) closePart();
  return { archive, parts, files };
}

async function readTrainer(folder: string): Promise<Map<string, string>> {
  const names = await readdir(folder).catch((): string[] => []);
  if (!names.includes(LAUNCHER)) {
    throw new GooseError(`The training program ${join(folder, LAUNCHER)} is missing. Install Golden Goose again.`);
  }
  const files = new Map<string, string>();
  for (const name of names.filter((name) => /\.py$|^requirements.*\.txt$/.test(name)).sort()) {
    files.set(name, await readFile(join(folder, name), "utf8"));
  }
  return files;
}

/** Writes the files that the cluster would see, so that they can be read, or run without Ray. */
export async function unpackJob(job: JobPackage, folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    if ((await readdir(folder)).length > 0) throw new Error("it is not empty");
    for (const { zip } of [...job.parts, job]) {
      for (const [name, bytes] of Object.entries(unzipSync(zip))) {
        if (name !== PARTS_INDEX && !name.startsWith(PART_MARKER)) await appendFile(join(folder, name), bytes);
      }
    }
  } catch (error) {
    throw new GooseError(`Cannot write the job to ${folder}: ${messageOf(error)}. Choose a new folder.`, {
      cause: error,
    });
  }
}
