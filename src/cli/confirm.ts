import { createInterface } from "node:readline/promises";
import type { Shell } from "./shell";

/** Asks at the terminal. Enter alone gives the usual answer. */
export async function confirm(
  { stdin, stderr, signal }: Shell,
  question: string,
  usual: "yes" | "no",
): Promise<boolean> {
  const terminal = createInterface({ input: stdin, output: stderr });
  try {
    const answer = await terminal.question(`${question} ${usual === "yes" ? "[Y/n]" : "[y/N]"} `, { signal });
    return /^y(es)?$/i.test(answer.trim() || usual);
  } finally {
    terminal.close();
  }
}
