import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { acquire } from "../../../src/core/dataset/lock";
import { Random } from "../../../src/core/task/random";
import { numberedTask, openDrafts } from "../../support/drafts";
import { temporaryFolder } from "../../support/files";
import { IS_LONG } from "../../support/long";
import {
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
const FOUR = ["a", "b", "c", "d"];
const newDataset = () => join(temporaryFolder(), "tasks.goose.jsonl");

function leaveLock(dataset: string, renewedAt: number) {
  mkdirSync(`${dataset}.lock`);
  utimesSync(`${dataset}.lock`, renewedAt / 1000, renewedAt / 1000);
}

describe.each(SEEDS)("four processes, from seed %i", (seed) => {
  test("that accept, edit and remove behind a dead writer's lock keep every change", FAULT_TIMEOUT, async () => {
    const [random, dataset] = [new Random(seed), newDataset()];
    const expected: string[] = [];
    const stepsOf = (name: string) =>
      Array.from({ length: IS_LONG ? 150 : 25 }, (_, n) => {
        const [id, fate] = [name + n, ["edit", "remove"][random.below(6)]];
        if (fate !== "remove") expected.push(fate ? `${id}*` : id);
        // All four also try for one task.
        return [`accept:${id}`, ...(fate ? [`${fate}:${id}`] : []), ...(n % 5 ? [] : [`accept:shared${n}`])];
      }).flat();
    const steps = FOUR.map(stepsOf);
    expected.push(...steps[0].filter((step) => step.includes("shared")).map((step) => step.split(":")[1]));
    leaveLock(dataset, 0);
    const runs = await Promise.all(steps.map((own) => start(programs.reviewer(dataset, own)).ended));
    expect(runs.map(({ code, err }) => [code, err])).toEqual(FOUR.map(() => [0, ""]));
    const found = (await wholeTasks(dataset)).map(({ id, dismissed }) => (dismissed ? `${id}*` : id));
    expect(found.toSorted()).toEqual(expected.toSorted());
    expect([await openDrafts(new Dataset(dataset)), leftovers(dirname(dataset))]).toEqual([[], []]);
  });

  test("that run one batch make each task once", FAULT_TIMEOUT, async () => {
    const random = new Random(seed);
    const { dataset, generate, sections } = await casebookWorkspace(IS_LONG ? 400 : 60, () => sleep(random.below(40)));
    const runs = await Promise.all(FOUR.map(() => start([programs.cli, ...generate(), "--accept"]).ended));
    expect(runs.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
    const told = runs.flatMap(({ err }) => placesWith("accepted", err));
    expect([await sectionsIn(dataset), new Set(told).size]).toEqual([sections, told.length]);
    expect(await openDrafts(new Dataset(dataset))).toEqual([]);
  });
});

describe("a stale lock", () => {
  test("goes to one waiter at a time", FAULT_TIMEOUT, async () => {
    for (let round = 0; round < (IS_LONG ? 200 : 15); round++) {
      const dataset = newDataset();
      leaveLock(dataset, 0);
      let holders = 0;
      const hold = async (delay: number) => {
        for (let turn = 0; turn < delay; turn++) await new Promise(setImmediate);
        const release = await acquire(dataset, async () => {});
        const together = ++holders;
        await sleep(5);
        holders--;
        await release();
        return together;
      };
      expect(await Promise.all([0, 1, 2, 3, 5, 8].map(hold))).toEqual([1, 1, 1, 1, 1, 1]);
    }
  });

  test("is taken over when it is seen not to be renewed, whatever its date, and a live one is not", async () => {
    const datasets = [newDataset(), newDataset(), newDataset()];
    leaveLock(datasets[0], Date.now());
    leaveLock(datasets[1], Date.now() + 3_600_000);
    const release = await acquire(datasets[2], async () => {});
    const added = datasets.map((dataset) => new Dataset(dataset).add(numberedTask(1)));
    expect(await Promise.all(added.slice(0, 2))).toEqual([true, true]);
    expect(await Promise.race([added[2], sleep(1000, "waiting")])).toBe("waiting");
    await release();
    expect(await added[2]).toBe(true);
  });

  test("is taken over though it has become a file, or has one in it", async () => {
    const [asFile, withFile] = [newDataset(), newDataset()];
    writeFileSync(`${asFile}.lock`, "");
    mkdirSync(`${withFile}.lock`);
    writeFileSync(join(`${withFile}.lock`, ".DS_Store"), "");
    for (const dataset of [asFile, withFile]) {
      utimesSync(`${dataset}.lock`, 0, 0);
      await new Dataset(dataset).add(numberedTask(1));
      expect(await wholeTasks(dataset)).toHaveLength(1);
    }
  });
});
