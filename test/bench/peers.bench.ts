import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Benchmark } from "./figure";

const ISOLATIONS = [["--net"], ["--net", "--map-root-user"]];

/** Runs peers/contest.ts in a network with nothing but loopback, since the peers call home by default. */
const peers: Benchmark = async function* (options) {
  const isolation = ISOLATIONS.find(
    (flags) => spawnSync("unshare", [...flags, "ip", "link", "set", "lo", "up"]).status === 0,
  );
  if (!isolation) throw new Error("The peers run only in a network namespace, and none could be made.");
  const contest = [
    process.execPath,
    "--import",
    "tsx",
    join(__dirname, "peers", "contest.ts"),
    JSON.stringify(options),
  ];
  const child = spawn("unshare", [...isolation, "bash", "-c", 'ip link set lo up && exec "$@"', "bash", ...contest], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  for await (const line of createInterface({ input: child.stdout })) yield JSON.parse(line);
  if ((await closed)[0] !== 0) throw new Error("The comparison is not complete, for the cause above.");
};

export default peers;
