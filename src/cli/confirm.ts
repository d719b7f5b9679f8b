import { once } from "node:events";
import { createInterface } from "node:readline/promises";
import type { Shell } from "./shell";

/** Asks at the terminal. Enter alone gives the usual answer; Ctrl+C and Ctrl+D give a no. */
export async function confirm(
  { stdin, stderr, signal }: Shell,
  question: string,
  usual: "yes" | "no",
): Promise<boolean> {
  const terminal = createInterface({ input: stdin, output: stderr });
  try {
    // Those keys reject the question, and the end of the input leaves it waiting for ever.
    const answer = await Promise.race([
      terminal.question(`${question} ${usual === "yes" ? "[Y/n]" : "[y/N]"} `, { signal }),
      once(terminal, "close").then(() => "no"),
    ]).catch(() => "no");
    signal.throwIfAborted();
    return /^y(es)?$/i.test(answer.trim() || usual);
  } finally {
    terminal.close();
  }
}
