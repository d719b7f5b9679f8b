import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { rulesAbove } from "./workspace-rules";

/** A document's path as the rows of a dataset in `folder` record it. A client's name may be in a file's name too. */
export function toSourcePath(folder: string, documentPath: string): string {
  const { replacements } = rulesAbove(folder, dirname(documentPath));
  return replacements.applyToPath(relative(folder, resolve(documentPath)).split(sep).join("/"));
}

export function toDocumentPath(folder: string, sourcePath: string): string {
  const direct = resolve(folder, sourcePath);
  if (existsSync(direct)) return direct;
  return sourcePath.split("/").reduce((parent, name) => {
    const mayBeRenamed = name.includes("~") && statSync(parent, { throwIfNoEntry: false })?.isDirectory();
    const standsFor = (entry: string): boolean => {
      // The rules that renamed a folder may lie inside it.
      const inside = statSync(join(parent, entry), { throwIfNoEntry: false })?.isDirectory()
        ? join(parent, entry)
        : parent;
      return rulesAbove(folder, inside).replacements.applyToPath(entry) === name;
    };
    return join(parent, (mayBeRenamed ? readdirSync(parent).find(standsFor) : undefined) ?? name);
  }, folder);
}
