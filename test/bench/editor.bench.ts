import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { REPOSITORY } from "../rigs/editor";
import { rigsFolder } from "../rigs/process";
import type { Benchmark } from "./figure";

/** The packaged extension in code-server and Chromium, which run in a child that has only loopback. */
const benchmark: Benchmark = async function* (options) {
  if (!existsSync(join(rigsFolder, "editor"))) throw new Error("Install the editor first: bash scripts/rigs/editor.sh");
  execFileSync("npm", ["run", "--silent", "package"], { cwd: REPOSITORY, stdio: "pipe" });
  const sitting = [process.execPath, "--import", "tsx", join(__dirname, "editor", "main.ts"), JSON.stringify(options)];
  const child = spawn("bash", ["scripts/loopback-only.sh", ...sitting], {
    cwd: REPOSITORY,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  for await (const line of createInterface(child.stdout)) yield JSON.parse(line);
  if ((await ended)[0] !== 0) throw new Error("The editor's benchmark stopped, for the reason above.");
};

export default benchmark;
