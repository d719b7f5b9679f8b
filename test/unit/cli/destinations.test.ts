import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { buildProgram } from "../../../src/cli/program";
import { cli } from "../../support/cli";
import { elsewhere } from "../../support/elsewhere";
import { readJsonLines, temporaryFolder } from "../../support/files";
import { startModelServer } from "../../support/model-server";
import { DOCUMENTS, scriptedAuthor } from "../../support/samples";

async function setUp(name?: string) {
  const server = await startModelServer({ reply: scriptedAuthor() });
  onTestFinished(() => server.close());
  const dataset = join(temporaryFolder(), "tasks.goose.jsonl");
  const generate = ["generate", join(DOCUMENTS, "opinion.txt"), "--dataset", dataset, "--accept"];
  const heard = () => server.requests.length + server.lookups.length;
  return { local: server.url, remote: elsewhere(server.url, name), dataset, generate, heard };
}

describe("--local-only", () => {
  test.each([
    "GENERATE --server REMOTE",
    "GENERATE --server LOCAL --server REMOTE",
    "GENERATE --server LOCAL --judge-server REMOTE",
    "GENERATE --server LOCAL --student-server REMOTE",
    "judge DATASET --server REMOTE",
    "measure DATASET --server LOCAL --teacher-server REMOTE",
    "send DATASET --trainer REMOTE --base-model small --yes",
    "runs DATASET latest --trainer REMOTE --stop",
    "doctor --server REMOTE",
    "doctor --server LOCAL --trainer REMOTE",
  ])("refuses %s before any request", async (line) => {
    const { local, remote, dataset, generate, heard } = await setUp();
    const words = { GENERATE: generate, LOCAL: local, REMOTE: remote, DATASET: dataset };
    const args = line.split(" ").flatMap((word) => words[word] ?? word);
    for (const { code, err } of [
      await cli(["--local-only", ...args]),
      await cli([...args, "--local-only"]),
      await cli(args, { env: { GOLDEN_GOOSE_LOCAL_ONLY: "1" } }),
    ]) {
      expect(code).toBe(1);
      expect(err).toMatch(/^error: http:\/\/models\.test:\d+ is not on this machine, and \S+ allows no other/);
    }
    expect(heard()).toBe(0);
  });

  test.each(["localhost.models.test", "127.0.0.1.models.test"])("is not fooled by %s", async (name) => {
    const { remote, generate, heard } = await setUp(name);
    expect((await cli([...generate, "--server", remote, "--local-only"])).err).toContain("not on this machine");
    expect(heard()).toBe(0);
  });

  test("refuses an address that only the trainer's client can read", async () => {
    const { remote, heard } = await setUp();
    const args = ["doctor", "--trainer", `//${new URL(remote).host}`];
    expect((await cli([...args, "--local-only"])).code).toBe(1);
    expect(heard()).toBe(0);
    await cli(args);
    expect(heard()).toBe(1);
  });

  test("lets a server on this machine work, with no note", async () => {
    const { local, dataset, generate } = await setUp();
    const { code, err } = await cli([...generate, "--server", local, "--local-only"]);
    expect(code).toBe(0);
    expect(err).not.toContain("this machine");
    expect(readJsonLines(dataset)).toHaveLength(1);
  });

  test.each([
    ["yes please", 1],
    ["0", 0],
    ["false", 0],
    ["", 0],
  ])("with the variable set to %j, the exit code is %i", async (value, code) => {
    const { remote, generate } = await setUp();
    const env = { GOLDEN_GOOSE_LOCAL_ONLY: value };
    expect((await cli([...generate, "--server", remote], { env })).code).toBe(code);
  });

  test("knows every flag that takes an address", () => {
    const options = buildProgram({ env: {} } as never, () => undefined).commands.flatMap(({ options }) => options);
    const addresses = options.filter(({ long }) => /(server|trainer|url)$/.test(long!));
    expect(addresses.length).toBeGreaterThan(8);
    expect(addresses.filter(({ flags }) => !flags.includes("<url"))).toEqual([]);
  });
});

test("text for another machine is announced once, before anything else", async () => {
  const { remote, dataset, generate } = await setUp();
  const { err } = await cli([...generate, "--server", remote, "--student-server", remote, "--rollouts", 2]);
  expect(err).toMatch(/^note: Your text will go to models\.test:\d+, which is not this machine\./);
  expect(err.match(/^note: Your text/gm)).toHaveLength(1);
  expect(readJsonLines(dataset)).toHaveLength(1);
});

test("nothing is announced when no text will go", async () => {
  const { remote, generate } = await setUp();
  expect((await cli([...generate, "--server", remote, "--estimate"])).err).not.toContain("Your text");
  expect((await cli(["doctor", "--server", remote])).err).not.toContain("Your text");
});
