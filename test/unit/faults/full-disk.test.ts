import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { Random } from "../../../src/core/task/random";
import { numberedTask, openDrafts } from "../../support/drafts";
import {
  builtPrograms,
  casebookWorkspace,
  FAULT_TIMEOUT,
  leftovers,
  sectionsIn,
  SEEDS,
  start,
  wholeTasks,
} from "../../support/storage-faults";

const programs = builtPrograms();

/** Each leaves $ROOM kB in the folder "disk" for the command "$@", and then makes room again. */
const SMALL_DISK = {
  what: "a full tmpfs",
  shell: ["unshare", "--map-root-user", "--mount", "bash"],
  prepare: "mount -t tmpfs -o size=4m tmpfs disk",
  cramped: 'head -c $(($(df -k --output=avail disk | tail -1) - ROOM))k /dev/zero >disk/filler; "$@"',
  cause: "the disk is full",
};
const SIZE_LIMIT = {
  what: "a limit on a file's size",
  shell: ["bash"],
  prepare: "true",
  cramped: 'ulimit -f $ROOM; "$@"',
  cause: "as large as a file may be",
};
const canMount =
  spawnSync("unshare", ["--map-root-user", "--mount", "mount", "-t", "tmpfs", "tmpfs", tmpdir()]).status === 0;
if (!canMount) console.warn("No tmpfs can be mounted here, so a limit on a file's size alone stands for a full disk.");

describe.each(canMount ? [SMALL_DISK, SIZE_LIMIT] : [SIZE_LIMIT])("$what", ({ shell, prepare, cramped, cause }) => {
  /** Runs Node.js with too little room and then with enough, and keeps a copy of the disk after each. */
  async function runTwice(folder: string, room: number, content: string, args: string[]) {
    mkdirSync(join(folder, "disk"));
    writeFileSync(join(folder, "content"), content);
    const script = `set -e; cd "$FOLDER"; ${prepare}; cp content disk/tasks.goose.jsonl
      (${cramped}) && exit 9
      rm -f disk/filler; cp -R disk full
      "$@" >second.log 2>&1; cp -R disk freed`;
    const [command, ...flags] = shell;
    const env = { FOLDER: folder, ROOM: String(room) };
    const { code, out, err } = await start([...flags, "-c", script, "bash", process.execPath, ...args], {
      command,
      env,
    }).ended;
    expect([code, err]).toEqual([0, expect.stringContaining(cause)]);
    expect([leftovers(join(folder, "full")), err]).toEqual([[], expect.not.stringMatching(/^\s+at /m)]);
    return {
      out,
      err,
      full: join(folder, "full", "tasks.goose.jsonl"),
      freed: join(folder, "freed", "tasks.goose.jsonl"),
    };
  }
  const rooms = SEEDS.map((seed) => 40 + new Random(seed).below(40));

  test.each(rooms)("stops a batch after %i kB, and keeps all that it said it had", FAULT_TIMEOUT, async (room) => {
    const { folder, generate, sections } = await casebookWorkspace(50, () => new Promise((go) => setTimeout(go, 20)));
    const args = [programs.cli, ...generate("disk/tasks.goose.jsonl"), "--accept", "--concurrency", "1"];
    const { out, full, freed } = await runTwice(folder, room, "", args);
    expect((await wholeTasks(full)).length).toBe(Number(/(\d+) accepted/.exec(out)![1]));
    expect([await sectionsIn(freed), await openDrafts(new Dataset(freed))]).toEqual([sections, []]);
  });

  test.each(rooms)("stops a reviewer after %i kB, with no task lost or torn", FAULT_TIMEOUT, async (room) => {
    const { folder } = await casebookWorkspace(0);
    const ids = Array.from({ length: 50 }, (_, n) => `case${n}`);
    const steps = ids.map((id) => `accept:${id}`);
    const { out, full, freed } = await runTwice(folder, room, "", programs.reviewer("disk/tasks.goose.jsonl", steps));
    const kept = [...(await wholeTasks(full)), ...(await openDrafts(new Dataset(full)))].map(({ id }) => `draft:${id}`);
    expect(kept).toEqual(out.match(/^draft:.*/gm));
    expect((await wholeTasks(full)).length).toBeGreaterThanOrEqual(out.match(/^accept:/gm)!.length);
    expect((await wholeTasks(freed)).map(({ id }) => id)).toEqual(ids);
  });

  test("stops the rewrite after measuring, which then needs no rollout again", FAULT_TIMEOUT, async () => {
    const { folder, server } = await casebookWorkspace(0);
    const content = Array.from({ length: 30 }, (_, n) => `${JSON.stringify(numberedTask(n))}\n`).join("");
    const args = [programs.cli, "measure", "disk/tasks.goose.jsonl", "--server", server.url, "--rollouts", "2"];
    const { full, freed } = await runTwice(folder, 60, content, args);
    expect(readFileSync(full, "utf8")).toBe(content);
    expect([(await wholeTasks(freed)).filter((task) => task.measurements).length, server.requests.length]).toEqual([
      30, 60,
    ]);
  });
});
