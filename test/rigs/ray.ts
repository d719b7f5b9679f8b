import { existsSync, readdirSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { RayClient } from "../../src/core/training/ray-client";
import { freePort, rigsFolder, scratchFolder, startProcess, waitFor } from "./process";

const RIG = join(rigsFolder, "trainer");
const STAND_IN = join(RIG, "stand-in");
/** DistilGPT2's folder, if the hub refused SmolLM2. */
export const BASE_MODEL = existsSync(STAND_IN) ? STAND_IN : "HuggingFaceTB/SmolLM2-135M-Instruct";
export const RIG_PYTHON = join(RIG, "env", "bin", "python3");
export const TRAINER_ENVIRONMENT = {
  // Transformers finds the base model without a network.
  HF_HOME: join(RIG, "models"),
  HF_HUB_OFFLINE: "1",
  // The rig is installed uncompiled, and without a cache every process would compile it anew.
  PYTHONDONTWRITEBYTECODE: undefined,
  // Huge pages spare PyTorch a page fault for every 4 kB of a new tensor.
  GLIBC_TUNABLES: "glibc.malloc.hugetlb=1",
};
const START_MS = 120_000;
const SMALLEST_OBJECT_STORE_BYTES = 80 * 1024 * 1024;

/** The base model's weights, and the name of a matrix in one of its later layers. */
export function baseWeights(): { path: string; tensor: string } {
  if (BASE_MODEL === STAND_IN)
    return { path: join(STAND_IN, "model.safetensors"), tensor: "transformer.h.4.mlp.c_proj.weight" };
  const snapshots = join(TRAINER_ENVIRONMENT.HF_HOME, "hub", `models--${BASE_MODEL.replace("/", "--")}`, "snapshots");
  return {
    path: join(snapshots, readdirSync(snapshots)[0], "model.safetensors"),
    tensor: "model.layers.20.mlp.down_proj.weight",
  };
}

export interface RayOptions {
  /** Turns token authentication on. */
  token?: string;
  /** GPUs that the node claims to have. Ray takes its word. */
  gpus?: number;
}

export interface RayRig {
  url: string;
  /** A model that jobs can load without a network. */
  baseModel: string;
  /** Also deletes the cluster's home folder, and with it the models that jobs saved there. */
  stop(): Promise<void>;
}

/** Starts a real one-node cluster from scripts/rigs/trainer.sh. Run it in a network namespace with only loopback. */
export async function startRay({ token, gpus = 0 }: RayOptions = {}): Promise<RayRig> {
  if (!existsSync(join(RIG, "installed"))) throw new Error("Ray is not installed. Run scripts/rigs/trainer.sh.");
  const home = scratchFolder("ray");
  // Without this file Ray asks cloud metadata addresses who it is, even with usage statistics off.
  await writeFile(join(home, "ray_bootstrap_config.yaml"), "provider: {type: local}\n");

  const bin = join(RIG, "env", "bin");
  const port = await freePort();
  const flags = {
    "node-ip-address": "127.0.0.1",
    "dashboard-host": "127.0.0.1",
    "dashboard-port": port,
    port: await freePort(),
    "dashboard-agent-listen-port": await freePort(),
    "ray-client-server-port": await freePort(),
    "num-gpus": gpus,
    "object-store-memory": SMALLEST_OBJECT_STORE_BYTES,
    // Short, because the paths of Ray's sockets under it may not pass 107 bytes.
    "temp-dir": home,
  };
  const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
  const ray = startProcess(join(bin, "ray"), ["start", "--head", "--block", "--disable-usage-stats", ...args], {
    cwd: home,
    env: {
      HOME: home,
      PATH: bin + delimiter + process.env.PATH,
      RAY_USAGE_STATS_ENABLED: "0",
      // Makes loopback the node's address.
      RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER: "0",
      RAY_AUTH_MODE: token ? "token" : "disabled",
      RAY_AUTH_TOKEN: token,
      ...TRAINER_ENVIRONMENT,
      PYTHONUNBUFFERED: "1",
    },
  });

  async function stop(): Promise<void> {
    await ray.stop();
    await rm(home, { recursive: true, force: true, maxRetries: 5 });
  }

  const url = `http://127.0.0.1:${port}`;
  try {
    await waitFor("Ray to start", async () => !ray.running() || ray.output().includes("Ray runtime started"), START_MS);
    await new RayClient(url, token).version();
  } catch (cause) {
    await stop();
    throw new Error(`Ray did not start:\n${ray.output()}`, { cause });
  }
  return { url, baseModel: BASE_MODEL, stop };
}
