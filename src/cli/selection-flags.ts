import type { Command } from "commander";
import { anyNumber } from "./arguments";

export interface SelectionFlags {
  validationShare?: number;
  student?: string;
  includeEasy?: boolean;
  includeErrors?: boolean;
}

/** The flags of every command that chooses tasks to train on. */
export function addSelectionFlags(command: Command, usualStudent?: string): Command {
  return command
    .option(
      "--validation-share <share>",
      "the share of new tasks to hold out, from 0 to 0.5 (default: 0.1, and about 1,000 tasks at most)",
      anyNumber,
    )
    .option(
      "--student <model>",
      `leave out tasks measured as too easy for this model${usualStudent ? ` (default: ${usualStudent})` : ""}`,
    )
    .option("--include-easy", "keep tasks that are too easy")
    .option("--include-errors", "keep tasks that have an error finding");
}
