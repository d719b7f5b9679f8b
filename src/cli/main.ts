import { useProxyVariables } from "../core/proxy";
import { keepHeapSmall } from "./heap";
import { run } from "./program";

const interrupt = new AbortController();
// The first Ctrl+C lets the command stop tidily. The second ends the process.
process.once("SIGINT", () => interrupt.abort());
// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

useProxyVariables();
const args = process.argv.slice(2);
if (args.find((arg) => !arg.startsWith("-")) === "generate") keepHeapSmall();

void run(args, {
  stdin: process.stdin,
  stdout: process.stdout,
  stderr: process.stderr,
  env: process.env,
  signal: interrupt.signal,
  packageFolder: `${__dirname}/..`,
}).then((code) => (process.exitCode = code));
