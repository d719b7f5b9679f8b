// Loaded before a program, to SIGKILL it at its nth change to a file under CRASH_FOLDER. A write is cut off half-way.
import fs from "node:fs";

let left = Number(process.env.CRASH_AT);
const folder = process.env.CRASH_FOLDER ?? "";
const isDue = (): boolean => --left === 0;
const die = (): unknown => process.kill(process.pid, "SIGKILL");

type Call = (...args: unknown[]) => unknown;

function before(owner: object, name: string, hook: (original: Call, ...args: unknown[]) => unknown): void {
  const calls = owner as Record<string, Call>;
  const original = calls[name]!;
  calls[name] = (...args) => (hook(original, ...args), original(...args));
}

for (const [owner, names] of [
  [fs, ["mkdir", "rmdir", "openSync"]],
  [fs.promises, ["open", "rename", "rm", "chmod"]],
] as const) {
  for (const name of names) before(owner, name, (_, path) => String(path).startsWith(folder) && isDue() && die());
}
before(fs, "writeFileSync", (write, file, bytes) => {
  if (!Buffer.isBuffer(bytes) || !isDue()) return;
  write(file, bytes.subarray(0, bytes.length >> 1));
  die();
});
