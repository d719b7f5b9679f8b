import { fstatSync, readSync, writeFileSync } from "node:fs";
import { open, truncate } from "node:fs/promises";
import { dirname } from "node:path";
import { parseJson } from "../json";
import { endsLine, LINE_FEED, readRanges } from "./lines";
import { syncFolder } from "./replace";
import type { Descent, Seal } from "./seal";
import { NO_FILE, type Stamp, stampOf, toStamp } from "./stamp";

/**
 * Appends lines and flushes them, under the file's lock. False when another program has changed the file since it was
 * read, in which case the lines may not be in it.
 */
export async function appendLines(path: string, seal: Seal, read: Descent, lines: readonly string[]): Promise<boolean> {
  const file = await open(path, "a+");
  const look = (): Stamp => toStamp(fstatSync(file.fd, { bigint: true }));
  try {
    const { text, inode, size: start } = look();
    if (read.stamp === NO_FILE ? start > 0 : text !== read.stamp.text) return false;
    const last = Buffer.from("\n");
    readSync(file.fd, last, 0, 1, Math.max(0, start - 1));
    // A broken last line keeps its bytes, and must not swallow the new one.
    const bytes = Buffer.from(`${endsLine(last) ? "" : "\n"}${lines.join("\n")}\n`);
    const end = start + bytes.length;
    const origin = endsLine(last) && start > 0 ? read.origin : undefined;
    const vouch = ({ text, size }: Stamp): void =>
      seal.write({ origin: (size === end && origin) || text, latest: text });
    try {
      // Without a pause, so that readers seldom find the seal open.
      seal.write({ origin: read.origin, latest: text, writing: { inode, start, end } });
      writeFileSync(file.fd, bytes);
      vouch(look());
      await file.sync();
    } catch (error) {
      // By path, since Windows will not shorten a file opened for appending. Failing that, the next writer does it.
      if (stampOf(path).inode === inode)
        await truncate(path, start).then(
          () => seal.clear(),
          () => undefined,
        );
      throw error;
    }
    await file.close();
    // Windows may date a write only when the file is closed.
    if (process.platform === "win32") vouch(stampOf(path));
    if (start === 0) await syncFolder(dirname(path));
    return stampOf(path).inode === inode;
  } finally {
    await file.close();
  }
}

/** Takes back the part of a line that a writer left when it was killed. Nobody was told that it had been saved. */
export async function dropTornLine(path: string, seal: Seal): Promise<void> {
  const { writing } = seal.read() ?? {};
  if (!writing) return;
  const { inode, size } = stampOf(path);
  if (inode === writing.inode && size > writing.start && size < writing.end) {
    const [written = Buffer.alloc(0)] = await readRanges(path, [{ start: writing.start, end: size }]);
    const torn = written.subarray(written.lastIndexOf(LINE_FEED) + 1).toString("latin1");
    if (torn.startsWith("{") && parseJson(torn) === undefined) await truncate(path, size - torn.length);
  }
  seal.clear();
}
