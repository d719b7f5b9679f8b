import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Other people's text, which is not in this repository. test/support has its own reader, because that needs Vitest. */
export function sharedCases<Row>(name: string): Row[] {
  const folder = process.env.GOLDEN_GOOSE_SHARED;
  if (!folder) throw new Error("Set GOLDEN_GOOSE_SHARED to the folder that holds cases/.");
  return readFileSync(join(folder, "cases", name), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
