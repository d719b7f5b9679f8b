// Fetches the smallest built-in model's files for a test hub, and converts them for llama-server.
import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { CATALOGUE } from "../../src/core/models/built-in/catalogue";
import { convertSmolLM } from "../../src/core/models/built-in/convert/smollm";
import { download } from "../../src/core/models/built-in/download";
import { ModelStore } from "../../src/core/models/built-in/store";
import { rigsFolder, STAND_IN_WEIGHTS, USUAL_WEIGHTS } from "./folder";
import { convertGpt2, GPT2 } from "./gpt2";

/** Any other fault, such as a wrong hash or no network, must fail the run. */
const REFUSAL = /answered 40[34]$/;

async function install(
  model: typeof GPT2,
  originals: string,
  convert: typeof convertGpt2,
  weights: string,
): Promise<void> {
  for (const folder of [originals, dirname(weights)]) await mkdir(folder, { recursive: true });
  for (const file of model.files) {
    const path = join(originals, file.name);
    if (!existsSync(path)) await download(new ModelStore(process.env).urlOf(model, file), file, path, {});
  }
  if (existsSync(weights)) return;
  await convert(originals, `${weights}.part`);
  await rename(`${weights}.part`, weights);
}

async function main(): Promise<void> {
  const offer = CATALOGUE.at(-1);
  if (!offer) throw new Error("The catalogue has no model.");
  try {
    await install(offer, join(rigsFolder, "hub"), convertSmolLM, USUAL_WEIGHTS);
  } catch (error) {
    if (!(error instanceof Error && REFUSAL.test(error.message))) throw error;
    console.warn(
      `STAND-IN: ${offer.repository} was refused (${error.message}), so ${GPT2.repository} writes the tasks.`,
    );
    await install(GPT2, join(rigsFolder, "gpt2"), convertGpt2, STAND_IN_WEIGHTS);
  }
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
