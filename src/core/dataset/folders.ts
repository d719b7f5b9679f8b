import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const workFolderOf = (datasetPath: string): string => `${datasetPath.replace(/\.jsonl$/i, "")}.work`;

export const datasetBeside = (workFolder: string): string => workFolder.replace(/(?:\.work)?$/, ".jsonl");

/** Holds only what can be worked out again, and is true only of this copy of the files. */
export const cacheFolderIn = (workFolder: string): string => join(workFolder, "cache");

export function makeCacheFolder(folder: string): void {
  const ignore = join(folder, ".gitignore");
  if (existsSync(ignore)) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(ignore, "*\n");
}
