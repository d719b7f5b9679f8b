import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { formatOfPath } from "../documents/formats";

/** Files as named, and the readable documents in folders. A path that does not exist is left for its reader to report. */
export async function findDocuments(paths: readonly string[]): Promise<string[]> {
  const found = new Map<string, string>();
  for (const path of paths) {
    const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
    for (const file of isFolder ? await documentsIn(path) : [path]) found.set(resolve(file), file);
  }
  return [...found.values()];
}

async function documentsIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const files: string[] = [];
  for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    if (entry.isDirectory()) files.push(...(await documentsIn(path)));
    else if (formatOfPath(path)) files.push(path);
  }
  return files;
}
