import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { readRows } from "../../../src/core/dataset/rows";
import { Random } from "../../../src/core/task/random";
import { collect } from "../../../src/core/workflows/catalogue";
import { accept } from "../../../src/core/workflows/review";
import { cli } from "../../support/cli";
import { numberedTask, opinionDraft, openDrafts } from "../../support/drafts";
import { temporaryFolder } from "../../support/files";
import { IS_LONG } from "../../support/long";
import {
  ageLocks,
  builtPrograms,
  casebookWorkspace,
  FAULT_TIMEOUT,
  leftovers,
  placesWith,
  sectionsIn,
  SEEDS,
  start,
  wholeTasks,
} from "../../support/storage-faults";

const programs = builtPrograms();

/** Kills a reviewer at its first change to a file, then another at its second, and so on until one lives. */
async function* crashes(steps: string[], prepare: (dataset: string) => void = () => undefined) {
  const random = new Random(7);
  for (let point = 1; ; point += IS_LONG ? 1 : 1 + random.below(3)) {
    const folder = temporaryFolder();
    const dataset = join(folder, "tasks.goose.jsonl");
    prepare(dataset);
    const env = { CRASH_AT: String(point), CRASH_FOLDER: folder };
    const args = ["--require", programs.crashPoint, ...programs.reviewer(dataset, steps)];
    const { code, out, err } = await start(args, { env }).ended;
    expect(err).toBe("");
    if (code === 0) return expect(point).toBeGreaterThan(10);
    ageLocks(folder);
    yield { folder, dataset, told: out.split("\n") };
  }
}

async function acceptNext(dataset: string) {
  const [store, draft] = [new Dataset(dataset), opinionDraft({ id: "next", context: "Next" })];
  await store.drafts.set(draft.id, draft);
  await accept(store, draft, "person");
}

test("killed at each step of accepting, a task is a draft or a row, and never both", FAULT_TIMEOUT, async () => {
  for await (const { folder, dataset, told } of crashes(["accept:a", "accept:b"])) {
    await acceptNext(dataset);
    const rows = (await wholeTasks(dataset)).map(({ id }) => id);
    const all = [...rows, ...(await openDrafts(new Dataset(dataset))).map(({ id }) => id)];
    expect(new Set(all).size).toBe(all.length);
    for (const id of ["a", "b"]) {
      if (told.includes(`draft:${id}`)) expect(all).toContain(id);
      if (told.includes(`accept:${id}`)) expect(rows).toContain(id);
    }
    expect([rows.at(-1), (await new Dataset(dataset).drafts.index()).brokenLines, leftovers(folder)]).toEqual([
      "next",
      [],
      [],
    ]);
  }
});

test("the half line of a killed writer is taken back by the next command", FAULT_TIMEOUT, async () => {
  const first = `${JSON.stringify(numberedTask(1))}\n`;
  const { generate, server } = await casebookWorkspace(1);
  for (let point = 1; ; point++) {
    const folder = temporaryFolder();
    const dataset = join(folder, "tasks.goose.jsonl");
    writeFileSync(dataset, first);
    // With no folder to match, only the writes count.
    const env = { CRASH_AT: String(point), CRASH_FOLDER: "none" };
    const args = ["--require", programs.crashPoint, ...programs.reviewer(dataset, ["accept:a"])];
    expect((await start(args, { env }).ended).code).not.toBe(0);
    if (readFileSync(dataset, "utf8").endsWith("\n")) continue;
    ageLocks(folder);
    expect((await cli([...generate(dataset), "--limit", 0])).code).toBe(0);
    return expect([readFileSync(dataset, "utf8"), server.requests]).toEqual([first, []]);
  }
});

test("killed at each step of a rewrite, the file is the old one or the new one", FAULT_TIMEOUT, async () => {
  const original = join(temporaryFolder(), "original.jsonl");
  await start(programs.reviewer(original, ["accept:a", "accept:b", "accept:c"])).ended;
  const states = ["a b c", "a* b c", "a* c"];
  const seen = new Set<string>();
  for await (const { folder, dataset, told } of crashes(["edit:a", "remove:b"], (path) =>
    writeFileSync(path, readFileSync(original)),
  )) {
    const state = (await wholeTasks(dataset)).map(({ id, dismissed }) => (dismissed ? `${id}*` : id)).join(" ");
    expect(states.slice(told.length - 1, told.length + 1)).toContain(state);
    seen.add(state);
    await acceptNext(dataset);
    await new Dataset(dataset).outcomes.set("next", { outcome: "skipped" });
    expect([(await wholeTasks(dataset)).at(-1)!.id, leftovers(folder)]).toEqual(["next", []]);
  }
  expect([...seen]).toEqual(states);
});

describe.each(SEEDS)("at random moments, from seed %i", (seed) => {
  /** Runs a command until it lives to its end. Each run may make a few requests. */
  async function killRepeatedly(chapters: number, mostRequests: number) {
    const random = new Random(seed);
    let onRequest = () => {};
    const workspace = await casebookWorkspace(chapters, () => (onRequest(), sleep(20)));
    async function* runs(args: string[]) {
      for (let kills = 0; ; kills++) {
        const { child, ended } = start([programs.cli, ...args, "--concurrency", "2"]);
        let left = (mostRequests >> 1) + random.below(mostRequests >> 1);
        onRequest = () => void (--left === 0 && setTimeout(() => child.kill("SIGKILL"), random.below(60)));
        const run = await ended;
        ageLocks(workspace.folder);
        yield run;
        if (run.code !== null) return expect([run.code, kills > 1]).toEqual([0, true]);
      }
    }
    return { ...workspace, runs };
  }

  test.each([
    ["accepted", ["--accept"]],
    ["drafted", []],
  ])(
    "a batch loses nothing that it said was %s, and ends with each passage once",
    FAULT_TIMEOUT,
    async (outcome, flags) => {
      const { dataset, generate, sections, runs } = await killRepeatedly(IS_LONG ? 200 : 60, 28);
      const told: string[] = [];
      for await (const { err } of runs([...generate(), ...flags])) {
        told.push(...placesWith(outcome, err));
        const rows = existsSync(dataset) ? (await collect(readRows(dataset))).flatMap(({ task }) => task ?? []) : [];
        const kept = [...rows, ...(await openDrafts(new Dataset(dataset)))].map(
          ({ source }) => `book.md:${source!.line}`,
        );
        expect(kept).toEqual(expect.arrayContaining(told));
      }
      expect([told.length > 0, new Set(told).size]).toEqual([true, told.length]);
      expect((await cli([...generate(), "--accept"])).code).toBe(0);
      expect([await sectionsIn(dataset), await openDrafts(new Dataset(dataset))]).toEqual([sections, []]);
    },
  );

  test("measuring keeps every task, and goes on from the rollouts that it has", FAULT_TIMEOUT, async () => {
    const count = IS_LONG ? 60 : 20;
    const { dataset, server, runs } = await killRepeatedly(0, 32);
    const tasks = Array.from({ length: count }, (_, n) => numberedTask(n));
    writeFileSync(dataset, tasks.map((task) => `${JSON.stringify(task)}\n`).join(""));
    for await (const run of runs(["measure", dataset, "--server", server.url, "--rollouts", "4", "--all"])) {
      expect(run.err).not.toContain("error");
      expect((await wholeTasks(dataset)).map(({ id }) => id)).toEqual(tasks.map(({ id }) => id));
    }
    const rollouts = (await wholeTasks(dataset)).map(({ measurements }) => measurements!.map((m) => m.right + m.wrong));
    expect(rollouts).toEqual(Array(count).fill([4]));
  });
});
