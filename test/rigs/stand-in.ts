import { existsSync } from "node:fs";
import type { TestContext } from "vitest";
import { STAND_IN_WEIGHTS, USUAL_WEIGHTS } from "../../scripts/rigs/folder";

/** The file of GPT-2, if the hub refused SmolLM2. */
export const STAND_IN = !existsSync(USUAL_WEIGHTS) && existsSync(STAND_IN_WEIGHTS) ? STAND_IN_WEIGHTS : undefined;

/** For a test of SmolLM2's own files, or of what it knows. */
export function needsUsualModel({ task, skip }: TestContext): void {
  if (!STAND_IN) return;
  process.stderr.write(`NOT RUN, since the hub refused SmolLM2: ${task.name}\n`);
  skip("The hub refused SmolLM2.");
}
