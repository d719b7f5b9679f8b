import { createWriteStream, type Stats } from "node:fs";
import { chmod, mkdir, open, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { lock } from "proper-lockfile";
import { codeOf, GooseError } from "../errors";
import { explainFileError, readOnlyError } from "./file-errors";
import { endsLine } from "./lines";

/** How long a killed writer's lock blocks the others. A live writer renews its lock. */
const STALE_MS = 5000;
/** About two minutes, which outlasts the rewrite of a very large dataset. */
const RETRIES = { retries: 1200, minTimeout: 5, maxTimeout: 100, factor: 1.3, randomize: true };

/** Changes to a file of lines. Each is on disk, whole or not at all, when its promise resolves. */
export interface Writer {
  append(line: string): Promise<void>;
  replace(content: AsyncIterable<Buffer | string> | Iterable<string>): Promise<void>;
}

const queues = new Map<string, Promise<unknown>>();

/** Runs `work` as the file's only writer, among all windows and commands. */
export function withLock<T>(path: string, work: (writer: Writer) => Promise<T>): Promise<T> {
  // Writers in this process wait in line, and only the first polls the lock on disk.
  const turn = (queues.get(path) ?? Promise.resolve()).then(() => holdLock(path, work));
  queues.set(
    path,
    turn.catch(() => undefined),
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

async function holdLock<T>(path: string, work: (writer: Writer) => Promise<T>): Promise<T> {
  try {
    await assertWritable(path);
    await mkdir(dirname(path), { recursive: true });
    const target = await realpath(path).catch(() => path);
    const release = await acquire(target);
    try {
      return await work({ append: (line) => append(target, line), replace: (content) => replace(target, content) });
    } finally {
      await release().catch(() => undefined);
    }
  } catch (error) {
    throw explainFileError(error, path);
  }
}

async function acquire(path: string): Promise<() => Promise<void>> {
  // A lock lost to a long sleep does no harm: appends cannot collide, and `replace` looks before it renames.
  const options = { realpath: false, stale: STALE_MS, onCompromised: () => undefined };
  try {
    return await lock(path, options);
  } catch (error) {
    // The library would retry any error, such as a read-only folder, for the full two minutes.
    if (codeOf(error) !== "ELOCKED") throw error;
    return lock(path, { ...options, retries: RETRIES });
  }
}

async function append(path: string, line: string): Promise<void> {
  const file = await open(path, "a+");
  try {
    const { size } = await file.stat();
    const { buffer } = await file.read(Buffer.from("\n"), 0, 1, Math.max(0, size - 1));
    try {
      // A torn last line keeps its bytes, and must not swallow the new one.
      await file.appendFile(`${endsLine(buffer) ? "" : "\n"}${line}\n`);
      await file.sync();
    } catch (error) {
      await file.truncate(size).catch(() => undefined);
      throw error;
    }
    if (size === 0) await syncFolder(dirname(path));
  } finally {
    await file.close();
  }
}

async function replace(path: string, content: AsyncIterable<Buffer | string> | Iterable<string>): Promise<void> {
  const before = await stat(path);
  const temporary = join(dirname(path), `.${basename(path)}.rewrite`);
  try {
    await rm(temporary, { force: true });
    await pipeline(content, createWriteStream(temporary, { flush: true, highWaterMark: 1 << 20 }));
    await chmod(temporary, before.mode);
    const now = await stat(path);
    if (now.size !== before.size || now.mtimeMs !== before.mtimeMs) {
      throw new GooseError(`Another program changed ${path} just now. Nothing was lost; try again.`);
    }
    await rename(temporary, path);
    await syncFolder(dirname(path));
  } finally {
    await rm(temporary, { force: true });
  }
}

/** Makes a new or renamed file survive a power cut. Windows has no such call, and needs none. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path, "r");
  await folder.sync().catch(() => undefined);
  await folder.close();
}
