import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, relative } from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { name, optionalDependencies, version } from "../package.json";

const RUNTIME = "node-llama-cpp";
const STAGE = join("dist", "runtime");
const WITHOUT_RUNTIME = "universal";

/** CUDA would add half a gigabyte, and Vulkan reaches the same cards. */
const NATIVE_PACKAGES: Record<string, string[]> = {
  "linux-x64": ["linux-x64", "linux-x64-vulkan"],
  "linux-arm64": ["linux-arm64"],
  "darwin-x64": ["mac-x64"],
  "darwin-arm64": ["mac-arm64-metal"],
  "win32-x64": ["win-x64", "win-x64-vulkan"],
  "win32-arm64": ["win-arm64"],
};

/** Types, maps, manuals, and the source of llama.cpp, which is never compiled here. */
const UNUSED = /\.(d\.[cm]?ts|map|bundle)$|^(readme|changelog|history)\.md$/i;

/** The installed folders of a package and of all that it needs, found as Node finds them. */
async function withDependencies(wanted: string, from: string, found = new Set<string>()): Promise<Set<string>> {
  let base = from;
  while (base !== "." && !existsSync(join(base, "node_modules", wanted))) base = join(base, "..");
  const folder = join(base, "node_modules", wanted);
  if (found.has(folder)) return found;
  found.add(folder);
  const { dependencies = {} } = JSON.parse(await readFile(join(folder, "package.json"), "utf8")) as {
    dependencies?: object;
  };
  for (const dependency of Object.keys(dependencies)) await withDependencies(dependency, folder, found);
  return found;
}

function copyPackage(from: string, to: string): Promise<void> {
  const filter = (path: string): boolean => !UNUSED.test(basename(path)) && relative(from, path) !== "node_modules";
  return cp(from, join(STAGE, to), { recursive: true, filter });
}

/** npm installs only this computer's native code, so another platform's is fetched. */
async function stageNative(platform: string, scratch: string): Promise<void> {
  const native = `@${RUNTIME}/${platform}`;
  const folder = join("node_modules", native);
  if (existsSync(folder)) return copyPackage(folder, folder);
  const install = ["install", "--force", "--no-save", "--ignore-scripts", "--prefix", scratch];
  const spec = `${native}@${optionalDependencies[RUNTIME]}`;
  execFileSync(process.execPath, [process.env.npm_execpath ?? "", ...install, spec], { stdio: "pipe" });
  await copyPackage(join(scratch, folder), folder);
}

/** An editor runs no install step, and the runtime cannot be bundled, so its folders travel inside the VSIX. */
async function main(): Promise<void> {
  const asked = parseArgs({ options: { target: { type: "string" } } }).values.target;
  const target = asked ?? `${process.platform}-${process.arch}`;
  const natives = NATIVE_PACKAGES[target];
  if (asked && !natives && asked !== WITHOUT_RUNTIME) {
    throw new Error(`The target must be one of: ${[...Object.keys(NATIVE_PACKAGES), WITHOUT_RUNTIME].join(", ")}.`);
  }
  const scratch = await mkdtemp(join(tmpdir(), `${name}-`));
  try {
    if (natives) for (const folder of await withDependencies(RUNTIME, ".")) await copyPackage(folder, folder);
    for (const platform of natives ?? []) await stageNative(platform, scratch);
    await createVSIX({
      packagePath: `${[name, asked, version].filter(Boolean).join("-")}.vsix`,
      target: natives && target,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
  } finally {
    for (const folder of [scratch, join(STAGE, "node_modules")]) await rm(folder, { recursive: true, force: true });
  }
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
