import { execFileSync } from "node:child_process";

// Two workers run at once, and a model's threads stall each other on a core that is shared. So each worker, with all
// that it starts, keeps to every other core. llama.cpp and PyTorch then start only as many threads as it has.

const taskset = (...args: string[]) => execFileSync("taskset", [...args, String(process.pid)], { encoding: "utf8" });

const allowed = taskset("--pid").trim().split(" ").at(-1)!;
const everyOther = (process.env.VITEST_POOL_ID === "1" ? "5" : "a").repeat(allowed.length);
const own = BigInt(`0x${allowed}`) & BigInt(`0x${everyOther}`);
if (own > 0) taskset("--all-tasks", "--pid", own.toString(16));
