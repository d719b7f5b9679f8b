import { Option } from "commander";
import { DEFAULT_ROLLOUTS, DEFAULT_SAMPLING, MAX_ROLLOUTS } from "../core/quality/rollouts";
import type { Measurement } from "../core/task/row";
import { numberBetween, wholeNumber } from "./arguments";

/** How the student tries a task. Where another model does the main work, a bare --temperature would seem to be its. */
export function rolloutOptions(prefix: "" | "student-"): Option[] {
  return [
    new Option("--rollouts <n>", "the student's tries at each task")
      .argParser(wholeNumber(2, MAX_ROLLOUTS))
      .default(DEFAULT_ROLLOUTS),
    new Option(`--${prefix}max-tokens <n>`, "the student's longest reply")
      .argParser(wholeNumber(1))
      .default(DEFAULT_SAMPLING.maxTokens),
    new Option(`--${prefix}temperature <t>`, "the student's temperature; use that of training")
      .argParser(numberBetween(0, 2))
      .default(DEFAULT_SAMPLING.temperature),
  ];
}

export function samplingWith(temperature: number, maxTokens: number): Measurement["sampling"] {
  return { ...DEFAULT_SAMPLING, temperature, maxTokens };
}
