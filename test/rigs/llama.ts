import { existsSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join, resolve } from "node:path";
import { USUAL_WEIGHTS } from "../../scripts/rigs/folder";
import { freePort, rigsFolder, scratchFolder, startProcess, waitFor } from "./process";
import { STAND_IN } from "./stand-in";

const START_TIMEOUT_MS = 120_000;
const MOST_THREADS = 8;
/** From 32 tokens on, a batch goes to BLAS, which is slower than kernels built for this processor. */
const BATCH_BELOW_BLAS = 28;

export interface LlamaServer {
  /** Ends in /v1. */
  url: string;
  /** The name that it serves: that of the model's file. */
  model: string;
  stop(): Promise<void>;
}

/** Starts the llama-server that scripts/rigs/llama.sh installed. `contextLength` is for each slot. */
export async function startLlamaServer(options: { contextLength?: number; slots?: number } = {}): Promise<LlamaServer> {
  const { contextLength = 4096, slots = 1 } = options;
  const weights = resolve(process.env.GOLDEN_GOOSE_TEST_MODEL || STAND_IN || USUAL_WEIGHTS);
  const model = basename(weights, ".gguf");
  if (!existsSync(weights)) throw new Error(`${weights} is missing. Run npm run test:real, which makes it.`);

  const port = await freePort();
  const home = scratchFolder("llama");
  const kernels = join(rigsFolder, "llama-kernels", "libggml-cpu.so.0");
  const hasKernels = existsSync(kernels);
  const settings = {
    "--model": weights,
    "--alias": model,
    "--host": "127.0.0.1",
    "--port": port,
    "--ctx-size": contextLength * slots,
    "--parallel": slots,
    "--threads": Math.min(availableParallelism(), MOST_THREADS),
    ...(hasKernels && { "--ubatch-size": BATCH_BELOW_BLAS }),
  };
  const server = startProcess(
    join(rigsFolder, "llama", "bin", "llama-server"),
    [...Object.entries(settings).flat().map(String), "--offline", "--no-webui"],
    {
      cwd: home,
      env: { HOME: home, XDG_CACHE_HOME: home, LLAMA_CACHE: home, ...(hasKernels && { LD_PRELOAD: kernels }) },
    },
  );
  async function stop(): Promise<void> {
    await server.stop();
    rmSync(home, { recursive: true, force: true });
  }

  const origin = `http://127.0.0.1:${port}`;
  try {
    await waitFor(
      "llama-server",
      async () => !server.running() || (await fetch(`${origin}/health`)).ok,
      START_TIMEOUT_MS,
    );
    if (!server.running()) throw new Error("It ended at once.");
  } catch (cause) {
    await stop();
    throw new Error(`llama-server did not start:\n${server.output()}`, { cause });
  }
  return { url: `${origin}/v1`, model, stop };
}
