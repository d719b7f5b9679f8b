import { randomBytes } from "node:crypto";
import { createWriteStream } from "node:fs";
import { chmod, open, readdir, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../errors";
import { changedError, inUseError } from "./file-errors";
import { type Stamp, stampOf } from "./stamp";

const RENAME_TRIES = 50;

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

/** Writes a file's next version beside it and flushes it. It is removed unless `use` puts it in place. */
export async function withAside(
  path: string,
  content: AsyncIterable<Buffer>,
  use: (aside: string) => Promise<void>,
): Promise<void> {
  const aside = asidePath(path);
  try {
    await removeAsides(path);
    const { mode } = await stat(path);
    await pipeline(content, createWriteStream(aside, { mode, flush: true, highWaterMark: 1 << 20 }));
    await chmod(aside, mode);
    await use(aside);
  } catch (error) {
    throw codeOf(error) === "ENOENT" ? changedError(path) : error;
  } finally {
    await rm(aside, { force: true });
  }
}

/** Replaces a file that is still as it was read. Returns its new stamp, unless another program has changed it since. */
export async function putInPlace(aside: string, path: string, read: Stamp): Promise<Stamp | undefined> {
  const written = stampOf(aside);
  for (let tries = 1; ; tries++) {
    if (stampOf(path).text !== read.text) throw changedError(path);
    try {
      await rename(aside, path);
      break;
    } catch (error) {
      // Windows refuses while anything is reading the file, such as a virus scanner.
      if (process.platform !== "win32" || !/^(EPERM|EACCES|EBUSY)$/.test(codeOf(error) ?? "")) throw error;
      if (tries === RENAME_TRIES) throw inUseError(path);
      await sleep(100);
    }
  }
  const stamp = stampOf(path);
  await syncFolder(dirname(path));
  return stamp.content === written.content ? stamp : undefined;
}

/** Makes a new or renamed file survive a power cut. Windows has no such call, and needs none. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path, "r");
  await folder.sync().catch(() => undefined);
  await folder.close();
}
