import { existsSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { formatOfPath, isReadable } from "../documents/formats";
import { filesPulledIn, isWithin } from "../documents/latex-project";

export const isDatasetName = (path: string): boolean => /\.goose\.jsonl$/i.test(path);

/** Hidden folders, installed packages, and the journals beside a dataset. */
const isPrivateFolder = (name: string): boolean => /^(?:\.[^.]|node_modules$|__MACOSX$)|\.work$/.test(name);
/** An export or a job's folder, whose tasks would come back with their answers. */
const isOurOutput = (folder: string): boolean =>
  ["train.jsonl", "reward.py"].every((name) => existsSync(join(folder, name)));
/** Word keeps a lock file named "~$…" beside an open document. */
const isWanted = (path: string): boolean =>
  isReadable(path) &&
  !isDatasetName(path) &&
  !/\.report\.html$/i.test(path) &&
  !isOurOutput(dirname(path)) &&
  !/^(?:\.|~\$)/.test(basename(path));
const inReadingOrder = new Intl.Collator("en", { numeric: true }).compare;

/**
 * Files as named, and the readable documents in folders and globs, each once. A path that matches nothing is left for
 * its reader to report.
 */
export async function findDocuments(paths: readonly string[]): Promise<string[]> {
  const found = new Map<string, string>();
  for (const path of paths) {
    for (const file of await expand(path)) {
      const real = await realpath(file).catch(() => resolve(file));
      if (!found.has(real)) found.set(real, file);
    }
  }
  // A chapter that a LaTeX book pulls in is read with the book, which has its macros and title.
  for (const [, file] of found) {
    if (formatOfPath(file)?.reader !== "latex") continue;
    for (const pulled of await filesPulledIn(file).catch(() => [])) found.delete(pulled);
  }
  return [...found.values()];
}

async function expand(path: string): Promise<string[]> {
  const stats = await stat(path).catch(() => undefined);
  if (stats) return stats.isDirectory() ? documentsIn(path, await realpath(path)) : [path];
  if (!/[*?[{]/.test(path)) return [path];
  // Its ES module needs import.meta.url, which a CommonJS bundle lacks.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { glob } = require("tinyglobby") as typeof import("tinyglobby");
  const matches = await glob(path.replaceAll(sep, "/"), {
    absolute: isAbsolute(path),
    onlyFiles: false,
    expandDirectories: false,
    followSymbolicLinks: false,
    caseSensitiveMatch: false,
    ignore: ["**/node_modules/**"],
  });
  if (matches.length === 0) return [path];
  const named = new Set(path.split(/[/\\]/));
  const files: string[] = [];
  for (const match of matches.sort(inReadingOrder)) {
    const folders = match.split("/").slice(0, -1);
    if (folders.some((name) => isPrivateFolder(name) && !named.has(name))) continue;
    if (match.endsWith("/")) files.push(...(await expand(match)));
    else if (isWanted(match)) files.push(match);
  }
  return files;
}

/** A link is followed only to a file inside the folder that was named. */
async function documentsIn(folder: string, root: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => undefined);
  // Its reader will say why it cannot be opened.
  if (!entries) return [folder];
  const files: string[][] = [];
  for (const entry of entries.sort((a, b) => inReadingOrder(a.name, b.name))) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) files.push(isPrivateFolder(entry.name) ? [] : await documentsIn(path, root));
    else if (isWanted(path) && (entry.isFile() || (entry.isSymbolicLink() && (await staysIn(root, path)))))
      files.push([path]);
  }
  return files.flat();
}

const staysIn = (root: string, link: string): Promise<boolean> =>
  realpath(link).then(
    (target) => isWithin(root, target),
    () => false,
  );
