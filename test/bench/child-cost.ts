import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";

export const BUILT_CLI = join(__dirname, "..", "..", "dist", "cli.js");

const KEPT_CHARACTERS = 20_000;

/** Loaded into the child, where it reports on the process as it ends. Worker threads load it too. */
const REPORTER = `import { writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";
if (isMainThread) process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

export interface ChildCost {
  wallSeconds: number;
  /** User and system time, of all its threads. */
  cpuSeconds: number;
  /** Peak resident memory, in millions of bytes. */
  peakMegabytes: number;
  exitCode: number;
  /** The end of what it printed, on either stream. */
  output: string;
}

/** Runs Node.js with these arguments. Throws unless it ends with one of `exitCodes`. */
export async function costOfNode(
  args: readonly string[],
  { exitCodes = [0], env = {} }: { exitCodes?: number[]; env?: NodeJS.ProcessEnv } = {},
): Promise<ChildCost> {
  const started = performance.now();
  const child = spawn(process.execPath, ["--import", `data:text/javascript,${encodeURIComponent(REPORTER)}`, ...args], {
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    env: { ...process.env, ...env },
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding("utf8").on("data", (chunk: string) => (output = (output + chunk).slice(-KEPT_CHARACTERS)));
  }
  const [report, [exitCode, signal]] = await Promise.all([text(child.stdio[3] as Readable), once(child, "close")]);
  const wallSeconds = (performance.now() - started) / 1000;
  if (!exitCodes.includes(exitCode))
    throw new Error(`node ${args.join(" ")} ended with ${signal ?? exitCode}:\n${output}`);
  const usage: NodeJS.ResourceUsage = JSON.parse(report);
  const cpuSeconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return { wallSeconds, cpuSeconds, peakMegabytes: (usage.maxRSS * 1024) / 1e6, exitCode, output };
}

const BARE_PASS = `const input = require("node:fs").createReadStream(process.argv[1]);
require("node:readline").createInterface({ input, crlfDelay: Infinity }).on("line", (line) => JSON.parse(line));`;

/** The yardstick for whatever reads a whole dataset: `readline` and `JSON.parse`, and nothing else. */
export const costOfBarePass = (dataset: string): Promise<ChildCost> => costOfNode(["--eval", BARE_PASS, dataset]);
