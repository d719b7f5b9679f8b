import { homedir } from "node:os";
import { basename } from "node:path";

/** An absolute, home or relative path that starts a word. The slashes of a web address or of "owner/model" do not. */
const LOCAL_PATH = /(?<![^\s"'(<=[])(?:file:\/|[a-z]:[\\/]|~[\w.-]*[\\/]|\.{1,2}[\\/]|\\\\|\/)[^\s"'()<>[\]]+/gi;
const HOME_FOLDER = /(?:^|[\\/])(?:home|Users)[\\/]([^\\/]+)/gi;
/** Accounts that name nobody, and whose names are also ordinary words. */
const ANONYMOUS = new Set(["root", "user", "admin", "home"]);

/** A file's name without its folders, and without the name of the account that owns them or of the one in use. */
export function publicName(path: string): string {
  const accounts = [basename(homedir()), ...Array.from(path.matchAll(HOME_FOLDER), (match) => match[1] ?? "")];
  let name = path.split(/[\\/]/).findLast(Boolean) ?? "";
  for (const account of accounts.filter((account) => account && !ANONYMOUS.has(account.toLowerCase()))) {
    const literal = account.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    name = name.replace(new RegExp(`(?<!\\p{L})${literal}(?!\\p{L})`, "giu"), "user");
  }
  return name;
}

export const withoutLocalPaths = (text: string): string => text.replace(LOCAL_PATH, publicName);

/** Local servers name a model by its file. A name on a hub has one slash at most, and stays whole. */
export const publicModelName = (model: string): string =>
  /^[\w-][\w.-]*(?:\/[^\\/]+)?$/.test(model) ? model : publicName(model);
