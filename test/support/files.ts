import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Task } from "../../src/core/task/row";

/** A folder that goes when the current test ends. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "golden-goose-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function readJsonLines<Row = Task>(path: string): Row[] {
  const text = existsSync(path) ? readFileSync(path, "utf8") : "";
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export function sharedPath(...parts: string[]): string {
  const folder = process.env.GOLDEN_GOOSE_SHARED;
  if (!folder) throw new Error("Set GOLDEN_GOOSE_SHARED to the folder that holds corpus/, cases/ and tools/.");
  return join(folder, ...parts);
}
