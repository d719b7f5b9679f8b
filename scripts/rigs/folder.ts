import { homedir } from "node:os";
import { join } from "node:path";

/** Where the scripts beside this file install the real components. */
export const rigsFolder: string = process.env.GOLDEN_GOOSE_RIGS || join(homedir(), ".cache", "golden-goose");

export const USUAL_WEIGHTS: string = join(rigsFolder, "models", "SmolLM2-360M-Instruct.gguf");
/** Made only when the hub refuses the usual model. */
export const STAND_IN_WEIGHTS: string = join(rigsFolder, "models", "gpt2.gguf");
