import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Benchmark } from "./figure";

const LOOPBACK_ONLY = join(__dirname, "..", "..", "scripts", "loopback-only.sh");

/** Runs peers/contest.ts in a network with nothing but loopback, since the peers call home by default. */
const peers: Benchmark = async function* (options) {
  const contest = [
    process.execPath,
    "--import",
    "tsx",
    join(__dirname, "peers", "contest.ts"),
    JSON.stringify(options),
  ];
  const child = spawn("bash", [LOOPBACK_ONLY, "--or-fail", ...contest], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  for await (const line of createInterface({ input: child.stdout })) yield JSON.parse(line);
  if ((await closed)[0] !== 0) throw new Error("The comparison is not complete, for the cause above.");
};

export default peers;
