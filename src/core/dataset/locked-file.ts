import { randomBytes } from "node:crypto";
import { createWriteStream, type Stats } from "node:fs";
import { chmod, mkdir, open, readdir, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { codeOf } from "../errors";
import { changedError, explainFileError, readOnlyError } from "./file-errors";
import { acquire } from "./lock";
import { type Stamp, stampOf } from "./stamp";

const queues = new Map<string, Promise<unknown>>();

/** Runs `work` as the file's only writer, among all windows and commands. `target` is the file behind any link. */
export function withLock<T>(path: string, work: (target: string) => Promise<T>): Promise<T> {
  // Writers in this process wait in line, and only the first polls the lock on disk.
  const turn = (queues.get(path) ?? Promise.resolve()).then(() => holdLock(path, work));
  queues.set(
    path,
    turn.then(
      () => undefined,
      () => undefined,
    ),
  );
  return turn;
}

export async function statIfExists(path: string): Promise<Stats | undefined> {
  try {
    return await stat(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw explainFileError(error, path);
  }
}

export async function assertWritable(path: string): Promise<void> {
  // A rename would go through on a read-only file, and so would anything that an administrator does.
  const stats = await statIfExists(path);
  if (stats && (stats.mode & 0o222) === 0) throw readOnlyError(path);
}

async function holdLock<T>(path: string, work: (target: string) => Promise<T>): Promise<T> {
  try {
    await assertWritable(path);
    const target = await realpath(path).catch(() => mkdir(dirname(path), { recursive: true }).then(() => path));
    const release = await acquire(target, () => removeAsides(target));
    try {
      return await work(target);
    } finally {
      await release().catch(() => undefined);
    }
  } catch (error) {
    throw explainFileError(error, path);
  }
}

const asidePrefix = (path: string): string => `.${basename(path)}.rewrite-`;

/** Where a file's next version is written. No two writers share one, even if one of them has lost its lock. */
export const asidePath = (path: string): string =>
  join(dirname(path), asidePrefix(path) + randomBytes(4).toString("hex"));

/** Removes what writers that were killed have left. */
export async function removeAsides(path: string): Promise<void> {
  for (const name of await readdir(dirname(path))) {
    if (name.startsWith(asidePrefix(path))) await rm(join(dirname(path), name), { force: true });
  }
}

/** Replaces a file that is still as it was read. It is on disk, whole or not at all, when this resolves. */
export async function replace(path: string, read: Stamp, content: AsyncIterable<Buffer | string>): Promise<void> {
  const aside = asidePath(path);
  try {
    await removeAsides(path);
    const { mode } = await stat(path);
    await pipeline(content, createWriteStream(aside, { mode, flush: true, highWaterMark: 1 << 20 }));
    await chmod(aside, mode);
    if (stampOf(path).text !== read.text) throw changedError(path);
    await rename(aside, path);
    await syncFolder(dirname(path));
  } catch (error) {
    throw codeOf(error) === "ENOENT" ? changedError(path) : error;
  } finally {
    await rm(aside, { force: true });
  }
}

/** Makes a new or renamed file survive a power cut. Windows has no such call, and needs none. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path, "r");
  await folder.sync().catch(() => undefined);
  await folder.close();
}
