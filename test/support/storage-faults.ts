import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { Dataset } from "../../src/core/dataset/dataset";
import { readRows } from "../../src/core/dataset/rows";
import { collect } from "../../src/core/workflows/catalogue";
import { bundle } from "./bundle";
import { opinionDraft } from "./drafts";
import { temporaryFolder } from "./files";
import { IS_LONG } from "./long";
import { startModelServer } from "./model-server";
import { casebook, promptOf, scriptedAuthor } from "./samples";

export const SEEDS = IS_LONG ? [1, 2, 3, 4, 5] : [1];
export const FAULT_TIMEOUT = { timeout: (IS_LONG ? 15 : 3) * 60_000 };

/** The programs of one test file, built before its first test. */
export function builtPrograms() {
  const folder = mkdtempSync(join(tmpdir(), "golden-goose-programs-"));
  const pattern = join(folder, "draft.json");
  const programs = {
    cli: "",
    crashPoint: "",
    reviewerFile: "",
    reviewer: (dataset: string, steps: string[]) => [programs.reviewerFile, dataset, pattern, ...steps],
  };
  beforeAll(async () => {
    writeFileSync(pattern, JSON.stringify(opinionDraft()));
    programs.cli = await bundle("src/cli/main.ts", folder);
    programs.crashPoint = await bundle("test/support/crash-point.ts", folder);
    programs.reviewerFile = await bundle("test/support/reviewer-program.ts", folder);
  }, FAULT_TIMEOUT.timeout);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return programs;
}

export function start(args: string[], { command = process.execPath, env = {} } = {}) {
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  const printed = { out: "", err: "" };
  child.stdout.on("data", (text) => (printed.out += text));
  child.stderr.on("data", (text) => (printed.err += text));
  const ended = once(child, "close").then(([code]) => ({ code: code as number | null, ...printed }));
  return { child, ended };
}

/** A book, and a server that writes a task for each chapter and answers any task with A. */
export async function casebookWorkspace(chapters: number, onRequest: () => unknown = () => undefined) {
  const folder = temporaryFolder();
  const [book, dataset] = [join(folder, "book.md"), join(folder, "tasks.goose.jsonl")];
  writeFileSync(book, casebook(chapters));
  const author = scriptedAuthor();
  const server = await startModelServer({
    async reply(request) {
      await onRequest();
      return { content: promptOf(request).includes("Options:") ? "\\boxed{A}" : author(request), plain: true };
    },
  });
  onTestFinished(() => server.close());
  const generate = (file = dataset) => ["generate", book, "--dataset", file, "--server", server.url];
  const sections = Array.from({ length: chapters }, (_, n) => `Chapter ${n}`).toSorted();
  return { folder, book, dataset, server, generate, sections };
}

/** The tasks, as any reader of the file finds them. Fails if a line is not one. */
export async function wholeTasks(dataset: string) {
  const rows = await collect(readRows(dataset));
  expect(rows.flatMap(({ line, problem }) => (problem ? `${line}: ${problem}` : []))).toEqual([]);
  expect((await new Dataset(dataset).index()).taskCount).toBe(rows.length);
  return rows.map(({ task }) => task!);
}

export const sectionsIn = async (dataset: string) =>
  (await wholeTasks(dataset)).map(({ source }) => source!.section).toSorted();

/** The places, such as "book.md:3", that a batch said had this outcome. */
export const placesWith = (outcome: string, progress: string): string[] =>
  [...progress.matchAll(new RegExp(String.raw`(book\.md:\d+) ${outcome}$`, "gm"))].map(([, place]) => place);

export const leftovers = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => /\.lock$|\.rewrite-/.test(name));

/** Stands in for the seconds for which a dead writer's lock is watched. One test waits them out. */
export function ageLocks(folder: string): void {
  for (const name of leftovers(folder)) utimesSync(join(folder, name), 0, 0);
}
