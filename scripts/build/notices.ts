import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { BuildResult } from "esbuild";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i;

/** The licence of every package that went into these builds, since most ask to travel with their code. */
export function licenceNotices(builds: readonly BuildResult[]): string {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}));
  // An input whose name has a colon was made by a plugin.
  const folders = new Set(inputs.flatMap((path) => (path.includes(":") ? [] : (PACKAGE_FOLDER.exec(path) ?? []))));
  return [...new Set([...folders].map(noticeOf))].sort().join(`\n\n${"=".repeat(80)}\n\n`);
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8").trim();
  const { name, version, license } = JSON.parse(read("package.json")) as Partial<Record<string, string>>;
  const texts = readdirSync(folder)
    .filter((file) => LEGAL_FILE.test(file))
    .map(read);
  return [`${name} ${version}${license ? ` (${license})` : ""}`, ...texts].join("\n\n");
}
