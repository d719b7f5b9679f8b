import { createWriteStream } from "node:fs";
import { mkdir, mkdtemp, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { codeOf, GooseError } from "../../errors";
import { statIfExists } from "../locked-file";
import { CARD_MARK } from "./card";

export const CARD_FILE = "README.md";
/** The card comes first because it marks the folder as an export, which lets the next one mend a crash between moves. */
export const EXPORT_FILES = [CARD_FILE, "train.jsonl", "validation.jsonl", "reward.py"] as const;
export type ExportFile = (typeof EXPORT_FILES)[number];

/** The folder has files with an export's names, which no export wrote. */
export class ForeignFilesError extends GooseError {}

const NOT_A_FOLDER = "is a file, or lies inside one. Name a folder";
const NOT_WRITABLE = "cannot be written to. Change its permissions, or choose another folder";
const DISK_FULL = "is on a disk that is full. Free some space and try again";
const CAUSES: Record<string, string> = {
  EEXIST: NOT_A_FOLDER,
  ENOTDIR: NOT_A_FOLDER,
  EACCES: NOT_WRITABLE,
  EPERM: NOT_WRITABLE,
  EROFS: NOT_WRITABLE,
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
};

/** Fails now, before the dataset is read, if an export there would destroy something. */
export async function assertReplaceable(folder: string, datasetPath: string, overwrite = false): Promise<void> {
  if ((await statIfExists(folder))?.isDirectory() === false) throw new GooseError(`${folder} ${NOT_A_FOLDER}.`);
  const dataset = await statIfExists(datasetPath);
  const present: string[] = [];
  for (const name of EXPORT_FILES) {
    const path = join(folder, name);
    const stats = await statIfExists(path);
    if (!stats) continue;
    if (stats.isDirectory())
      throw new GooseError(`${path} is a folder, where the export needs a file. Choose another.`);
    if (stats.ino === dataset?.ino && stats.dev === dataset.dev) {
      throw new GooseError(`The export would replace the dataset itself, ${path}. Choose another folder.`);
    }
    present.push(name);
  }
  if (overwrite || present.length === 0) return;
  if ((await readFile(join(folder, CARD_FILE), "utf8").catch(() => "")).includes(CARD_MARK)) return;
  throw new ForeignFilesError(`${folder} already has ${present.join(", ")}, which no export wrote.`);
}

type Content = AsyncIterable<string> | Iterable<string>;

/** `produce` writes every file aside. They move into place only when it has finished, so a failure changes nothing. */
export async function replaceFiles(
  folder: string,
  produce: (write: (name: ExportFile, content: Content) => Promise<void>) => Promise<void>,
): Promise<void> {
  let staging: string | undefined;
  try {
    await mkdir(folder, { recursive: true });
    const aside = (staging = await mkdtemp(join(folder, ".golden-goose-export-")));
    await produce((name, content) =>
      pipeline(content, createWriteStream(join(aside, name), { flush: true, highWaterMark: 1 << 20 })),
    );
    for (const name of EXPORT_FILES) await rename(join(aside, name), join(folder, name));
  } catch (error) {
    const cause = CAUSES[codeOf(error) ?? ""];
    throw cause ? new GooseError(`${folder} ${cause}.`, { cause: error }) : error;
  } finally {
    if (staging) await rm(staging, { recursive: true, force: true });
  }
}
