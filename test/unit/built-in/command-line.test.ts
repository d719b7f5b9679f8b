import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cli } from "../../support/cli";
import { elsewhere } from "../../support/elsewhere";
import { temporaryFolder } from "../../support/files";
import { startHub } from "../../support/hub-server";

const SAMPLE = "media/samples/legal-argument.md";

/** A hub that has no model, and a copy of the product that seems to have its native code. */
async function setUp() {
  const [folder, hub] = [temporaryFolder(), await startHub(temporaryFolder())];
  onTestFinished(hub.close);
  mkdirSync(join(folder, "dist/runtime/node_modules/node-llama-cpp"), { recursive: true });
  writeFileSync(join(folder, "dist/runtime/model.mjs"), "");
  const env = { GOLDEN_GOOSE_MODELS: folder, HF_ENDPOINT: hub.url };
  const generate = (flags: string[], options = {}) =>
    cli(["generate", "--dataset", join(folder, "tasks.goose.jsonl"), ...flags], {
      env,
      packageFolder: folder,
      ...options,
    });
  return { hub, env, generate, folder };
}

test("with no terminal, each model's size is said before it is tried, and the last failure ends the run", async () => {
  const { generate } = await setUp();
  const { code, err } = await generate([SAMPLE]);
  expect(err).toMatch(/SmolLM2 360M is one download of 726 MB[^]*error: SmolLM2 360M could not be downloaded: .* 403/);
  expect(code).toBe(1);
});

test("at a terminal, nothing is downloaded unless the user agrees", async () => {
  const { generate, hub } = await setUp();
  const { code, err } = await generate([SAMPLE], { typed: "n\n" });
  expect(err).toContain("Nothing was downloaded");
  expect([code, hub.requests]).toEqual([1, []]);
});

test.each([[["missing.md"]], [[SAMPLE, "--estimate"]], [[SAMPLE, "--limit", "0"]], [[SAMPLE, "--model", "llama3"]]])(
  "generate %j downloads nothing",
  async (flags) => {
    const { generate, hub } = await setUp();
    expect((await generate(flags)).err).not.toContain("one download");
    expect(hub.requests).toEqual([]);
  },
);

test("--local-only refuses the download, and says how to get a model all the same", async () => {
  const { generate, hub, env } = await setUp();
  const { code, err } = await generate([SAMPLE, "--local-only"], { env: { ...env, HF_ENDPOINT: elsewhere(hub.url) } });
  expect(err).toMatch(/--local-only allows no other machine.* or choose a model file/);
  expect([code, hub.requests]).toEqual([1, []]);
});

test("models lists what is here, and removes it", async () => {
  const { env, folder } = await setUp();
  writeFileSync(join(folder, "qwen3-1.7b.gguf"), "GGUF");
  expect((await cli(["models"], { env })).out).toMatch(/^qwen3-4b +2.5 GB to download .*\nqwen3-1.7b +downloaded /);
  expect((await cli(["models", "--remove", "qwen3-1.7b"], { env })).out).toMatch(/qwen3-1.7b +1.8 GB to download/);
});
