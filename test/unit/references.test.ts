import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import manifest from "../../package.json";
import { references } from "../../scripts/reference/references";
import { cli } from "../support/cli";
import { measured, numberedTask } from "../support/drafts";
import { readJsonLines, temporaryFolder } from "../support/files";
import { startModelServer } from "../support/model-server";
import { DOCUMENTS, scriptedAuthor } from "../support/samples";

const generated = references();

test.each(Object.keys(generated))("%s is up to date", (path) => {
  expect(readFileSync(path, "utf8"), `${path} is stale. Run \`npm run docs\` and commit the result`).toBe(
    generated[path],
  );
});

test("the references name every command, setting and flag", async () => {
  const lacks = (page: string, names: string[]) =>
    names.filter((name) => !generated[`docs/reference/${page}.md`].includes(name));
  const { commands, configuration } = manifest.contributes;
  const settings = [configuration].flat().flatMap(({ properties }) => Object.keys(properties));
  const flags = (await cli(["generate", "--help"])).out.match(/(?<=^ {2})--[\w-]+/gm)!;
  expect(
    lacks(
      "commands",
      commands.map(({ title }) => `| ${title} |`),
    ),
  ).toEqual([]);
  expect(
    lacks(
      "settings",
      settings.map((name) => `| \`${name}\` |`),
    ),
  ).toEqual([]);
  expect(
    lacks(
      "flags",
      flags.map((flag) => `| \`${flag}`),
    ),
  ).toEqual([]);
});

describe("the JSON Schema of a row", () => {
  const schema = z.fromJSONSchema(JSON.parse(generated["docs/task.schema.json"]));
  const faults = (row: unknown) =>
    schema.safeParse(JSON.parse(JSON.stringify(row))).error?.issues.map(({ path }) => path.join(".")) ?? [];
  const plain = { question: "Two and two make [MASK].", options: ["four", "five"], answer: "A" };

  test("accepts a plain row, and fields that it does not know", () => {
    expect(faults(plain)).toEqual([]);
    expect(faults({ ...plain, id: 7, reviewer: { level: 2 }, source: { isbn: "0" } })).toEqual([]);
  });

  test("accepts the rows that are written to a dataset", async () => {
    const server = await startModelServer({ reply: scriptedAuthor() });
    onTestFinished(() => server.close());
    const dataset = join(temporaryFolder(), "tasks.goose.jsonl");
    await cli(["generate", DOCUMENTS, "--dataset", dataset, "--server", server.url, "--accept"]);
    const rows = readJsonLines(dataset);
    expect(rows.length).toBeGreaterThan(0);
    expect([...rows, measured(numberedTask(1), { right: 16 })].flatMap(faults)).toEqual([]);
  });

  test("accepts the version 1 dataset that every release must open", () => {
    const rows = readJsonLines("test/fixtures/version-1/tasks.goose.jsonl");
    expect(rows.length).toBeGreaterThan(0);
    expect(rows.flatMap(faults)).toEqual([]);
  });

  test("refuses a row that lacks a field or has one of the wrong kind", () => {
    expect(faults({ ...plain, answer: undefined })).toEqual(["answer"]);
    expect(faults({ ...plain, options: "four" })).toEqual(["options"]);
    expect(faults({ ...plain, pivots: [{ at: -1, text: "four", wrong: [] }] })).toEqual(["pivots.0.at"]);
  });
});
