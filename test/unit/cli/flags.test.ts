import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cli } from "../../support/cli";
import { temporaryFolder } from "../../support/files";
import { type ModelServerOptions, startModelServer } from "../../support/model-server";
import { DOCUMENTS, promptOf, scriptedAuthor } from "../../support/samples";
import { setUpSend } from "../../support/sending";

async function serve(options: Partial<ModelServerOptions> = {}) {
  const server = await startModelServer({ reply: scriptedAuthor(), ...options });
  onTestFinished(() => server.close());
  return server;
}

async function generate(...flags: (string | number)[]) {
  const dataset = join(temporaryFolder(), "tasks.goose.jsonl");
  return cli([
    "generate",
    join(DOCUMENTS, "opinion.txt"),
    "--dataset",
    dataset,
    "--server",
    (await serve()).url,
    ...flags,
  ]);
}

test.each([
  [["--judge-key-env", "KEY"], "--judge-key-env is for a --judge-server"],
  [["--rollouts", "4"], "--rollouts is for measuring drafts. Add --drop-easy"],
  [["--student-temperature", "0.5"], "--student-temperature is for measuring drafts"],
])("%j alone is refused, and not ignored", async (flags, message) => {
  expect(await generate(...flags)).toMatchObject({ code: 1, err: expect.stringContaining(message) });
});

test("the student's flags reach the student", async () => {
  const student = await serve({ reply: () => "\\boxed{A}" });
  await generate("--student-server", student.url, "--student-temperature", 0.5, "--student-max-tokens", 300);
  expect(promptOf(student.requests[0])).toContain("[MASK]");
  expect(student.requests[0].body).toMatchObject({ temperature: 0.5, max_tokens: 300 });
});

test("a fault names the flags of the server that had it", async () => {
  const locked = await serve({ apiKey: "right" });
  expect((await generate("--judge-server", locked.url)).err).toMatch(/needs a key.*--judge-key-env names\.\n$/);
  const several = await serve({ models: ["alpha", "beta"] });
  expect((await generate("--student-server", several.url)).err).toContain("The model is set with --student-model.");
  const { out } = await cli(["doctor", "--server", several.url, "--server", locked.url]);
  expect(out).toMatch(/needs a key.*--key-env names/);
  await locked.close();
  expect((await generate("--judge-server", locked.url)).err).toContain("The address is set with --judge-server.");
});

test.each(["--validation-share", "--kl-coefficient"])("an empty %s is not taken for 0", async (flag) => {
  const { args } = await setUpSend();
  expect(await cli([...args, "--yes", flag, ""])).toMatchObject({
    code: 1,
    err: expect.stringContaining("must be a number"),
  });
});

test("a question that is closed without an answer is a no", async () => {
  const { args, ray } = await setUpSend();
  expect(await cli(args, { typed: "" })).toMatchObject({ code: 1, err: expect.stringContaining("Nothing was sent") });
  expect(ray.jobs.size).toBe(0);
});
