import { type FileHandle, mkdir, mkdtemp, open, readdir, readFile, rename, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { GooseError } from "../../errors";
import { explainFileError } from "../file-errors";
import { statIfExists } from "../locked-file";
import { CARD_MARK } from "./card";

export const CARD_FILE = "README.md";
/** The card comes first because it marks the folder as an export, which lets the next one mend a crash between moves. */
const EXPORT_FILES = [CARD_FILE, "train.jsonl", "validation.jsonl", "reward.py"] as const;
type ExportFile = (typeof EXPORT_FILES)[number];

const STAGING_PREFIX = ".golden-goose-export-";
const ABANDONED_AFTER_MS = 60 * 60 * 1000;

/** The folder has files with an export's names, which no export wrote. */
export class ForeignFilesError extends GooseError {}

/** Fails now, before the dataset is read, if an export there would destroy something. */
export async function assertReplaceable(folder: string, datasetPath: string, overwrite = false): Promise<void> {
  if ((await statIfExists(folder))?.isDirectory() === false)
    throw new GooseError(`${folder} is a file. Name a folder.`);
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

/** Opens a new file aside, to write and to read back. The spool is not kept. */
type OpenAside = (name: ExportFile | "spool") => Promise<FileHandle>;

/** `produce` writes every file aside. They move into place only when it has finished, so a failure changes nothing. */
export async function replaceFiles<Result>(
  folder: string,
  produce: (openAside: OpenAside) => Promise<Result>,
): Promise<Result> {
  const opened = new Map<string, FileHandle>();
  const closeAll = (): Promise<unknown> => Promise.allSettled([...opened.values()].map((handle) => handle.close()));
  let staging: string | undefined;
  let isNew = false;
  try {
    isNew = (await mkdir(folder, { recursive: true })) !== undefined;
    await removeAbandoned(folder);
    const aside = (staging = await mkdtemp(join(folder, STAGING_PREFIX)));
    const result = await produce(async (name) => {
      const handle = await open(join(aside, name), "wx+");
      opened.set(name, handle);
      return handle;
    });
    // Dropped first, so that the disk is not kept busy with it.
    await opened.get("spool")?.truncate();
    for (const name of EXPORT_FILES) await opened.get(name)?.sync();
    await closeAll();
    for (const name of EXPORT_FILES) await rename(join(aside, name), join(folder, name));
    return result;
  } catch (error) {
    throw explainFileError(error, folder);
  } finally {
    await closeAll();
    if (staging) await rm(staging, { recursive: true, force: true });
    // This fails, as it should, unless the folder is empty.
    if (isNew) await rmdir(folder).catch(() => undefined);
  }
}

/** What a killed export left aside can be gigabytes. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const stats = name.startsWith(STAGING_PREFIX) ? await statIfExists(join(folder, name)) : undefined;
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS)
      await rm(join(folder, name), { recursive: true, force: true });
  }
}
