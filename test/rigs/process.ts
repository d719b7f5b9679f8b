import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 200;
const GRACE_MS = 10_000;
const KEPT_OUTPUT = 1_000_000;

export { rigsFolder } from "../../scripts/rigs/folder";

export interface RunningProcess {
  /** The end of what it has written to standard output and standard error. */
  output(): string;
  /** False once it has ended or failed to start, so that nobody waits for a dead server. */
  running(): boolean;
  stop(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export function scratchFolder(prefix: string): string {
  return mkdtempSync(join(tmpdir(), `golden-goose-${prefix}-`));
}

/** Starts a program in a process group of its own, so that its children end with it. `env` adds to ours. */
export function startProcess(
  command: string,
  args: readonly string[],
  options: { env?: NodeJS.ProcessEnv; cwd?: string } = {},
): RunningProcess {
  const child = spawn(command, args, {
    cwd: options.cwd,
    env: { ...process.env, ...options.env },
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  let running = true;
  let stopping: Promise<void> | undefined;
  const record = (text: string): void => void (output = (output + text).slice(-KEPT_OUTPUT));
  child.stdout.setEncoding("utf8").on("data", record);
  child.stderr.setEncoding("utf8").on("data", record);
  const ended = new Promise<void>((resolve) => {
    child.once("exit", () => resolve());
    child.once("error", (error) => resolve(record(`${error.message}\n`)));
  }).then(() => void (running = false));

  const killGroup = (): void => signalGroup(child.pid, "SIGKILL");
  process.once("exit", killGroup);

  async function stop(): Promise<void> {
    signalGroup(child.pid, "SIGTERM");
    await Promise.race([ended, sleep(GRACE_MS, undefined, { ref: false })]);
    killGroup();
    await ended;
    process.off("exit", killGroup);
  }
  return { output: () => output, running: () => running, stop: () => (stopping ??= stop()) };
}

function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  if (leader === undefined) return;
  try {
    process.kill(-leader, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

/** Polls until `check` holds. A check that throws counts as "not yet": a starting server refuses connections. */
export async function waitFor(what: string, check: () => Promise<boolean>, timeoutMs: number): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  let cause: unknown;
  do {
    try {
      if (await check()) return;
    } catch (error) {
      cause = error;
    }
    await sleep(POLL_MS);
  } while (Date.now() < deadline);
  throw new Error(`Waited ${timeoutMs / 1000} s in vain for ${what}.`, { cause });
}
