import { codeOf, GooseError } from "../errors";

const READ_ONLY = "is read-only. Make it writable, or choose another path";
const DISK_FULL = "cannot be written, because the disk is full. Free some space and try again";
const FILE_IN_THE_WAY = "cannot be used, because a file stands where a folder is needed. Choose another path";

const CAUSES: Record<string, string> = {
  EACCES: "cannot be used: permission is denied, or it is read-only. Change its permissions, or choose another path",
  EPERM: READ_ONLY,
  EROFS: READ_ONLY,
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
  EFBIG: "cannot be written, because it is as large as a file may be here. Move it to another disk, or raise the limit",
  EISDIR: "is a folder. Name a file, such as tasks.goose.jsonl",
  ENOTDIR: FILE_IN_THE_WAY,
  EEXIST: FILE_IN_THE_WAY,
  ENOENT: "does not exist. Check the path",
  ELOCKED: "is being written by another program. Try again when that has finished",
};

/** A system error in the user's words. Any other error is returned as it is. */
export function explainFileError(error: unknown, path: string): unknown {
  const cause = CAUSES[codeOf(error) ?? ""];
  return cause ? new GooseError(`${path} ${cause}.`, { cause: error }) : error;
}

export const readOnlyError = (path: string): GooseError => new GooseError(`${path} ${READ_ONLY}.`);

export const changedError = (path: string): GooseError =>
  new GooseError(`Another program changed ${path} just now. Nothing was lost; try again.`);

export const inUseError = (path: string): GooseError =>
  new GooseError(`${path} is held open by another program. Nothing was lost; close it there, and try again.`);

export const newerFormatError = (path: string, version: number): GooseError =>
  new GooseError(
    `${path} holds format version ${version}, from a newer Golden Goose. Update Golden Goose to use it; the file is untouched.`,
  );
