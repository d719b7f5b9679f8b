import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { Random } from "../../../src/core/task/random";
import { cli } from "../../support/cli";
import { numberedTask, opinionDraft, openDrafts } from "../../support/drafts";
import { readJsonLines } from "../../support/files";
import {
  builtPrograms,
  casebookWorkspace,
  FAULT_TIMEOUT,
  sectionsIn,
  SEEDS,
  start,
  wholeTasks,
} from "../../support/storage-faults";

const programs = builtPrograms();

/** A workspace under git, whose dataset has one committed task. `window` stays open throughout, as an editor does. */
async function repository(chapters = 1, onRequest?: () => unknown) {
  const workspace = await casebookWorkspace(chapters, onRequest);
  const outer = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
  const env = { ...Object.fromEntries(outer), GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1", LC_ALL: "C" };
  function git(command: string, expected = 0): string {
    const args = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...command.split(" ")];
    const { status, stdout, stderr, error } = spawnSync("git", args, { cwd: workspace.folder, env, encoding: "utf8" });
    expect(status, `git ${command}: ${error ?? stderr}`).toBe(expected);
    return stdout;
  }
  const commit = () => (git("add --all"), git("commit --message=Tasks"));
  const window = new Dataset(workspace.dataset);
  git("init --initial-branch=main");
  await window.add(numberedTask(1));
  commit();
  const ids = async () => (await wholeTasks(workspace.dataset)).map(({ id }) => id);
  return { ...workspace, git, commit, window, ids };
}

test("after a checkout, an open window goes by the branch that is there", async () => {
  const { git, commit, window, ids } = await repository();
  git("checkout -b other");
  await window.add(numberedTask(2));
  commit();
  git("checkout main");
  await window.add(numberedTask(3));
  commit();
  git("checkout other");
  await expect(window.add({ ...numberedTask(2), id: "twin" })).rejects.toThrow("already on line 2");
  await window.add(numberedTask(3));
  expect(await ids()).toEqual(["task-1", "task-2", "task-3"]);
  expect(git("ls-files")).not.toContain("cache");
});

test("a checkout between reading the file and writing to it loses neither side", async () => {
  const { git, commit, window, ids } = await repository();
  git("checkout -b other");
  await window.add(numberedTask(2));
  commit();
  git("checkout main");
  await window.add(numberedTask(2), async () => git("checkout other") === "");
  expect(await ids()).toEqual(["task-1", "task-2"]);
  const checkOutMeanwhile = () => (git("checkout main"), null);
  await expect(window.update(checkOutMeanwhile)).rejects.toThrow("Another program changed");
  expect(await ids()).toEqual(["task-1"]);
});

test(
  "after a merge with conflicts, both sides' tasks and drafts are there, and work goes on",
  FAULT_TIMEOUT,
  async () => {
    const { folder, dataset, git, commit, window, generate } = await repository();
    for (const [branch, number] of [
      ["-b other", 2],
      ["main", 3],
    ] as const) {
      git(`checkout ${branch}`);
      await window.add(numberedTask(number));
      await window.drafts.set(`draft-${number}`, opinionDraft({ id: `draft-${number}` }));
      commit();
    }
    git("merge other", 1);
    expect([await window.index(), (await openDrafts(window)).map(({ id }) => id)]).toMatchObject([
      { taskCount: 3, brokenLines: [2, 4, 6] },
      ["draft-3", "draft-2"],
    ]);
    expect(await cli(["check", dataset])).toMatchObject({ code: 2, out: expect.stringContaining("conflict marker") });

    expect((await start(programs.reviewer(dataset, ["accept:a", "edit:a"])).ended).code).toBe(0);
    expect((await cli([...generate(), "--accept"])).out).toContain("1 accepted");
    await cli(["export", dataset, "--format", "goose-reason", "--out", join(folder, "out")]);
    expect(
      ["train", "validation"].flatMap((split) => readJsonLines(join(folder, "out", `${split}.jsonl`))),
    ).toHaveLength(5);

    writeFileSync(dataset, readFileSync(dataset, "utf8").replace(/^[<=>]{7}.*\n/gm, ""));
    expect(await window.index()).toMatchObject({ taskCount: 5, brokenLines: [] });
  },
);

test.each(SEEDS)(
  "a batch outlives a checkout, and the next run makes what that took (seed %i)",
  FAULT_TIMEOUT,
  async (seed) => {
    let [left, discard] = [20 + new Random(seed).below(20), () => {}];
    const { dataset, git, commit, window, generate, sections } = await repository(60, () => {
      if (--left === 0) discard();
      return sleep(20);
    });
    await window.remove("task-1");
    commit();
    discard = () => git("checkout --force HEAD -- tasks.goose.jsonl");
    const first = await start([programs.cli, ...generate(), "--accept", "--concurrency", "2"]).ended;
    expect([first.code, (await wholeTasks(dataset)).length < 60]).toEqual([0, true]);
    expect((await cli([...generate(), "--accept"])).code).toBe(0);
    expect(await sectionsIn(dataset)).toEqual(sections);
  },
);
