import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { rigsFolder } from "../rigs/process";
import { temporaryFolder } from "./files";

const RIGS = {
  trainer: { python: "trainer/env/bin/python", script: "trainer.sh" },
  verl: { python: "verl/bin/python", script: "consumers.sh" },
  "nemo-gym": { python: "nemo-gym/bin/python", script: "consumers.sh" },
};
type Rig = keyof typeof RIGS;

/** Runs a rig's Python offline, with a scratch home folder and none of our own environment. */
export function runPython(rig: Rig, args: string[], cwd = temporaryFolder()) {
  if (!existsSync(join(rigsFolder, rig, "installed"))) throw new Error(`Run scripts/rigs/${RIGS[rig].script} first.`);
  const home = temporaryFolder();
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    HF_HOME: join(rigsFolder, "trainer", "models"),
    HF_DATASETS_CACHE: join(home, "datasets"),
    HF_HUB_OFFLINE: "1",
    HF_HUB_DISABLE_TELEMETRY: "1",
    CUDA_VISIBLE_DEVICES: "",
  };
  return spawnSync(join(rigsFolder, RIGS[rig].python), args, { cwd, env, encoding: "utf8", maxBuffer: 1 << 26 });
}

/** What a program prints as JSON on its last line. */
export function pythonResult<Result>(rig: Rig, args: string[], cwd?: string): Result {
  const { status, stdout, stderr } = runPython(rig, args, cwd);
  if (status !== 0) throw new Error(`Python failed:\n${stdout.slice(-2000)}\n${stderr.slice(-4000)}`);
  return JSON.parse(stdout.trimEnd().split("\n").at(-1)!);
}
