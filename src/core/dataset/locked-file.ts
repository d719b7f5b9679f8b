import type { Stats } from "node:fs";
import { mkdir, realpath, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { codeOf } from "../errors";
import { explainFileError, readOnlyError } from "./file-errors";
import { acquire } from "./lock";
import { removeAsides } from "./replace";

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
