// Fetches the smallest built-in model's files for a test hub, and converts them for llama-server.
import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { basename, join } from "node:path";
import { CATALOGUE } from "../../src/core/models/built-in/catalogue";
import { convertSmolLM } from "../../src/core/models/built-in/convert/smollm";
import { download } from "../../src/core/models/built-in/download";
import { ModelStore } from "../../src/core/models/built-in/store";
import { rigsFolder } from "./folder";

async function main(): Promise<void> {
  const offer = CATALOGUE.at(-1);
  if (!offer) throw new Error("The catalogue has no model.");
  const [originals, models] = [join(rigsFolder, "hub"), join(rigsFolder, "models")];
  for (const folder of [originals, models]) await mkdir(folder, { recursive: true });
  for (const file of offer.files) {
    const path = join(originals, file.name);
    if (!existsSync(path)) await download(new ModelStore(process.env).urlOf(offer, file), file, path, {});
  }
  const weights = join(models, `${basename(offer.repository)}.gguf`);
  if (existsSync(weights)) return;
  await convertSmolLM(originals, `${weights}.part`);
  await rename(`${weights}.part`, weights);
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
