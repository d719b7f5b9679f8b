import { execFile } from "node:child_process";
import { chmodSync, cpSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { BuiltInModel, runtimeScript } from "../../src/core/models/built-in/built-in-model";
import { answerIndex, MASK } from "../../src/core/task/row";
import { REPOSITORY } from "../rigs/editor";
import { rigsFolder, scratchFolder } from "../rigs/process";
import { needsUsualModel, STAND_IN } from "../rigs/stand-in";
import { readJsonLines, temporaryFolder } from "../support/files";
import { startHub } from "../support/hub-server";
import { IS_LONG } from "../support/long";

/** Short, since every word costs the model time. The second passage is for when it fails on the first. */
const SHORT_NOTES = `# Ice

Water expands when it freezes, but its mass stays the same. So ice is less dense than the water around it. A body that is less dense than a liquid floats on it. A lake therefore freezes from the top, and its fish survive the winter below.

# Salts

Equal passwords give equal hashes, so one guess tests every account. A random salt makes each hash differ. The attacker must therefore hash every guess again for each account. It follows that a salt slows him even when it is not secret.
`;

const run = promisify(execFile);
const models = scratchFolder("models");
const weights = STAND_IN ?? join(models, "smollm2-360m.gguf");
const modelFlag = STAND_IN ? ["--model", STAND_IN] : [];
let hub: Awaited<ReturnType<typeof startHub>>;
const environment = () => ({ ...process.env, GOLDEN_GOOSE_MODELS: models, HF_ENDPOINT: hub.url });

beforeAll(async () => void (hub = await startHub(join(rigsFolder, "hub"))));
afterAll(() => {
  hub.close();
  rmSync(models, { recursive: true });
});

function expectTasksFrom(sample: string, dataset: string) {
  const tasks = readJsonLines(dataset);
  expect(tasks.length).toBeGreaterThan(0);
  for (const { question, options, answer, model } of tasks) {
    const [lastParagraph] = question
      .replace(MASK, () => options[answerIndex({ options, answer })])
      .split("\n\n")
      .slice(-1);
    expect(readFileSync(sample, "utf8")).toContain(lastParagraph);
    expect(model).toBe(basename(weights, ".gguf"));
  }
}

function connect(path = weights) {
  const model = new BuiltInModel(runtimeScript(REPOSITORY), async () => ({ name: "test", path }));
  onTestFinished(() => model.unload());
  const usual = { maxTokens: 120, minTokens: 5, temperature: 0, topP: 1, seed: 1 };
  return (content: string, more = {}) => model.chat({ messages: [{ role: "user", content }], ...usual, ...more });
}

// It comes first, since it downloads the model that the others use.
test("the start script falls back to a model that the hub has, makes tasks, shows one and opens the editor", async (context) => {
  needsUsualModel(context);
  const folder = temporaryFolder();
  for (const name of ["dist", "media"]) symlinkSync(join(REPOSITORY, name), join(folder, name));
  writeFileSync(join(folder, "code"), `#!/bin/sh\necho "$@" > "${folder}/opened"\n`);
  chmodSync(join(folder, "code"), 0o755);
  const env = { ...environment(), CI: "", DISPLAY: ":0", PATH: folder + delimiter + process.env.PATH };
  const limit = IS_LONG ? [] : ["--limit", "1"];
  const script = join(REPOSITORY, "scripts/start.ts");
  const { stdout, stderr } = await run(join(REPOSITORY, "node_modules/.bin/tsx"), [script, ...limit], {
    cwd: folder,
    env,
  });

  expect(stderr).toMatch(/2.5 GB[^]*Qwen3 4B Instruct could not be downloaded[^]*726 MB[^]*50% of 726 MB/);
  expect(stdout).toMatch(/\[MASK\][^]*\nI\. .*[^]*The answer is [A-I]\./);
  expectTasksFrom(join(folder, "try-it/legal-argument.md"), join(folder, "try-it/tasks.goose.jsonl"));
  expect(readFileSync(join(folder, "opened"), "utf8")).toContain(`--extensionDevelopmentPath=${folder} try-it`);
});

test.each(["pack", "git"])("installed from %s outside the checkout, generate makes tasks", async (route) => {
  const [cwd, requests] = [temporaryFolder(), hub.requests.length];
  writeFileSync(join(cwd, "notes.md"), SHORT_NOTES);
  const program = join(rigsFolder, "installs", route, "node_modules/.bin/golden-goose");
  const args = ["generate", "notes.md", "--dataset", "tasks.goose.jsonl", "--accept", "--limit", "1", "--seed", "1"];
  // A model this small may fail on one passage, which is exit code 2.
  await run(program, [...args, ...modelFlag], { cwd, env: environment() }).catch((error) =>
    expect(error.code, error.stderr).toBe(2),
  );
  expectTasksFrom(join(cwd, "notes.md"), join(cwd, "tasks.goose.jsonl"));
  expect(hub.requests).toHaveLength(requests);
});

test("the converted model knows what the original knows", async (context) => {
  needsUsualModel(context);
  const reply = await connect()("What is the capital of France?");
  expect(reply).toMatchObject({ text: expect.stringContaining("Paris"), finish: "stop" });
  expect(reply.usage?.completionTokens).toBeGreaterThan(1);
});

test("a schema binds the reply, whatever characters it quotes", async () => {
  const quotation = '$\\frac{1}{2}$ "é" 漢字\n😀';
  const schema = { type: "object", properties: { phrase: { type: "string", enum: [quotation] } } };
  expect(JSON.parse((await connect()("Hello", { format: { name: "quote", schema } })).text)).toEqual({
    phrase: quotation,
  });
});

test("a prompt that does not fit gets both sizes, and a cancel or a cut-off leaves the model usable", async () => {
  const ask = connect();
  const sizes = new RegExp(`takes 9,0\\d\\d tokens .* holds only ${STAND_IN ? "2,048" : "8,192"}`);
  await expect(ask("word ".repeat(9000))).rejects.toThrow(sizes);
  const controller = new AbortController();
  const onText = () => controller.abort(new Error("cancelled"));
  await expect(ask("Tell a long story.", { signal: controller.signal, onText })).rejects.toThrow("cancelled");
  expect(await ask("Tell a long story.", { maxTokens: 8 })).toMatchObject({ finish: "length" });
});

test("a damaged model file is named", async () => {
  const damaged = join(temporaryFolder(), "damaged.gguf");
  cpSync(weights, damaged);
  truncateSync(damaged, 50_000_000);
  await expect(connect(damaged)("Hello")).rejects.toThrow(/damaged.gguf could not be loaded/);
});
