import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { afterEach, expect, it, vi } from "vitest";
import { type JobPackage, MIB, unpackJob } from "../../../src/core/training/job-package";
import { trainingSettingsSchema } from "../../../src/core/training/settings";
import { readJsonLines, temporaryFolder } from "../../support/files";
import { noisyRows, ROW, samplePackage, TRAINER_FOLDER } from "./samples";

const unpack = (job: JobPackage): Record<string, string> =>
  Object.fromEntries(Object.entries(unzipSync(job.zip)).map(([name, bytes]) => [name, strFromU8(bytes)]));

afterEach(() => void vi.useRealTimers());

it("drops whatever else the settings' object holds", async () => {
  const settings = { ...trainingSettingsSchema.parse({ baseModel: "acme/tiny" }), token: "nadia's token" };
  expect(JSON.stringify(unpack(await samplePackage({ settings })))).not.toContain("nadia");
});

it("lists exactly what the zip holds, with the launcher at its root", async () => {
  const job = await samplePackage({ data: { "train.jsonl": [ROW], "validation.jsonl": [] } });
  const files = unpack(job);
  expect(job.files).toEqual(Object.entries(files).map(([name, text]) => ({ name, bytes: Buffer.byteLength(text) })));
  expect(Object.keys(files)).toEqual(expect.arrayContaining(["launch.py", "reward.py", "requirements.txt"]));
  expect(Object.keys(files)).not.toContain("pyproject.toml");
  expect(JSON.parse(files["settings.json"]!)).toMatchObject({ baseModel: "acme/tiny", steps: 2 });
  expect(job.parts).toEqual([]);
});

it("names a package by its content, whenever it is built", async () => {
  const { name } = await samplePackage();
  vi.setSystemTime(new Date(2040, 5, 5));
  expect(name).toMatch(/^_ray_pkg_[0-9a-f]{40}\.zip$/);
  expect((await samplePackage()).name).toBe(name);
  expect((await samplePackage({ data: { "train.jsonl": [{ ...ROW, answer: "A" }] } })).name).not.toBe(name);
});

it("cuts large data into parts within the limit, whose content still names the package", async () => {
  const pack = (last: object) =>
    samplePackage({ data: { "train.jsonl": noisyRows(2000), "validation.jsonl": [last] }, uploadBytes: MIB });
  const job = await pack(ROW);
  expect(job.parts).toHaveLength(3);
  expect(Math.max(...[job, ...job.parts].map(({ zip }) => zip.length))).toBeLessThan(MIB);
  expect((await pack({ ...ROW, answer: "A" })).name).not.toBe(job.name);

  const folder = temporaryFolder();
  await unpackJob(job, folder);
  expect(readdirSync(folder).sort()).toEqual(job.files.map(({ name }) => name).sort());
  expect(readJsonLines(join(folder, "train.jsonl"))).toEqual([...noisyRows(2000)]);
  expect(readJsonLines(join(folder, "validation.jsonl"))).toEqual([ROW]);
});

it("unpacks over nothing", async () => {
  const [job, folder] = [await samplePackage(), temporaryFolder()];
  await unpackJob(job, folder);
  await expect(unpackJob(job, folder)).rejects.toThrow("it is not empty");
  expect(JSON.parse(readFileSync(join(folder, "train.jsonl"), "utf8"))).toEqual(ROW);
});

it("says when the training program is missing", async () => {
  await expect(samplePackage({ trainerFolder: `${TRAINER_FOLDER}/absent` })).rejects.toThrow("launch.py is missing");
});
