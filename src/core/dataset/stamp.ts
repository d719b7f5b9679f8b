import { type BigIntStats, statSync } from "node:fs";

/** One state of one file. Any write gives another `text`, even one that puts the size and the date back. */
export interface Stamp {
  text: string;
  inode: string;
  size: number;
  /** The same, but for what a new name changes. */
  content: string;
}

export const NO_FILE: Stamp = { text: "none", inode: "", size: 0, content: "none" };

export const toStamp = ({ ino, size, mtimeNs, ctimeNs }: BigIntStats): Stamp => ({
  text: `${ino} ${size} ${mtimeNs} ${ctimeNs}`,
  inode: String(ino),
  size: Number(size),
  content: `${ino} ${size} ${mtimeNs}`,
});

/** Asked several times for every task, and far cheaper without a trip to another thread. */
export function stampOf(path: string): Stamp {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  if (stats?.isDirectory()) throw Object.assign(new Error(`${path} is a folder`), { code: "EISDIR" });
  return stats ? toStamp(stats) : NO_FILE;
}
