import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";

const SAMPLE_EVERY_MS = 250;
const KEPT_CHARACTERS = 3000;

export interface GroupCost {
  cpuSeconds: number;
  peakMegabytes: number;
}

/** Nothing for a process that has just ended. */
function read(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

const descendants = (pid: string): string[] =>
  (read(`/proc/${pid}/task/${pid}/children`).match(/\d+/g) ?? []).flatMap((child) => [child, ...descendants(child)]);

const kilobytes = (path: string, field: string): number =>
  Number(new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(read(path))?.[1] ?? 0);

/** Runs any program, on Linux. Its memory is that of all its processes, with the pages that they share counted once. */
export async function costOfGroup(command: string[], cwd: string, env: NodeJS.ProcessEnv): Promise<GroupCost> {
  const child = spawn("bash", ["-c", '"$@" >&2 && times', "bash", ...command], { cwd, env });
  let [times, output, peak] = ["", "", 0];
  child.stdout.on("data", (chunk) => (times += chunk));
  child.stderr.on("data", (chunk) => (output = (output + chunk).slice(-KEPT_CHARACTERS)));
  const sampler = setInterval(() => {
    const pids = descendants(String(child.pid));
    const together = pids.length > 1 ? pids.map((pid) => kilobytes(`/proc/${pid}/smaps_rollup`, "Pss")) : [];
    const alone = pids.map((pid) => kilobytes(`/proc/${pid}/status`, "VmHWM"));
    peak = Math.max(
      peak,
      ...alone,
      together.reduce((sum, size) => sum + size, 0),
    );
  }, SAMPLE_EVERY_MS);
  const [exitCode] = await once(child, "close").finally(() => clearInterval(sampler));
  if (exitCode !== 0) throw new Error(`It ended with ${exitCode}:\n${output}`);
  const spans = [...times.matchAll(/(\d+)m([\d.]+)s/g)];
  const cpuSeconds = spans.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0);
  return { cpuSeconds, peakMegabytes: (peak * 1024) / 1e6 };
}
