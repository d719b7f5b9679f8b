import type { Command } from "commander";

/** All that a command may touch of the world outside it. */
export interface Shell {
  stdin: NodeJS.ReadableStream & { isTTY?: boolean };
  stdout: NodeJS.WritableStream;
  stderr: NodeJS.WritableStream;
  env: Record<string, string | undefined>;
  signal: AbortSignal;
  /** Holds trainer/. */
  packageFolder: string;
}

export const EXIT = { done: 0, failed: 1, partly: 2 } as const;

/** Adds a command to the program. Its action reports its exit code through `finish`. */
export type Register = (program: Command, shell: Shell, finish: (code: number) => void) => void;

/** Text from documents and servers must not drive the terminal. */
// eslint-disable-next-line no-control-regex
export const printable = (text: string): string => text.replace(/\x1b\[[\d;]*m|[\0-\x08\x0b-\x1f\x7f-\x9f]/g, "");

export const say = (stream: NodeJS.WritableStream, line: string): void => void stream.write(`${printable(line)}\n`);
