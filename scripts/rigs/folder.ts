import { homedir } from "node:os";
import { join } from "node:path";

/** Where the scripts beside this file install the real components. */
export const rigsFolder: string = process.env.GOLDEN_GOOSE_RIGS || join(homedir(), ".cache", "golden-goose");
